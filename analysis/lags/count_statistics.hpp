#pragma once

// What the test of a window makes of its counts.

#include <algorithm>
#include <cmath>

#include "analysis/lags/lag_bins.hpp"

namespace spikemine::analysis {

/// Chernoff's bound on the binomial tail, were both flanks to hold what `expected` implies: given the total, each pair
/// of spikes falls into the window with a chance of 1 in `ratio` + 1.
inline double log_tail(double observed, double expected, double ratio, extreme kind) {
  if (kind != extreme::trough ? observed <= expected : observed >= expected) return 0;
  const double mean = (observed + ratio * expected) / (ratio + 1);
  return -(observed > 0 ? observed * std::log(observed / mean) : 0) - ratio * expected * std::log(expected / mean);
}

/// How much more two counts scatter about their common ratio, from clump to clump, than Poisson counts would.
class dispersion {
 public:
  void add(double a, double b) {
    a_ += a;
    b_ += b;
    aa_ += a * a;
    ab_ += a * b;
    bb_ += b * b;
  }

  /// Pearson's statistic, up to a ratio of `most_weight`. Beyond that, the noise of the few b would drown the rest, so
  /// one factor of each square weighs them no higher.
  double factor(double most_weight = HUGE_VAL) const {
    const double ratio = b_ > 0 ? a_ / b_ : 0;
    const double weight = std::min(ratio, most_weight);
    return a_ > 0 ? std::max(1.0, (aa_ - (ratio + weight) * ab_ + ratio * weight * bb_) / (a_ + ratio * weight * b_))
                  : 1;
  }

 private:
  double a_ = 0, b_ = 0, aa_ = 0, ab_ = 0, bb_ = 0;
};

}  // namespace spikemine::analysis
