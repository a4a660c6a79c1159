#pragma once

// Which rows of a table are compared.

#include <span>
#include <string>

#include "study/compare/well_table.hpp"

namespace spikemine::study {

/// Leaves out the recordings that a batch could not analyse, and the rows that `where` does not ask for.
void keep_wanted_rows(well_table& wells, std::span<const std::string> where, remarks& said);

/// Leaves out the rows in which this column is empty.
void keep_rows_with(well_table& wells, std::size_t column, remarks& said);

/// Empties the cells in which R, pandas or a spreadsheet has written that there is no value.
void clear_missing(well_table& wells, std::size_t column, remarks& said);

}  // namespace spikemine::study
