#include "analysis/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <spikemine/error.hpp>

#include "analysis/bursts/electrode_bursts.hpp"
#include "analysis/bursts/network_bursts.hpp"
#include "analysis/option_kinds.hpp"
#include "analysis/step.hpp"
#include "analysis/synchrony/sttc.hpp"
#include "analysis/wiring.hpp"
#include "core/number_text.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

analysis_option only_option() {
  std::string names;
  for (const step& each : all_steps()) names += fmt::format("{}{}", names.empty() ? "" : ",", each.name);
  const auto is_step = [](const std::string& name) { return std::ranges::count(all_steps(), name, &step::name) > 0; };
  return {
      .name = "only",
      .value = "LIST",
      .help = fmt::format("run just these steps, of {}", names),
      .bounds = fmt::format("some of {}", names),
      .text =
          [](const analysis_options& options) {
            std::string list;
            for (const std::string& name : options.only) list += (list.empty() ? "" : ",") + name;
            return list;
          },
      .parse =
          [](analysis_options& options, std::string_view list) {
            options.only = between_commas(list);
            return true;
          },
      .is_within_bounds = [=](const analysis_options& options) { return std::ranges::all_of(options.only, is_step); }};
}

analysis_option span_option() {
  return {.name = "span",
          .value = "FROM,TO",
          .help = "when the recording began and ended, in seconds; otherwise at its first spike and its last",
          .unit = "s",
          .bounds = "a time in seconds and a later one, such as 0,600",
          .text =
              [](const analysis_options& options) {
                const auto& span = options.span;
                return span ? format_time(span->from, second) + "," + format_time(span->to, second) : "";
              },
          .parse =
              [](analysis_options& options, std::string_view list) {
                const std::vector<std::string> ends = between_commas(list);
                const auto from = parse_duration(ends.front(), second);
                const auto to = parse_duration(ends.back(), second);
                if (ends.size() != 2 || !from || !to) return false;
                options.span = {*from, *to};
                return true;
              },
          .is_within_bounds =
              [](const analysis_options& options) {
                const auto& span = options.span;
                return !span || (-max_time <= span->from && span->from < span->to && span->to <= max_time);
              }};
}

std::string text_of(const max_interval_limits& limits) {
  std::string list;
  for (const tick time : {limits.begin, limits.end, limits.gap, limits.duration})
    list += format_time(time, millisecond) + ",";
  return list + std::to_string(limits.spikes);
}

bool parse_max_interval(analysis_options& options, std::string_view list) {
  const std::vector<std::string> items = between_commas(list);
  std::vector<tick> times;
  for (const std::string& item : std::span(items).first(items.size() - 1))
    times.push_back(parse_duration(item, millisecond).value_or(-1));
  const auto spikes = parse_count(items.back());
  if (times.size() != 4 || std::ranges::min(times) < 0 || !spikes) return false;
  options.max_interval = {times[0], times[1], times[2], times[3], *spikes};
  return true;
}

analysis_option max_interval_option() {
  return {
      .name = "max-interval",
      .value = "BEGIN,END,GAP,DURATION,SPIKES",
      .help = fmt::format("the limits of max-interval, in ms, which this chooses; {} without it", text_of({})),
      .bounds = "four times in ms, of which END is at least BEGIN, and at least 2 spikes",
      .text =
          [](const analysis_options& options) { return options.max_interval ? text_of(*options.max_interval) : ""; },
      .parse = parse_max_interval,
      .is_within_bounds =
          [](const analysis_options& options) {
            const auto [begin, end, gap, duration, spikes] = options.max_interval.value_or(max_interval_limits());
            return 0 < begin && begin <= end && gap >= 0 && duration >= 0 && spikes >= 2;
          }};
}

analysis_option min_effect_option() {
  analysis_option option = real_option("min-effect", "RATIO", &analysis_options::min_effect, 1, 1e6,
                                       "report only what is this many times as frequent as expected, or as rare; "
                                       "0 is any effect for the model's links, and 1.4 otherwise");
  option.bounds += ", or 0";
  option.is_within_bounds = [is_ratio = option.is_within_bounds](const analysis_options& options) {
    return options.min_effect == 0 || is_ratio(options);
  };
  return option;
}

void check_burst_rule(const analysis_options& options) {
  if (options.max_interval && options.burst_method == burst_rule::max_gap)
    throw input_error("--max-interval does not go with --burst-method max-gap; leave one out");
  const analysis_options usual;
  if (burst_rule_in(options) == burst_rule::max_interval &&
      (options.burst_gap != usual.burst_gap || options.burst_spikes != usual.burst_spikes))
    throw input_error("--burst-gap and --burst-spikes are for max-gap; max-interval has its limits in --max-interval");
}

/// What no single option's bounds can say.
void check_combination(const analysis_options& options) {
  if (options.max_delay < options.min_delay) {
    throw input_error(fmt::format("--max-delay is {} ms, but must be at least --min-delay ({} ms)",
                                  format_time(options.max_delay, millisecond),
                                  format_time(options.min_delay, millisecond)));
  }
  if (options.link_method == link_rule::model && !suits_model(options))
    throw input_error(
        "--link-method model has only delays from 1 to 50 ms; keep --min-delay and --max-delay within those, or use "
        "--link-method window");
  check_burst_rule(options);
  if (options.sttc_alpha * static_cast<double>(options.sttc_shifts.value_or(most_sttc_shifts) + 1) < 1) {
    throw input_error(fmt::format("no pair can pass --sttc-alpha {} with {} shifts; raise it, or --sttc-shifts",
                                  options.sttc_alpha, options.sttc_shifts.value_or(most_sttc_shifts)));
  }
  if (options.controls > 0 && std::ranges::none_of(steps_for(options), &step::has_controls))
    throw input_error("--controls repeats the search for links and sequences, and --only has neither; leave one out");
  for (const auto [from, to] : options.exclude_times) {
    if (from <= to) continue;
    throw input_error(fmt::format("an excluded interval ends at {} s, before its start at {} s",
                                  format_time(to, second), format_time(from, second)));
  }
}

}  // namespace

std::span<const analysis_option> declared_options() {
  using of = analysis_options;
  constexpr tick shortest_delay = 10 * microsecond;
  constexpr tick longest_delay = lag_bins::most_searched * millisecond;
  constexpr tick finest = 100 * microsecond;
  constexpr tick hour = 3600 * second;
  static const std::vector<analysis_option> options{
      only_option(),
      duration_option("exclude-after-triggers", &of::exclude_after_triggers, 0, max_time,
                      "leave out this long after each of the recording's triggers"),
      span_option(),
      flag_option("keep-noise", &of::keep_noise, "leave in the moments at which many electrodes or wells fire at once"),
      real_option("min-spikes-per-min", "RATE", &of::min_spikes_per_min, 0, 1e6,
                  "an electrode with at least this many spikes a minute is active"),
      choice_option("burst-method", &of::burst_method, burst_rule_names,
                    "the rule for the bursts of one electrode; max-gap without it"),
      duration_option("burst-gap", &of::burst_gap, finest, hour, "for max-gap: an interval this long ends a burst"),
      whole_option("burst-spikes", &of::burst_spikes, 2, unbounded, "for max-gap: the fewest spikes in a burst"),
      max_interval_option(),
      choice_option("network-burst-method", &of::network_burst_method, network_burst_rule_names,
                    "the rule for network bursts; without it, max-gap on Axion's plates and rate elsewhere"),
      duration_option("network-burst-gap", &of::network_burst_gap, finest, hour,
                      "a pause this long ends a network burst"),
      whole_option("network-burst-spikes", &of::network_burst_spikes, 2, unbounded,
                   "the fewest spikes in a network burst; without it, 50 for max-gap and 10 for rate"),
      real_option("network-burst-percent", "PERCENT", &of::network_burst_percent, 0, 100,
                  "the fewest electrodes in one; without it, 35% of all for max-gap and 25% of the active for rate"),
      real_option("network-burst-ratio", "RATIO", &of::network_burst_ratio, 1, 1e6,
                  "for rate and the order: a burst reaches this many times the well's median rate"),
      duration_option("network-burst-smoothing", &of::network_burst_smoothing, millisecond, 60 * second,
                      "for rate and the order: the SD of the Gaussian that smooths the rate"),
      duration_option("network-spike-bin", &of::network_spike_bin, finest, 60 * second,
                      "the bins in which electrodes are counted for network spikes"),
      whole_option("network-spike-electrodes", &of::network_spike_electrodes, 1, unbounded,
                   "a network spike has more than this many in a bin; without it, 5 of 16, 10 of 60, a sixth of more"),
      duration_option("sttc-window", &of::sttc_window, microsecond, hour, "spikes this close coincide, for the STTC"),
      whole_option("sttc-shifts", &of::sttc_shifts, 1, most_sttc_shifts,
                   "the shifts that each pair is set against; without it, 200, or 20 above 256 channels"),
      probability_option("sttc-alpha", &of::sttc_alpha, "the chance that an independent pair becomes an edge"),
      flag_option("all-pairs", &of::all_pairs, "write pairs.csv for wells of more than 256 channels too"),
      duration_option("order-min-sd", &of::order_min_sd, 0, hour, "an order needs latencies with at least this SD"),
      choice_option("link-method", &of::link_method, link_rule_names,
                    "how links are found; without it, model for up to 1,024 channels and window above"),
      duration_option("min-delay", &of::min_delay, shortest_delay, longest_delay,
                      "the shortest delay between two channels"),
      duration_option("max-delay", &of::max_delay, shortest_delay, longest_delay,
                      "the longest delay between two channels"),
      probability_option("alpha", &of::alpha, "the chance of any false finding in a well"),
      min_effect_option(),
      whole_option("beam", &of::beam, 1, 1 << 20,
                   "how many sequences of each size are extended, for each 1,024 channels"),
      whole_option("controls", &of::controls, 0, 10'000, "repeat the search this often with each channel shifted"),
      whole_option("match-spikes", &of::match_spikes, 1, unbounded,
                   "thin each well to this many spikes, so that its links and sequences can be compared"),
      whole_option("seed", &of::seed, 0, unbounded, "for all that is drawn at random"),
  };
  return options;
}

void check_options(const analysis_options& options) {
  for (const analysis_option& each : declared_options()) {
    if (each.is_within_bounds(options)) continue;
    const std::string text = each.text(options);
    const std::string found = each.kind == option_kind::text       ? in_quotes(text)
                              : each.kind == option_kind::duration ? text + " ms"
                                                                   : text;
    throw input_error(fmt::format("--{} is {}, but must be {}", each.name, found, each.bounds));
  }
  check_combination(options);
}

}  // namespace spikemine::analysis
