#pragma once

// The shapes that a link can give a correlogram, and what the well's other links say of them.

#include <span>

#include "analysis/model/rules/evidence.hpp"

namespace spikemine::analysis::model {

std::span<const kernel_family> kernel_families();

/// The lags at which a kernel is not 0.
lag_range support_of(int kernel);

double mean_lag_of(int kernel);

/// Counts and what is expected of them without a link, by lag from 0.
struct excess_profile {
  std::array<float, near_reach + 1> counts{};
  std::array<float, near_reach + 1> expected{};
};

/// The causal kernel that fits the `strata` best, by least squares. `sign` is that of the excess.
int closest_kernel(std::span<const excess_profile> strata, link_class sign);

/// The signed root of the deviance: how many standard deviations a score is from nothing.
double deviations_of(const kernel_score& score);

/// Counts how often links have each shape, delay and amplitude.
class kernel_tally {
 public:
  /// `used` are the priors under which the evidence was found.
  void add(const class_evidence& link, link_class sign, double posterior, int strata, const kernel_priors& used);

  /// Flat, if nothing was added.
  kernel_priors priors() const;

 private:
  // By sign.
  std::array<std::array<double, shape_count>, 2> shapes_{};
  std::array<std::array<double, delay_count>, 2> delays_{};
  std::array<std::array<std::array<double, amplitude_count>, most_strata>, 2> amplitudes_{};
};

}  // namespace spikemine::analysis::model
