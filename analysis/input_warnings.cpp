#include "analysis/input_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/grid.hpp"
#include "analysis/step.hpp"
#include "analysis/wiring.hpp"
#include "core/intervals.hpp"
#include "core/recording_part.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

std::optional<std::string> warning_of_noise_units(const recording& spikes) {
  const auto is_noise = [](const channel& each) { return lower_case(each.quality) == "noise"; };
  if (std::ranges::none_of(spikes.channels(), is_noise)) return std::nullopt;
  const std::vector<std::size_t> counts = spikes.spike_counts();
  std::vector<std::string> labels;
  for (channel_id id = 0; id < counts.size(); ++id) {
    if (counts[id] > 0 && is_noise(spikes.channels()[id])) labels.push_back(spikes.channels()[id].label);
  }
  if (labels.empty()) return std::nullopt;
  return fmt::format(
      "the results include {} marked as noise ({}); --units keeps only those with other labels, such as "
      "--units good",
      counted(labels.size(), "unit"), some_of(labels));
}

/// `{}` stands for the wells.
std::optional<std::string> warning_of_resolution(const well& culture, const analysis_options& options) {
  if (bins_for(options, culture.grid).searched() == 0) {
    return fmt::format(
        "the times{{}} lie on a grid of {} ms, which shows no delay that is searched; check the time unit, "
        "or raise --max-delay",
        format_time(culture.grid, millisecond));
  }
  const auto digits = coarse_digits_in(culture.all_spikes->stream().times, options.min_delay);
  if (!digits) return std::nullopt;
  return fmt::format(
      "the times{{}}{} have too few digits for delays under {} ms, so links may be missed or pass for "
      "crosstalk; export them with more digits, or raise --min-delay",
      digits->from > 0 ? fmt::format(" from {} s on", format_time(digits->from, second)) : "",
      format_time(digits->resolution, millisecond));
}

}  // namespace

std::vector<std::string> warnings_about(const recording& spikes, const observed_time& observed,
                                        const analysis_options& options) {
  std::vector<std::string> warnings;
  const auto bare = std::ranges::count_if(spikes.triggers(), [&](tick trigger) {
    const tick response = trigger + options.min_delay;
    const auto next = std::ranges::upper_bound(observed.excluded, response, {}, &time_interval::to);
    return next == observed.excluded.end() || next->from > response;
  });
  if (bare > 0 && options.exclude_after_triggers == 0 && searches_delays(options)) {
    warnings.push_back(
        fmt::format("the recording has {}, and channels that answer one stimulus at different delays look linked; "
                    "use --exclude-after-triggers 100ms or --exclude-times FILE",
                    counted(bare, "trigger")));
  }
  if (options.exclude_after_triggers > 0 && spikes.triggers().empty() && !recording_part::earlier_trigger(spikes))
    warnings.emplace_back("the recording has no triggers, so --exclude-after-triggers leaves nothing out");
  const auto meets_recording = [&](time_interval each) {
    return each.from < each.to && each.from <= observed.extent.to && each.to > observed.extent.from;
  };
  if (!options.exclude_times.empty() && spikes.size() > 0 &&
      std::ranges::none_of(options.exclude_times, meets_recording))
    warnings.emplace_back("no excluded interval lies within the recording; they are in seconds unless a unit is given");
  const auto is_outside_span = [&](tick time) { return time < observed.extent.from || time > observed.extent.to; };
  if (spikes.size() > 0 && std::ranges::all_of(spikes.times(), is_outside_span))
    warnings.emplace_back("no spike lies within --span, which is in seconds unless a unit is given");
  if (const auto noise = warning_of_noise_units(spikes)) warnings.push_back(*noise);
  return warnings;
}

std::vector<std::string> warnings_about(const well& culture, const analysis_options& options) {
  std::vector<std::string> warnings;
  const auto spikes = static_cast<std::uint64_t>(culture.spikes->stream().size());
  if (spikes == 0) return warnings;
  if (const auto coarse = warning_of_resolution(culture, options); coarse && searches_delays(options))
    warnings.push_back(*coarse);
  if (spikes < options.match_spikes.value_or(0)) {
    warnings.emplace_back(
        "there are fewer spikes than --match-spikes{}; all were analysed, so the findings cannot be compared with "
        "those of others");
  }
  return warnings;
}

std::vector<std::string> warnings_of_noise(std::span<const well> wells) {
  std::vector<std::string> warnings;
  for (const bool is_local : {false, true}) {
    std::vector<time_interval> noise;
    std::vector<std::string> names;
    for (const well& culture : is_local ? wells : wells.first(1)) {
      const std::size_t earlier = noise.size();
      for (const exclusion& each : culture.observed->exclusions) {
        if (each.reason == exclusion_reason::noise && each.is_local == is_local) noise.push_back(each.times);
      }
      if (noise.size() > earlier && is_local && !culture.name.empty()) names.push_back(culture.name);
    }
    if (noise.empty()) continue;
    warnings.push_back(
        fmt::format("noise: many {} fire in the same millisecond{}, so {:.3g} s in {} from {:.6g} s on {} left out; "
                    "excluded.csv lists the times, and --keep-noise keeps them",
                    is_local ? "electrodes" : "wells", names.empty() ? "" : " in " + some_of(names),
                    in_seconds(total_length(noise)), counted(noise.size(), "interval"),
                    in_seconds(std::ranges::min(noise).from), noise.size() == 1 ? "was" : "were"));
  }
  return warnings;
}

}  // namespace spikemine::analysis
