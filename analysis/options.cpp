#include "analysis/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include <spikemine/error.hpp>

#include "analysis/option_kinds.hpp"
#include "analysis/step.hpp"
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
            options.only.clear();
            for (std::size_t from = 0, to = 0; to != std::string_view::npos; from = to + 1) {
              to = list.find(',', from);
              options.only.emplace_back(trim(list.substr(from, to - from)));
            }
            return true;
          },
      .is_within_bounds = [=](const analysis_options& options) { return std::ranges::all_of(options.only, is_step); }};
}

/// What no single option's bounds can say.
void check_combination(const analysis_options& options) {
  if (options.max_delay < options.min_delay) {
    throw input_error(fmt::format("--max-delay is {} ms, but must be at least --min-delay ({} ms)",
                                  format_time(options.max_delay, millisecond),
                                  format_time(options.min_delay, millisecond)));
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
  static const std::vector<analysis_option> options{
      only_option(),
      duration_option("exclude-after-triggers", &of::exclude_after_triggers, 0, max_time,
                      "leave out this long after each of the recording's triggers"),
      real_option("min-spikes-per-min", "RATE", &of::min_spikes_per_min, 0, 1e6,
                  "an electrode with at least this many spikes a minute is active"),
      duration_option("min-delay", &of::min_delay, shortest_delay, longest_delay,
                      "the shortest delay between two channels"),
      duration_option("max-delay", &of::max_delay, shortest_delay, longest_delay,
                      "the longest delay between two channels"),
      probability_option("alpha", &of::alpha, "the chance of any false finding in a well"),
      real_option("min-effect", "RATIO", &of::min_effect, 1, 1e6,
                  "report only what is this many times as frequent as expected, or as rare"),
      whole_option("beam", &of::beam, 1, 1 << 20, "how many sequences of each size are extended"),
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
