#include "analysis/measures/measure.hpp"

#include "core/time_text.hpp"

// Adds the measures that `std::vector<measure> FUNCTION()` gives, so that a new file needs one line and no header.
#define ADD_MEASURES(FUNCTION)            \
  extern std::vector<measure> FUNCTION(); \
  for (const measure& each : FUNCTION()) measures.push_back(each)

namespace spikemine::analysis {

std::span<const measure> all_measures() {
  static const std::vector<measure> all = [] {
    std::vector<measure> measures;
    ADD_MEASURES(firing_measures);
    return measures;
  }();
  return all;
}

void run_measures(step_context& context, well_findings& found) {
  const well& culture = context.culture();
  const double seconds = in_seconds(culture.observed->duration);
  well_activity activity{culture, context.options()};
  for (const auto& [id, own] : culture.channels) {
    const train spikes = culture.all_spikes->of(id);
    const auto count = static_cast<double>(spikes.size());
    activity.electrodes.push_back(
        {spikes, count / seconds, count > 0 && 60 * count >= context.options().min_spikes_per_min * seconds});
  }
  for (const measure& each : all_measures()) found.measures[each.name] = each.value.of(activity);
}

}  // namespace spikemine::analysis
