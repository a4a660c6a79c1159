#pragma once

// Which rows and which measures of a table are compared.

#include <span>
#include <string>
#include <vector>

#include "study/compare/well_table.hpp"

namespace spikemine::study {

/// Leaves out the recordings that a batch could not analyse, and the rows that `where` does not ask for.
void keep_wanted_rows(well_table& wells, std::span<const std::string> where, remarks& said);

/// Leaves out the rows in which this column is empty.
void keep_rows_with(well_table& wells, std::size_t column, remarks& said);

struct measure_values {
  column declared;
  /// For each row; `undefined` where the cell is empty. A flag is 0 or 1.
  std::vector<double> values;
};

/// The columns that are `named`, or else all measures but those `in_use`. Throws for text among numbers.
std::vector<measure_values> measures_in(const well_table& wells, std::span<const std::string> named,
                                        std::span<const std::size_t> in_use, remarks& said);

/// Empties the cells in which R, pandas or a spreadsheet has written that there is no value.
void clear_missing(well_table& wells, std::size_t column, remarks& said);

}  // namespace spikemine::study
