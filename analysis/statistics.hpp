#pragma once

// Summaries of samples. What a sample is too small for is `undefined`, which a table shows as an empty cell.

#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace spikemine::analysis {

inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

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

/// Student's t that leaves 2.5% in each tail.
double t_for_95_percent(double degrees_of_freedom);

/// The chance that a Poisson count is at least `count`, which is 1 or more.
double poisson_tail(double count, double mean);

}  // namespace spikemine::analysis
