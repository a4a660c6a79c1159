#include "study/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/table.hpp"
#include "core/text.hpp"

namespace spikemine::study {
namespace {

using analysis::well_status;

/// Half the spikes give about half the links; see docs/analyze.md.
constexpr double comparable_ratio = 2;

column recording_column() {
  column recording("recording");
  recording.title = "Recording";
  recording.meaning = "Its path from the folder that holds all the recordings.";
  return recording;
}

/// The least and the most of a column over the wells that have spikes, if they are too far apart to compare.
std::optional<std::pair<double, double>> wide_range(const table& summary, std::string_view name) {
  std::vector<double> values;
  for (std::size_t row = 0; row < summary.rows.size(); ++row) {
    const std::optional<double> value = number_in(summary.at(row, name));
    if (value && !has_status(summary, row, well_status::empty)) values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(values);
  return most >= comparable_ratio * least && most > 0 ? std::optional(std::pair(least, most)) : std::nullopt;
}

}  // namespace

table gathered(std::string_view name, std::span<const batch_input> inputs,
               std::span<const results::run_record> records) {
  table all{.columns = analysis::declared_table_named(name).columns, .name = std::string(name)};
  all.columns.insert(all.columns.begin(), recording_column());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const table& wells = records[i].wells();
    const auto own = std::ranges::find(records[i].tables, name, &table::name);
    for (std::size_t row = 0; row < wells.rows.size(); ++row) {
      auto& cells =
          all.rows.emplace_back(own != records[i].tables.end() ? own->rows[row] : std::vector{wells.at(row, "well")});
      cells.insert(cells.begin(), inputs[i].name);
      cells.resize(all.columns.size());
    }
  }
  return all;
}

bool has_status(const table& summary, std::size_t row, well_status status) {
  return summary.at(row, "status") == table::cell(std::string(name_of(status)));
}

void append_columns(table& values, const table& more) {
  for (column& each : values.columns) {
    while (find_column(more, each.name)) each.name += "_measured";
  }
  values.columns.insert(values.columns.end(), more.columns.begin(), more.columns.end());
  for (std::size_t row = 0; row < values.rows.size(); ++row)
    values.rows[row].insert(values.rows[row].end(), more.rows[row].begin(), more.rows[row].end());
}

std::vector<std::string> comparison_warnings(const table& summary) {
  std::vector<std::string> warnings;
  if (const auto spikes = wide_range(summary, "spikes")) {
    warnings.push_back(
        fmt::format("wells have from {} to {} spikes, and more spikes reveal more links, so their counts cannot be "
                    "compared; --match-spikes N thins each well to N",
                    with_commas(spikes->first), with_commas(spikes->second)));
  }
  if (const auto seconds = wide_range(summary, "duration_s")) {
    warnings.push_back(
        fmt::format("recordings have a duration of {:.0f} to {:.0f} s, so their counts of links cannot be compared; "
                    "--from and --to keep the same stretch of each",
                    seconds->first, seconds->second));
  }
  return warnings;
}

}  // namespace spikemine::study
