#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/compare/factor.hpp"

namespace spikemine::study {

struct dose_column {
  std::string name;
  /// For each row, in the unit of its group; `undefined` where none is given.
  std::vector<double> amounts;
  /// For each group; empty if its doses are bare numbers.
  std::vector<std::string> units;
};

/// A cell's unit follows its number, or stands in a column such as `units`. The wells of the group `vehicle` have dose
/// 0. Throws for a cell that is no dose, and for a group whose units do not convert into each other.
dose_column doses_in(const well_table& wells, std::size_t column, const factor& groups, std::optional<level> vehicle,
                     remarks& said);

}  // namespace spikemine::study
