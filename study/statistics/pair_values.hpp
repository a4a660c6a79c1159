#pragma once

#include <span>
#include <vector>

#include "study/statistics/estimate.hpp"

namespace spikemine::study {

/// The differences or averages of all pairs, of which Hodges and Lehmann's estimate is the median. They are searched
/// and never stored, as 5,000 wells against 5,000 have 25 million. The values that are added must outlast this.
class pair_values {
 public:
  /// Every value of the group less every value of the control, each counting `weight` times.
  void add_differences(const stratum& plate, double weight);

  /// Walsh's averages of ascending values: those of every two, and of each with itself.
  void add_averages(std::span<const double> values);

  double median() const;

  /// The median, and the interval that leaves out at most `weight` at each end. A negative one gives no interval.
  estimate with_interval(double weight) const;

 private:
  /// The pairs that one value makes with others.
  struct run {
    double one;
    std::span<const double> others;
    enum { less_others, from_others, averaged } rule;
    double weight;

    /// Ascending in `place`.
    double at(std::size_t place) const;
  };

  /// The least value at or below which lies more than `weight`.
  double first_beyond(double weight) const;

  std::vector<run> runs_;
  double total_weight_ = 0;
};

}  // namespace spikemine::study
