#pragma once

#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/observed_time.hpp"

namespace spikemine::analysis {

/// A time in which a well's pooled rate stands far above its usual level.
struct surge {
  /// When the smoothed rate has come a tenth of the way to its peak, and when it is there.
  tick onset = 0;
  tick peak = 0;
  /// For comparing one with another.
  double height = 0;
  train spikes;
};

/// In order, and each with at least `least_spikes`.
std::vector<surge> find_surges(train pooled, std::uint64_t least_spikes, const observed_time& observed,
                               const analysis_options& options);

}  // namespace spikemine::analysis
