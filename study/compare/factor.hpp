#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/compare/well_table.hpp"

namespace spikemine::study {

/// The place of a value among those of its column.
using level = int;
inline constexpr level no_level = -1;

/// A column that divides the rows.
struct factor {
  const std::string& name_of(level which) const { return levels[which]; }

  /// The level that a user means by `text`.
  std::optional<level> find(std::string_view text) const;

  /// The same, but throws for none, naming those that there are. `option` is where `text` was given.
  level named(std::string_view text, std::string_view option) const;

  /// The first level whose name passes the test.
  std::optional<level> first(bool (*is_name)(std::string_view)) const;

  std::string name;
  /// In order of size if all are amounts, and otherwise in natural order.
  std::vector<std::string> levels;
  /// For each row; `no_level` for an empty cell.
  std::vector<level> codes;
  /// For each level, if all are amounts such as "0,3" or "10 uM": its size in the unit of the last.
  std::vector<double> amounts;
  /// That unit.
  std::string unit;
};

/// Values that differ only in letter case or spaces, or that are the same amount, are one level, with a note. One that
/// looks like a slip for another gets a warning.
factor factor_of(const well_table& wells, std::size_t column, remarks& said);

/// For names such as those of plates, in which "1.10" is not "1.1".
factor factor_of_names(std::string name, std::span<const std::string> values);

}  // namespace spikemine::study
