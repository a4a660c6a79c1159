#pragma once

// What the files that declare tables share.

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "analysis/field.hpp"
#include "analysis/step.hpp"
#include "analysis/tables.hpp"

namespace spikemine::analysis {

/// What a field makes its cell of.
template <class Item>
struct row_of {
  const analysis_result& result;
  const well_findings& well;
  const Item& item;

  const Item* operator->() const { return &item; }
  const std::string& label(channel_id id) const { return result.spikes.channels()[id].label; }
};

inline double rounded(double value, int decimals) {
  const double parts = std::pow(10.0, decimals);
  return std::round(value * parts) / parts;
}

/// A step that did not run has found nothing, and not 0.
template <class Value>
std::optional<Value> if_run(const analysis_result& result, std::string_view step, Value value) {
  return runs(result.options, step) ? std::optional(value) : std::nullopt;
}

/// Completes `declared` with the column `well`, the `fields`, and a row for each of `items_of(well)`.
template <class Item>
declared_table with_fields(declared_table declared, auto items_of, std::vector<field<row_of<Item>>> fields) {
  fields.insert(fields.begin(), {.name = "well",
                                 .title = "Well",
                                 .meaning = "Empty when the recording is one culture.",
                                 .value = [](const row_of<Item>& row) { return row.well.well; }});
  for (const auto& each : fields) declared.columns.push_back(each.described());
  declared.rows_of = [=](const analysis_result& result, const well_findings& found, std::size_t most) {
    const std::span<const Item> items = std::invoke(items_of, found);
    table_rows rows(std::min(items.size(), most));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const auto& each : fields) rows[row].push_back(each.value.of({result, found, items[row]}));
    }
    return rows;
  };
  return declared;
}

// In lags/tables.cpp.
declared_table sequences_table();
declared_table links_table();
declared_table artefacts_table();
declared_table controls_table();

// In well_tables.cpp.
declared_table wells_table();
declared_table measures_table();

}  // namespace spikemine::analysis
