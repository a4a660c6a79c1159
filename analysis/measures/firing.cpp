#include <algorithm>

#include "analysis/measures/measure.hpp"

namespace spikemine::analysis {
namespace {

std::uint64_t active_electrodes(const well_activity& activity) {
  return std::ranges::count_if(activity.electrodes, &electrode_activity::is_active);
}

double active_rate_hz(const well_activity& activity) {
  double total = 0;
  for (const electrode_activity& each : activity.electrodes) total += each.is_active ? each.rate_hz : 0;
  return total / static_cast<double>(active_electrodes(activity));
}

}  // namespace

std::vector<measure> firing_measures() {
  return {{.name = "active_electrodes",
           .title = "Active electrodes",
           .meaning = "Those with at least --min-spikes-per-min.",
           .value = active_electrodes},
          {.name = "active_rate_hz",
           .title = "Rate of active electrodes",
           .unit = "Hz",
           .meaning = "Mean firing rate of the active electrodes.",
           .value = active_rate_hz}};
}

}  // namespace spikemine::analysis
