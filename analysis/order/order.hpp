#pragma once

// The order in which electrodes join network bursts. docs/measures.md has the method.

#include <optional>
#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/bursts/network_bursts.hpp"
#include "analysis/order/estimate.hpp"
#include "analysis/well.hpp"

namespace spikemine::analysis {

/// An electrode's place in one order.
struct order_place {
  channel_id channel = 0;
  /// From 1, the commonest first.
  std::uint32_t order = 1;
  std::size_t bursts = 0;
  interval_estimate lag;
  interval_estimate latency_ms;
};

/// Where there are several orders, its figures are those of the commonest.
struct burst_order {
  /// Those whose start was observed.
  std::size_t bursts = 0;
  /// 0 if the well has none.
  std::size_t orders = 0;
  double spread = undefined;
  double reliability = undefined;
  double latency_sd_ms = undefined;
  /// By order and then by channel, of the channels that take part. With no order, they are those of the largest group.
  std::vector<order_place> places;
  /// The earliest first.
  std::vector<channel_id> leaders;
  std::vector<std::optional<std::uint32_t>> order_of_surge;

  std::optional<std::uint32_t> followed_by(const burst& of_network) const {
    return of_network.surge && orders > 0 ? order_of_surge[*of_network.surge] : std::nullopt;
  }

  /// In the commonest order.
  order_place place_of(channel_id channel) const;
};

burst_order find_order(const network_bursting& network, const well& culture, const analysis_options& options,
                       job& host);

}  // namespace spikemine::analysis
