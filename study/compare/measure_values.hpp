#pragma once

// Which columns of a table are measures, and the numbers in them.

#include <span>
#include <string>
#include <vector>

#include "study/compare/well_table.hpp"

namespace spikemine::study {

struct measure_values {
  column declared;
  /// For each row; `undefined` where the cell is empty. A flag is 0 or 1.
  std::vector<double> values;
};

/// The columns that are `named`, or else all measures but those `in_use`. Throws for text among numbers.
std::vector<measure_values> measures_in(const well_table& wells, std::span<const std::string> named,
                                        std::span<const std::size_t> in_use, remarks& said);

}  // namespace spikemine::study
