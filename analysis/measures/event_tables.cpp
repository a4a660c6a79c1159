// The tables of bursts and network spikes.

#include "analysis/declare_table.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

using burst_row = const row_of<burst>&;

struct listed_bursts {
  std::span<const burst> of_network;
  std::span<const burst> of_electrodes;

  std::size_t size() const { return of_network.size() + of_electrodes.size(); }
  const burst& operator[](std::size_t row) const {
    return row < of_network.size() ? of_network[row] : of_electrodes[row - of_network.size()];
  }
};

listed_bursts bursts_of(const well_findings& found) {
  return found.activity ? listed_bursts{found.activity->network.bursts, found.activity->electrode_bursts}
                        : listed_bursts();
}

}  // namespace

declared_table bursts_table() {
  return with_fields<burst>(
      {.name = "bursts", .subject = "burst, those of the network first", .steps = {"measures", "order"}}, bursts_of,
      {{.name = "channel",
        .title = "Channel",
        .meaning = "Empty for a network burst.",
        .value = [](burst_row each) { return each->channel ? each.label(*each->channel) : std::string(); }},
       {.name = "start_s",
        .title = "Start",
        .unit = "s",
        .meaning = "The time of its first spike.",
        .value = [](burst_row each) { return in_seconds(each->spikes.front()); }},
       {.name = "duration_s",
        .title = "Duration",
        .unit = "s",
        .meaning = "From there to its last.",
        .value = [](burst_row each) { return in_seconds(each->duration()); }},
       {.name = "spikes",
        .title = "Spikes",
        .meaning = "On all its electrodes.",
        .value = [](burst_row each) { return each->spikes.size(); }},
       {.name = "electrodes",
        .title = "Electrodes",
        .meaning = "Those that fire in it.",
        .value = [](burst_row each) { return each->electrodes; }},
       {.name = "spikes_per_electrode_sd",
        .title = "SD of spikes per electrode",
        .meaning = "For a network burst: over those electrodes, with n and not n - 1, as Axion has it.",
        .value = [](burst_row each) { return each->spikes_sd; }},
       {.name = "order",
        .title = "Order",
        .meaning = "For a network burst: the order of orders.csv that it follows.",
        .value = [](burst_row each) { return each.well.activity->order.followed_by(each.item); }}});
}

declared_table network_spikes_table() {
  using spike_row = const row_of<network_spike>&;
  return with_fields<network_spike>({.name = "network_spikes", .subject = "network spike", .steps = {"measures"}},
                                    in_activity(&well_activity::network_spikes),
                                    {{.name = "time_s",
                                      .title = "Time",
                                      .unit = "s",
                                      .meaning = "The start of its fullest bin.",
                                      .value = [](spike_row each) { return in_seconds(each->time); }},
                                     {.name = "electrodes",
                                      .title = "Electrodes",
                                      .meaning = "Those that fire in that bin.",
                                      .value = [](spike_row each) { return each->electrodes; }},
                                     {.name = "duration_s",
                                      .title = "Duration",
                                      .unit = "s",
                                      .meaning = "The full width at half of that.",
                                      .value = [](spike_row each) { return each->duration_s; }}});
}

declared_table mean_burst_table() {
  using bin_row = const row_of<mean_burst_bin>&;
  return with_fields<mean_burst_bin>(
      {.name = "mean_burst", .subject = "bin of a well's mean network burst", .steps = {"measures", "order"}},
      in_activity(&well_activity::mean_burst),
      {{.name = "time_ms",
        .title = "Time from onset",
        .unit = "ms",
        .meaning = "The middle of the bin.",
        .value = [](bin_row each) { return static_cast<double>(each->time) / millisecond; }},
       {.name = "rate_hz",
        .title = "Rate of all electrodes",
        .unit = "Hz",
        .meaning = "The mean over the bursts.",
        .value = [](bin_row each) { return each->rate_hz.mean(); }},
       {.name = "rate_sd_hz",
        .title = "SD of the rate",
        .unit = "Hz",
        .meaning = "Over the bursts.",
        .value = [](bin_row each) { return each->rate_hz.sd(); }}});
}

}  // namespace spikemine::analysis
