#include "analysis/input_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/step.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

bool searches_delays(const analysis_options& options) { return runs(options, "links") || runs(options, "sequences"); }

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
  if (options.exclude_after_triggers > 0 && spikes.triggers().empty())
    warnings.emplace_back("the recording has no triggers, so --exclude-after-triggers leaves nothing out");
  const auto meets_recording = [&](time_interval each) {
    return each.from < each.to && each.from <= observed.extent.to && each.to > observed.extent.from;
  };
  if (!options.exclude_times.empty() && spikes.size() > 0 &&
      std::ranges::none_of(options.exclude_times, meets_recording))
    warnings.emplace_back("no excluded interval lies within the recording; they are in seconds unless a unit is given");
  return warnings;
}

std::vector<std::string> warnings_about(const well& culture, const analysis_options& options) {
  std::vector<std::string> warnings;
  const auto spikes = static_cast<std::uint64_t>(culture.spikes->stream().size());
  if (spikes == 0) return warnings;
  if (searches_delays(options) && bins_for(options, culture.grid).searched() == 0) {
    warnings.push_back(
        fmt::format("the times{{}} lie on a grid of {} ms, which shows no delay that is searched; check the time unit, "
                    "or raise --max-delay",
                    format_time(culture.grid, millisecond)));
  }
  if (spikes < options.match_spikes.value_or(0)) {
    warnings.emplace_back(
        "there are fewer spikes than --match-spikes{}; all were analysed, so the findings cannot be compared with "
        "those of others");
  }
  return warnings;
}

}  // namespace spikemine::analysis
