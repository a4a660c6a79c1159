#include "analysis/measures/measure.hpp"

namespace spikemine::analysis {
namespace {

std::uint64_t bursting_electrodes(const well_activity& activity) {
  return std::ranges::count_if(activity.electrodes,
                               [](const electrode_activity& each) { return each.is_active && each.bursts.count > 0; });
}

auto mean_of(double burst_summary::* member) {
  return [=](const well_activity& activity) {
    return activity.mean_over_active([=](const electrode_activity& each) { return each.bursts.*member; });
  };
}

}  // namespace

std::vector<measure> electrode_burst_measures() {
  return {{.name = "bursting_electrodes",
           .title = "Bursting electrodes",
           .meaning = "Active electrodes with at least one burst.",
           .value = bursting_electrodes},
          {.name = "bursts_per_min",
           .title = "Burst rate",
           .unit = "per min",
           .meaning = "Mean over active electrodes.",
           .value = mean_of(&burst_summary::per_min)},
          {.name = "burst_duration_s",
           .title = "Burst duration",
           .unit = "s",
           .meaning = "From first spike to last; mean over active electrodes that burst.",
           .value = mean_of(&burst_summary::duration_s)},
          {.name = "spikes_per_burst",
           .title = "Spikes per burst",
           .meaning = "Mean over active electrodes that burst.",
           .value = mean_of(&burst_summary::spikes)},
          {.name = "rate_in_bursts_hz",
           .title = "Rate within bursts",
           .unit = "Hz",
           .meaning = "A burst's spikes over its duration; mean over active electrodes that burst.",
           .value = mean_of(&burst_summary::rate_hz)},
          {.name = "percent_in_bursts",
           .title = "Spikes in bursts",
           .unit = "%",
           .meaning = "Mean over active electrodes of the share of spikes that lie in a burst.",
           .value = mean_of(&burst_summary::percent_of_spikes)},
          {.name = "burst_interval_s",
           .title = "Interval between bursts",
           .unit = "s",
           .meaning = "From the end of one to the start of the next; mean over active electrodes.",
           .value = mean_of(&burst_summary::interval_s)},
          {.name = "burst_interval_cv",
           .title = "Variation of burst intervals",
           .meaning = "Their SD over their mean; mean over active electrodes with two or more.",
           .value = mean_of(&burst_summary::interval_cv)}};
}

}  // namespace spikemine::analysis
