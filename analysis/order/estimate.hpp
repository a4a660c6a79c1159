#pragma once

#include "analysis/statistics.hpp"

namespace spikemine::analysis {

/// A value with its 95% confidence interval.
struct interval_estimate {
  double value = undefined;
  double low = undefined;
  double high = undefined;
};

/// Whether an electrode has a place in the order: it fires in enough bursts, and clearly more than before them.
inline bool takes_part(std::size_t bursts, double spikes, double background) {
  return bursts >= 5 && spikes - background >= std::max(5.0, 3 * std::sqrt(background));
}

}  // namespace spikemine::analysis
