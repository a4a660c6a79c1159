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

/// Completes `declared` with the column `well`, unless that leads the `fields`, with those, and with a row for each of
/// `items_of(well)` or `items_of(result, well)`. That may be anything with a size and an index.
template <class Item>
declared_table with_fields(declared_table declared, auto items_of, std::vector<field<row_of<Item>>> fields) {
  if (fields.front().name != "well") {
    fields.insert(fields.begin(), {.name = "well",
                                   .title = "Well",
                                   .meaning = "Empty when the recording is one culture.",
                                   .value = [](const row_of<Item>& row) { return row.well.well; }});
  }
  for (const auto& each : fields) declared.columns.push_back(each.described());
  declared.rows_of = [=](const analysis_result& result, const well_findings& found, row_range wanted) {
    const auto& items = [&]() -> decltype(auto) {
      if constexpr (std::invocable<decltype(items_of), const well_findings&>) {
        return std::invoke(items_of, found);
      } else {
        return items_of(result, found);
      }
    }();
    table_rows rows(std::min(items.size() - std::min(items.size(), wanted.first), wanted.most));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Item& item = items[wanted.first + row];
      rows[row].reserve(fields.size());
      for (const auto& each : fields) rows[row].push_back(each.value.of({result, found, item}));
    }
    return rows;
  };
  return declared;
}

/// The items that `part` finds in a well's activity; none for a result that `analyze` did not make.
auto in_activity(auto part) {
  return [=](const well_findings& found) {
    using items = decltype(std::span(std::invoke(part, *found.activity)));
    return found.activity ? items(std::invoke(part, *found.activity)) : items();
  };
}

// In lags/tables.cpp.
declared_table sequences_table();
declared_table links_table();
declared_table artefacts_table();
declared_table controls_table();
declared_table wiring_table();

// In well_tables.cpp.
declared_table wells_table();
declared_table measures_table();
declared_table excluded_table();

// In measures/channel_tables.cpp.
declared_table channels_table();
declared_table pairs_table();
declared_table orders_table();

// In measures/event_tables.cpp.
declared_table bursts_table();
declared_table network_spikes_table();
declared_table mean_burst_table();

}  // namespace spikemine::analysis
