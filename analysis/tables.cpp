#include "analysis/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include <spikemine/error.hpp>

#include "analysis/declare_table.hpp"
#include "analysis/step.hpp"
#include "core/table.hpp"
#include "core/text.hpp"

namespace spikemine {
namespace {

table filled(const analysis::declared_table& declared, const analysis_result& result) {
  table values{.columns = declared.columns, .name = declared.name};
  declared.for_each_piece(result,
                          [&](analysis::table_rows rows) { std::ranges::move(rows, std::back_inserter(values.rows)); });
  return values;
}

}  // namespace

std::vector<table> tables_of(const analysis_result& result) {
  std::vector<table> tables;
  for (const analysis::declared_table& each : analysis::declared_tables()) {
    if (each.is_made(result.options)) tables.push_back(filled(each, result));
  }
  return tables;
}

table table_of(const analysis_result& result, std::string_view name) {
  const analysis::declared_table& declared = analysis::declared_table_named(name);
  if (declared.is_made(result.options)) return filled(declared, result);
  throw input_error(fmt::format("the table {} needs the step {}, which did not run", name, declared.steps[0]));
}

namespace analysis {

bool declared_table::is_made(const analysis_options& options) const {
  return steps.empty() || std::ranges::any_of(steps, [&](std::string_view step) { return runs(options, step); });
}

void declared_table::for_each_piece(const analysis_result& result, const std::function<void(table_rows)>& take) const {
  constexpr std::size_t piece = 8192;
  std::vector<std::pair<double, std::vector<table::cell>>> ranked;
  for (const well_findings& each : result.wells) {
    for (std::size_t first = 0, count = piece; count == piece; first += piece) {
      table_rows rows = rows_of(result, each, {first, piece});
      count = rows.size();
      if (strength) {
        for (std::size_t row = 0; row < count; ++row)
          ranked.emplace_back(strength(each, first + row), std::move(rows[row]));
      } else {
        take(std::move(rows));
      }
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& row) { return row.first; });
  table_rows rows;
  for (auto& row : ranked) rows.push_back(std::move(row.second));
  take(std::move(rows));
}

std::span<const declared_table> declared_tables() {
  static const std::array tables{sequences_table(), links_table(),    artefacts_table(),  controls_table(),
                                 measures_table(),  channels_table(), bursts_table(),     network_spikes_table(),
                                 pairs_table(),     orders_table(),   mean_burst_table(), excluded_table(),
                                 wiring_table(),    wells_table()};
  return tables;
}

const declared_table& declared_table_named(std::string_view name) {
  std::vector<std::string> names;
  for (const declared_table& each : declared_tables()) {
    if (each.name == name) return each;
    names.push_back(each.name);
  }
  throw input_error(fmt::format("an analysis has no table {}{}", in_quotes(name), did_you_mean(name, names)));
}

std::string_view name_of(well_status status) {
  constexpr std::array names{"ok", "empty", "too_few_spikes", "error"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(link_kind kind) { return kind == link_kind::excitatory ? "excitatory" : "inhibitory"; }

std::string_view name_of(doubt_reason doubt) {
  constexpr std::array names{"", "unseen_neuron", "one_axon", "rhythm", "stimulus", "burst_order", "brief"};
  return names.at(static_cast<std::size_t>(doubt));
}

table failure_table(std::string reason) {
  table values{.columns = declared_table_named("wells").columns, .name = "wells"};
  std::vector<table::cell>& row = values.rows.emplace_back(values.columns.size());
  row[*find_column(values, "well")] = "";
  row[*find_column(values, "status")] = std::string(name_of(well_status::error));
  row[*find_column(values, "message")] = std::move(reason);
  return values;
}

}  // namespace analysis
}  // namespace spikemine
