#pragma once

#include <cmath>
#include <numbers>

#include "core/random.hpp"

namespace spikemine::bench {

/// The distributions that the simulated cultures need.
class draws : public random_source {
 public:
  using random_source::random_source;

  double uniform(double low, double high) { return low + (high - low) * fraction(); }
  double exponential(double mean) { return -mean * std::log(1 - fraction()); }
  double spread(double low, double high) { return low * std::pow(high / low, fraction()); }

  double normal() {
    const double radius = std::sqrt(exponential(2));
    return radius * std::cos(uniform(0, 2 * std::numbers::pi));
  }

  /// Calls `event(time)` for a Poisson process.
  void at_random(double hertz, double seconds, const auto& event) {
    for (double time = exponential(1 / hertz); time < seconds; time += exponential(1 / hertz)) event(time);
  }
};

}  // namespace spikemine::bench
