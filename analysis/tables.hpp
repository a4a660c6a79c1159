#pragma once

#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/findings.hpp>

namespace spikemine::analysis {

using table_rows = std::vector<std::vector<table::cell>>;

struct row_range {
  std::size_t first = 0;
  std::size_t most = std::numeric_limits<std::size_t>::max();
};

/// One table of an analysis, as its file, the JSON, Python, the report and the manual know it.
struct declared_table {
  std::string name;
  /// What has a row, as it follows "A row for each".
  std::string subject;
  /// It is made if one of these runs, and always if there is none.
  std::vector<std::string_view> steps;
  /// Whether a recording's folder has it as NAME.csv.
  bool has_file = true;
  /// Whether it has one row for each well, which run.json keeps and a batch gathers.
  bool is_per_well = false;
  /// The first is `well`.
  std::vector<column> columns;
  /// Some of a well's rows.
  std::function<table_rows(const analysis_result&, const well_findings&, row_range)> rows_of;
  /// If there is one, it ranks a well's row among those of all wells.
  std::function<double(const well_findings&, std::size_t row)> strength;

  bool is_made(const analysis_options& options) const;

  /// Gives all its rows in order, in pieces, so that a long table is never held whole.
  void for_each_piece(const analysis_result& result, const std::function<void(table_rows)>& take) const;
};

std::span<const declared_table> declared_tables();

const declared_table& declared_table_named(std::string_view name);

/// The column `status` of the table `wells`.
enum class well_status { ok, empty, too_few_spikes, error };

std::string_view name_of(well_status status);
std::string_view name_of(link_kind kind);
/// Empty for none.
std::string_view name_of(doubt_reason doubt);

/// The table `wells` of a recording that could not be analysed.
table failure_table(std::string reason);

}  // namespace spikemine::analysis
