#pragma once

// Summaries of samples. What a sample is too small for is `undefined`.

#include <cmath>
#include <span>
#include <vector>

#include "core/numerics.hpp"

namespace spikemine::analysis {

/// The mean and the scatter of the values added that are defined, by Welford's updates.
class moments {
 public:
  void add(double value) {
    if (!std::isfinite(value)) return;
    ++count_;
    const double step = value - mean_;
    mean_ += step / count_;
    squares_ += step * (value - mean_);
  }

  double count() const { return count_; }
  double mean() const { return count_ > 0 ? mean_ : undefined; }
  /// With n - 1.
  double sd() const { return count_ > 1 ? std::sqrt(squares_ / (count_ - 1)) : undefined; }
  double population_sd() const { return std::sqrt(squares_ / count_); }
  double cv() const { return sd() / mean(); }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// The value with `share` of the others below it, rounded to a place.
double quantile(std::vector<double> values, double share);

/// Spearman's, over the places where both are defined. It needs three.
double rank_correlation(std::span<const double> first, std::span<const double> second);

}  // namespace spikemine::analysis
