#include "analysis/measures/measure.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

double mean_in(const auto& events, auto member) {
  moments values;
  for (const auto& each : events) values.add(each.*member);
  return values.mean();
}

}  // namespace

std::vector<measure> network_measures() {
  return {
      {.name = "network_burst_method",
       .title = "Rule for network bursts",
       .meaning = "max-gap, which is Axion's, or rate.",
       .value = [](const well_activity& each) { return name_of(each.network.rule); }},
      {.name = "network_bursts_per_min",
       .title = "Network burst rate",
       .unit = "per min",
       .meaning = "Over the time that was not left out.",
       .value = [](const well_activity& each) { return each.network_summary.per_min; }},
      {.name = "network_burst_duration_s",
       .title = "Network burst duration",
       .unit = "s",
       .meaning = "Mean, from first spike to last.",
       .value = [](const well_activity& each) { return each.network_summary.duration_s; }},
      {.name = "spikes_per_network_burst",
       .title = "Spikes per network burst",
       .meaning = "Mean, on all electrodes together.",
       .value = [](const well_activity& each) { return each.network_summary.spikes; }},
      {.name = "electrodes_per_network_burst",
       .title = "Electrodes per network burst",
       .meaning = "Mean number that fire in one.",
       .value = [](const well_activity& each) { return mean_in(each.network.bursts, &burst::electrodes); }},
      {.name = "network_burst_participation",
       .title = "Participation in network bursts",
       .unit = "%",
       .meaning = "Those electrodes, of all that fired.",
       .value =
           [](const well_activity& each) {
             return 100 * mean_in(each.network.bursts, &burst::electrodes) /
                    static_cast<double>(each.culture.all_spikes->trains().size());
           }},
      {.name = "percent_in_network_bursts",
       .title = "Spikes in network bursts",
       .unit = "%",
       .meaning = "Of all the well's spikes.",
       .value = [](const well_activity& each) { return each.network_summary.percent_of_spikes; }},
      {.name = "network_burst_interval_s",
       .title = "Interval between network bursts",
       .unit = "s",
       .meaning = "Mean, from the end of one to the start of the next.",
       .value = [](const well_activity& each) { return each.network_summary.interval_s; }},
      {.name = "network_burst_interval_cv",
       .title = "Variation of network burst intervals",
       .meaning = "Their SD over their mean; near 0 for a regular rhythm.",
       .value = [](const well_activity& each) { return each.network_summary.interval_cv; }},
      {.name = "network_spikes_per_min",
       .title = "Network spike rate",
       .unit = "per min",
       .meaning = "Events with more than --network-spike-electrodes in a bin.",
       .value =
           [](const well_activity& each) {
             return 60 * static_cast<double>(each.network_spikes.size()) / in_seconds(each.culture.observed->duration);
           }},
      {.name = "network_spike_electrodes",
       .title = "Network spike peak",
       .unit = "electrodes",
       .meaning = "Mean, in the fullest bin.",
       .value = [](const well_activity& each) { return mean_in(each.network_spikes, &network_spike::electrodes); }},
      {.name = "network_spike_duration_s",
       .title = "Network spike duration",
       .unit = "s",
       .meaning = "Mean full width at half the peak.",
       .value = [](const well_activity& each) { return mean_in(each.network_spikes, &network_spike::duration_s); }}};
}

}  // namespace spikemine::analysis
