#pragma once

#include <vector>

#include "analysis/order/burst_starts.hpp"
#include "analysis/order/estimate.hpp"

namespace spikemine::analysis {

/// The ranks of each channel's spikes in the rise of each burst. Every spike counts, not just a channel's first, so
/// that a busy channel has no head start; and what the background would give is taken off.
class rank_sums {
 public:
  explicit rank_sums(const burst_starts& bursts);

  /// For each channel: the mean rank of its spikes, less that of the others'.
  std::vector<interval_estimate> lags(std::span<const std::uint32_t> group) const;

  /// How often the sums stray as far from 0 when whole bursts are reversed at random.
  double p_of_no_order(std::span<const std::uint32_t> group, std::uint64_t seed) const;

 private:
  struct entry {
    /// Of ranks from which the burst's mean is taken.
    float sum = 0;
    float spikes = 0;
  };

  std::span<const entry> row(std::uint32_t burst) const {
    return std::span(entries_).subspan(burst * background_.size(), background_.size());
  }

  std::span<const double> background_;
  std::vector<entry> entries_;
};

}  // namespace spikemine::analysis
