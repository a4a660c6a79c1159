#pragma once

#include <span>
#include <vector>

#include "analysis/model/rules/background.hpp"

namespace spikemine::analysis::model {

/// How the correlograms of one stratum vary about their levels: a weighted sum of fixed covariances, smooth at several
/// scales, gathered near lag 0, or oscillating. The weights are learned from the well.
class learned_covariance {
 public:
  learned_covariance();

  /// For `background_task`.
  static std::span<const covariance_row> covariances();
  /// For `stratum_view`.
  std::span<const near_row> basis() const { return basis_; }
  std::span<const near_row> leftover() const { return {&leftover_, 1}; }

  /// Takes in the fit of a pair that stands for `pairs` of them, and gives its next roughness.
  float add(const pair_background& fit, float roughness, double pairs);

  /// One step of MacKay's fixed point for the weights, from the fits that were added.
  void update();

 private:
  void find_basis();

  std::array<double, covariance_count> weights_{};
  std::array<double, covariance_count> seen_{};
  std::array<double, covariance_count> due_{};
  std::vector<near_row> basis_;
  near_row leftover_{};
};

}  // namespace spikemine::analysis::model
