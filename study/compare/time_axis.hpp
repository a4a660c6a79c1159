#pragma once

#include <vector>

#include "study/compare/factor.hpp"

namespace spikemine::study {

struct time_axis {
  /// In order of time.
  factor times;
  /// For each level. Unless the times are numbers, amounts or dates, they are counted from 0.
  std::vector<double> positions;
  bool is_numeric = false;
};

/// Times that are words, such as "before" and "after", are in the order of the table, but with a baseline first.
time_axis time_axis_of(factor times);

}  // namespace spikemine::study
