#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/bursts/mean_burst.hpp"
#include "analysis/bursts/network_spikes.hpp"
#include "analysis/order/order.hpp"
#include "analysis/synchrony/synchrony.hpp"

namespace spikemine::analysis {

struct electrode_activity {
  channel_id channel = 0;
  train spikes;
  double rate_hz = 0;
  bool is_active = false;
  /// Of the intervals between its spikes.
  double interval_cv = undefined;
  burst_summary bursts;
};

/// What the measures of one well are taken from. It has all the spikes, whatever was thinned.
struct well_activity {
  well_activity(well whole, const analysis_options& options, job& host);

  well culture;
  /// In the order of the channels, silent ones too.
  std::vector<electrode_activity> electrodes;
  std::vector<channel_id> active;
  /// By channel, and then by time.
  std::vector<burst> electrode_bursts;
  network_bursting network;
  burst_summary network_summary;
  std::vector<mean_burst_bin> mean_burst;

  // From the step `measures`.
  std::vector<network_spike> network_spikes;
  well_synchrony synchrony;

  // From the step `order`.
  burst_order order;

  /// The mean of `value(electrode)` over the active electrodes for which it is defined.
  double mean_over_active(auto value) const {
    moments values;
    for (const electrode_activity& each : electrodes) values.add(each.is_active ? std::invoke(value, each) : undefined);
    return values.mean();
  }
};

}  // namespace spikemine::analysis
