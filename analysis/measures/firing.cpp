#include "analysis/measures/measure.hpp"

namespace spikemine::analysis {

std::vector<measure> firing_measures() {
  return {{.name = "active_electrodes",
           .title = "Active electrodes",
           .meaning = "Those with at least --min-spikes-per-min.",
           .value = [](const well_activity& each) { return each.active.size(); }},
          {.name = "active_rate_hz",
           .title = "Rate of active electrodes",
           .unit = "Hz",
           .meaning = "Mean firing rate of the active electrodes.",
           .value = [](const well_activity& each) { return each.mean_over_active(&electrode_activity::rate_hz); }},
          {.name = "isi_cv",
           .title = "Variation of spike intervals",
           .meaning = "Mean over active electrodes of the intervals' SD over their mean; 1 for random firing.",
           .value = [](const well_activity& each) { return each.mean_over_active(&electrode_activity::interval_cv); }}};
}

}  // namespace spikemine::analysis
