#pragma once

// Which rows are of one plate, and which of one well.

#include <optional>
#include <string>
#include <vector>

#include "study/compare/factor.hpp"

namespace spikemine::study {

struct plate_clues {
  /// The columns of --block.
  std::vector<std::size_t> block;
  /// --block none.
  bool are_independent = false;
  /// The column of --repeated.
  std::optional<std::size_t> repeated;
  /// The columns of --by and --within.
  std::vector<std::size_t> dividing;
  /// Whether a column of plates that has empty cells is passed over, and not refused.
  bool may_lack_plates = false;
};

struct well_identities {
  /// What is not independent. It has no name, and one level, if nothing is known to be.
  factor plates;
  /// For each row, a number that only the recordings of the same well share.
  std::vector<std::size_t> wells;
  /// For each row, what its well is called.
  std::vector<std::string> names;
};

/// Says what it took for the plates. Throws if wells are to be followed over time, and nothing tells which is which.
well_identities identify_wells(const well_table& wells, const plate_clues& clues, remarks& said);

}  // namespace spikemine::study
