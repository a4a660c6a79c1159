#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/table.hpp>

#include "datasets/side_table.hpp"
#include "datasets/text/numbers.hpp"
#include "study/compare/remarks.hpp"

namespace spikemine::study {

/// A batch knows which of its columns it measured. Of other tables only the headings and the cells can tell.
enum class column_role { unknown, measure, description };

/// A row for each well, or for each recording of one, as text without white space at its ends.
struct well_table {
  std::string_view cell(std::size_t row, std::size_t column) const {
    const std::vector<std::string>& cells = rows[row].cells;
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }

  /// The first column that is no measure of a batch, and whose heading passes the test.
  std::optional<std::size_t> described_by(const std::function<bool(std::string_view)>& is_heading) const;

  /// The column with this heading, in any letter case. Throws unless there is one, naming those that there are.
  std::size_t column_named(std::string_view heading) const;

  /// The same for several. Each of `lists` is a heading, or headings between commas.
  std::vector<std::size_t> columns_named(std::span<const std::string> lists) const;

  /// Throws `input_error`.
  [[noreturn]] void fail(std::size_t row, std::string_view message) const;

  /// The file's, for messages; empty for a table in memory.
  std::string name;
  std::vector<column> columns;
  std::vector<column_role> roles;
  std::vector<datasets::side_table::row> rows;
  datasets::number_style style;
  /// Those that were read.
  std::vector<std::string> files;
};

/// The `line` of a row is its place, counted from 1.
well_table wells_in(const table& values);

/// Reads a text table or a folder of results. A text's header is the first row that has one of the `expected` headings.
well_table read_wells(const std::string& path, std::span<const std::string> expected, const std::string& encoding,
                      remarks& said);

/// Each `in_quotes`. Unlike `some_of` it has room for all the columns of a wide table.
std::string quoted_list(std::span<const std::string> names);

}  // namespace spikemine::study
