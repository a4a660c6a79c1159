#pragma once

#include <span>

#include "core/numerics.hpp"

namespace spikemine::study {

/// Intervals have 95% confidence, so this much is left out at each end.
inline constexpr double tail_outside_interval = 0.025;

/// A group less its control. What could not be estimated is `undefined`.
struct estimate {
  double difference = undefined;
  double low = undefined;
  double high = undefined;
  /// Two-sided.
  double p = undefined;
};

/// The values of one plate, or of all wells if they are independent. Each side is in ascending order, and not empty.
struct stratum {
  std::span<const double> group;
  std::span<const double> control;
};

}  // namespace spikemine::study
