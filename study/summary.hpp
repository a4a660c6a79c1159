#pragma once

// The tables of a whole batch.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/table.hpp>

#include "analysis/tables.hpp"
#include "results/run_record.hpp"
#include "study/inputs.hpp"

namespace spikemine::study {

/// The table `name` of every record, with `recording` in front. A well whose record lacks it has empty cells, so all
/// such tables have the same rows.
table gathered(std::string_view name, std::span<const batch_input> inputs,
               std::span<const results::run_record> records);

bool has_status(const table& summary, std::size_t row, analysis::well_status status);

/// Adds the columns of `more`, which has as many rows. Where two share a name, that of `more` keeps it.
void append_columns(table& values, const table& more);

/// Says if wells differ too much for their counts of links to be compared.
std::vector<std::string> comparison_warnings(const table& summary);

}  // namespace spikemine::study
