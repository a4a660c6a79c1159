#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <spikemine/recording.hpp>

#include "analysis/observed_time.hpp"
#include "analysis/statistics.hpp"

namespace spikemine::analysis {

/// Of one electrode, or of the network.
struct burst {
  /// A part of the electrode's train, or of the well's pooled one.
  train spikes;
  /// None for the network.
  std::optional<channel_id> channel;
  std::uint32_t electrodes = 1;
  /// Of the counts of those electrodes.
  double spikes_sd = undefined;
  /// For the network: the surge that opens it, which is its first of at least half the height of its highest.
  std::optional<std::uint32_t> surge;

  tick duration() const { return spikes.back() - spikes.front(); }
};

/// Means over the bursts of one electrode, or of the network.
struct burst_summary {
  std::uint64_t count = 0;
  double per_min = undefined;
  double duration_s = undefined;
  double spikes = undefined;
  double rate_hz = undefined;
  double percent_of_spikes = undefined;
  /// From the last spike of one to the first of the next.
  double interval_s = undefined;
  double interval_cv = undefined;
};

burst_summary summary_of(std::span<const burst> bursts, std::size_t all_spikes, const observed_time& observed);

/// What is left between the intervals of `gap` or more, and the excluded times, if it has `least_spikes`.
std::vector<train> runs_in(train times, tick gap, std::uint64_t least_spikes, const observed_time& observed);

}  // namespace spikemine::analysis
