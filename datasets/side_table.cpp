#include "datasets/side_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <spikemine/error.hpp>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/guessed_text.hpp"
#include "datasets/text/header.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {
namespace {

/// What the rows that have every cell hold in one column.
struct column_values {
  void add(const std::string& cell) {
    if (cell.empty()) return;
    values.insert(cell);
    (starts_like_number(cell) ? has_numbers : has_words) = true;
  }

  bool has_like(const std::string& cell) const { return starts_like_number(cell) ? has_numbers : has_words; }

  /// "10" and "10 uM" are alike.
  static bool starts_like_number(std::string_view cell) { return number_in(cell) || is_digits(cell.substr(0, 1)); }

  std::set<std::string> values;
  bool has_numbers = false;
  bool has_words = false;
};

/// A short row may lack its last cells, or an earlier one. The first is plain only if its last cell would be out of
/// place further right.
bool may_be_shifted(const side_table::row& row, std::size_t missing, std::span<const column_values> columns) {
  if (row.cells.size() == 1) return false;
  const std::string& cell = row.cells.back();
  const bool is_known_here = columns[row.cells.size() - 1].values.contains(cell);
  return std::ranges::any_of(columns.subspan(row.cells.size(), missing), [&](const column_values& later) {
    return later.values.contains(cell) || (!is_known_here && later.has_like(cell));
  });
}

/// `written` is the number of cells in each row, with the empty ones at its end.
void check_cell_counts(const side_table& table, std::span<const std::size_t> written, char separator, row_end allowed) {
  const std::size_t width = table.header.cells.size();
  std::vector<column_values> columns(width);
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (written[i] < width) continue;
    for (std::size_t column = 0; column < width; ++column) columns[column].add(table.rows[i].cell(column));
  }
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const side_table::row& row = table.rows[i];
    const auto refuse = [&](std::size_t cells, std::string_view advice) {
      table.fail(row, fmt::format("this row has {} where {} were expected; {}", counted(cells, "cell"), width, advice));
    };
    if (written[i] < width && may_be_shifted(row, width - written[i], columns)) {
      refuse(written[i], separator == white_space
                             ? "write \"\" for a cell that is empty"
                             : fmt::format("keep the {} around a cell that is empty", separator_name(separator)));
    }
    if (row.cells.size() <= width) continue;
    const auto is_note = [](const std::string& cell) { return !number_in(cell) && !unit_named(cell); };
    const auto extra = std::span(row.cells).subspan(width);
    const auto telling = separator == white_space ? extra.first(1) : extra;  // a note may have a number among its words
    if (allowed == row_end::note && std::ranges::all_of(telling, is_note)) continue;
    refuse(row.cells.size(), fmt::format("give every column a heading, and put quotes around a cell that has {} in it",
                                         separator_name(separator)));
  }
}

void warn_of_guessed_cells(const source& input, side_table& table) {
  std::optional<std::string> doubt = doubt_about_names(input, table.header.cells);
  for (const side_table::row& row : table.rows) {
    if (!doubt) doubt = doubt_about_names(input, row.cells);
  }
  if (doubt) table.warnings.push_back(fmt::format("{}: {}", table.name, *doubt));
}

[[noreturn]] void fail_to_find_header(const source& input, const text_sample& sample,
                                      std::span<const std::string> required) {
  const std::string wanted = fmt::format("found no column {}", some_of(required));
  if (sample.rows.empty()) input.fail(wanted + ", as the file has no rows; start it with a row of headings");
  const auto widest = std::ranges::max_element(sample.rows, {}, [](const sample_row& row) { return row.cells.size(); });
  input.fail(widest->line,
             fmt::format("{} among {}; put a row of headings above the others", wanted, some_of(widest->cells)));
}

}  // namespace

std::optional<std::size_t> side_table::column(std::string_view heading) const {
  const auto found = std::ranges::find(header.cells, heading, lower_case);
  if (found == header.cells.end()) return std::nullopt;
  if (std::ranges::count(header.cells, heading, lower_case) > 1)
    fail(header, fmt::format("two columns are headed {}; keep one", in_quotes(heading)));
  return found - header.cells.begin();
}

void side_table::fail(const row& at, std::string_view message) const {
  throw input_error(fmt::format("{}:{}: {}", name, at.line, message));
}

void require_text_table(const source& input) {
  if (input.is_folder() || !input.is_text()) input.fail("this is not a text table; save it as CSV");
}

side_table read_side_rows(source& input, const table_head& head, char separator, row_end allowed) {
  side_table table{.name = input.name(), .header = {head.header_line}};
  for (const std::string& name : head.names) table.header.cells.emplace_back(without_formula_guard(name));
  std::vector<std::size_t> written;
  text_stream text(input);
  cell_splitter splitter(separator);
  for (text_block block; text.next_block(block);) {
    line_cursor lines(block.text, block.first_line);
    while (const auto line = lines.next()) {
      const auto cells = splitter.split(line->text);
      if (line->number < head.first_line || cells.empty() || is_comment(line->text)) continue;
      side_table::row& row = table.rows.emplace_back(side_table::row{line->number});
      for (const std::string_view cell : cells) row.cells.emplace_back(without_formula_guard(cell));
      written.push_back(splitter.cells_written());
    }
  }
  check_cell_counts(table, written, separator, allowed);
  warn_of_guessed_cells(input, table);
  return table;
}

side_table read_side_table(const std::string& path, const std::vector<std::string>& required,
                           const std::string& encoding) {
  source input(path, encoding);
  require_text_table(input);
  const auto is_header = [&](std::span<const std::string> names) {
    return std::ranges::all_of(
        required, [&](const std::string& heading) { return std::ranges::count(names, heading, lower_case) > 0; });
  };
  const table_kind kind{.is_header = is_header, .is_row = [&](const sample_row& row) { return !is_header(row.cells); }};
  const text_sample sample(input.head_text(), std::nullopt, is_header);
  std::optional<table_head> head = find_named_head(sample, kind);
  if (!head) {
    // With no other header, what was passed over as a sentence is the header of rows that are short.
    const auto row = std::ranges::find_if_not(sample.rows, kind.is_row);
    if (row == sample.rows.end()) fail_to_find_header(input, sample, required);
    head = head_of(*row, {row + 1, sample.rows.end()}, sample.separator, kind);
  }
  return read_side_rows(input, *head, sample.separator, row_end::nothing);
}

}  // namespace spikemine::datasets
