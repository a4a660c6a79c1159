// Text with a row of names and each unit's times down its column, as NeuroExplorer exports it.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/companions.hpp"
#include "datasets/format.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/column_profile.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/table_head.hpp"
#include "datasets/text/time_units.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

using row_span = std::span<const sample_row>;

struct column_layout {
  std::vector<std::string> names;
  std::uint64_t header_line = 0;
  /// The sampled rows of times.
  row_span body;
  /// Some exports have lost their line breaks: the times follow the names on the same line.
  bool one_line = false;
  /// A row of units below the names, if there is one.
  std::vector<std::string> time_units;
  /// The number of leading columns that only number the rows.
  std::size_t indices = 0;
};

bool is_row_of_times(const sample_row& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (!row.numbers[i] && !is_missing(row.cells[i])) return false;
  }
  return true;
}

bool has_decimals(const sample_row& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.numbers[i] && row.cells[i].find_first_of(".,") != std::string::npos) return true;
  }
  return false;
}

column_layout one_line_layout(const text_sample& sample) {
  if (sample.rows.empty()) return {};
  const sample_row& row = sample.rows.back();
  const auto is_number = [](std::optional<double> number) { return number.has_value(); };
  const auto names = std::ranges::find_if(row.numbers, is_number) - row.numbers.begin();
  if (names < 2 || std::ranges::count_if(row.numbers, is_number) < 2 * names || sample.separator == white_space)
    return {};
  return {{row.cells.begin(), row.cells.begin() + names}, row.line, row_span(sample.rows).last(1), true};
}

/// Electrodes may be named by numbers, which then stand out above times with decimals.
bool starts_with_numbered_names(row_span rows) {
  const sample_row& row = rows[0];
  if (rows.size() < 2 || row.cells.size() < 2) return false;
  for (std::size_t column = row.cells[0].empty() ? 1 : 0; column < row.cells.size(); ++column) {
    const column_profile below(rows.subspan(1), column);
    if (!is_digits(row.cells[column]) || (!below.has_decimals && below.numbers.count > 0)) return false;
  }
  return true;
}

/// Whether the numbers in a row could name electrodes: there are several, all whole, all different, and none past the
/// end of the row `below`, as in a title such as "3,May,2020".
bool has_electrode_numbers(const sample_row& row, const sample_row& below) {
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (!row.numbers[i]) continue;
    if (i >= below.cells.size() || !is_digits(row.cells[i]) || !seen.insert(row.cells[i]).second) return false;
  }
  return seen.size() > 1;
}

/// If the user has `chosen` this format, a first row of numbers is taken for the names above whole numbers too.
column_layout layout_of(const text_sample& sample, bool chosen = false) {
  const row_span rows(sample.rows);
  auto first = std::ranges::find_if(rows, is_row_of_times);
  if (first == rows.end()) return one_line_layout(sample);
  if (starts_with_numbered_names({first, rows.end()}) &&
      (first == rows.begin() || first[-1].cells.size() != first->cells.size() || first[-1].has_number())) {
    ++first;
  } else {
    // A faulty first row must not pass for the names, though some of those may be numbers.
    const auto is_faulty = [&](row_span::iterator row) {
      const bool is_below_names =
          row != rows.begin() && row[-1].cells.size() == row->cells.size() && !row[-1].has_number();
      if (!is_below_names && has_electrode_numbers(*row, row[1])) return false;
      return row->has_number() && row->cells.size() >= row[1].cells.size() &&
             (has_decimals(*row) || !has_decimals(row[1]) || is_below_names ||
              (row->cells.size() != row[1].cells.size() && row->number(0)) || row[1].cells.size() == 1);
    };
    while (first != rows.begin() && is_faulty(first - 1)) --first;
  }
  if (first == rows.begin() && chosen && rows.size() > 1 && has_electrode_numbers(first[0], first[1])) ++first;
  if (first == rows.begin()) return {};
  const bool has_units =
      first - 1 != rows.begin() && first[-1].gives_units() && first[-2].cells.size() >= first[-1].cells.size() &&
      std::ranges::all_of(first[-1].cells, [](const std::string& cell) { return words_of(cell).size() <= 1; });
  const sample_row& header = first[has_units ? -2 : -1];
  const std::size_t width = first->cells.size();
  column_layout layout{sample.separator == white_space ? names_in(header, white_space, width) : header.cells,
                       header.line,
                       {first, rows.end()}};
  if (has_units) layout.time_units = first[-1].cells;
  // R writes a name for each row, and no heading above those.
  const column_profile leading(layout.body, 0, "");
  if (layout.names.size() + 1 == width && leading.numbers_rows && leading.numbers.counts_up)
    layout.names.insert(layout.names.begin(), "");
  while (layout.indices + 1 < layout.names.size() &&
         column_profile(layout.body, layout.indices, layout.names[layout.indices]).numbers_rows) {
    ++layout.indices;
  }
  return layout;
}

/// NeuroExplorer exports the bounds of sweeps and of the file as if they were units.
bool is_interval_bound(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  return words.back() == "start" || words.back() == "stop" || words.back() == "end" || lower_case(name) == "allfile";
}

/// A column down to the zeros that pad it.
column_profile train_in(row_span rows, std::size_t column) {
  while (rows.size() > 1 && rows.back().number(column) == 0) rows = rows.first(rows.size() - 1);
  return {rows, column};
}

/// A column of channels or amplitudes, unlike a train, does not keep rising; and a table has no short columns.
bool columns_are_trains(const column_layout& layout, const source& input) {
  std::size_t with_decimals = 0;
  std::size_t without = 0;
  bool is_ragged = false;
  for (std::size_t column = layout.indices; column < layout.names.size(); ++column) {
    const column_profile train = train_in(layout.body, column);
    if (!train.numbers.is_train()) return false;
    if (is_interval_bound(layout.names[column])) continue;
    if (train.numbers.count > 0) ++(train.has_decimals ? with_decimals : without);
    is_ragged |= !layout.body.back().number(column);
  }
  if (with_decimals + without != 1) return with_decimals >= 2 || is_ragged || (with_decimals == 0 && without > 2);
  // A title with commas or spaces above a single train does not name silent units.
  const char separator = input.sample().separator;
  const bool has_empty_cells =
      layout.body[0].cells.size() > 1 ||
      (separator != white_space && input.head_text().find(std::string{separator, '\n'}) != std::string::npos);
  return layout.names.size() == layout.indices + 1 || has_empty_cells;
}

/// Whether the names are those of a table's columns. Among units named by letters, T is not the time.
bool names_table_columns(const column_layout& layout) {
  const auto names = std::span(layout.names).subspan(layout.indices);
  const auto count = [&](role wanted) { return std::ranges::count(names, wanted, role_named); };
  const bool are_letters =
      names.size() > 3 && std::ranges::all_of(names, [](const std::string& name) { return name.size() == 1; });
  return count(role::channel) + count(role::unit) + count(role::measure) + count(role::group) > 0 ||
         (count(role::part) > 0 && names.size() > 1) ||
         (count(role::time) > 0 && count(role::time) < std::ssize(names) && !are_letters);
}

bool recognises(source& input) {
  const column_layout layout = layout_of(input.sample());
  if (layout.names.empty() || names_table_columns(layout)) return false;
  const auto fits = [&](const sample_row& row) {
    return row.cells.size() <= layout.names.size() && is_row_of_times(row);
  };
  return layout.one_line ||
         (2 * std::ranges::count_if(layout.body, fits) > std::ssize(layout.body) && columns_are_trains(layout, input));
}

[[noreturn]] void fail_to_find_names(const source& input) {
  const std::vector<sample_row>& rows = input.sample().rows;
  for (std::size_t column = 0; !rows.empty() && column < rows.back().cells.size(); ++column) {
    if (rows.back().number(column) || is_missing(rows.back().cell(column))) continue;
    input.fail(rows.back().line, fmt::format("column {} holds text such as {}, where times were expected; remove it",
                                             column + 1, in_quotes(rows.back().cell(column))));
  }
  input.fail("found no row of names above rows of times; add one");
}

/// The channel of each column, or none for one that is not a unit's.
std::vector<std::optional<channel_id>> channels_of_columns(const column_layout& layout, char separator, reading& into) {
  const auto is_unit = [&](std::size_t column) {
    return column >= layout.indices && !is_interval_bound(layout.names[column]);
  };
  std::vector<std::string> units;
  std::vector<std::string> left_out;
  for (std::size_t column = 0; column < layout.names.size(); ++column)
    (is_unit(column) ? units : left_out).emplace_back(without_formula_guard(layout.names[column]));
  into.describe(fmt::format("{} between {}{}", counted(units.size(), "column"), separator_name(separator),
                            left_out.empty() ? "" : ", without " + some_of(left_out)));
  if (layout.indices > 0 && !names_row_index(layout.names[0])) {
    into.warn(fmt::format(
        "the column {} seems to number the rows, and is left out; if it holds channels, pass --columns channel,time",
        in_quotes(layout.names[0])));
  }
  warn_of_stimuli(units, into);
  const std::vector<channel_id> ids = channels_of_trains(units, into);
  std::vector<std::optional<channel_id>> channels;
  for (std::size_t column = 0, next = 0; column < layout.names.size(); ++column)
    channels.push_back(is_unit(column) ? std::optional(ids[next++]) : std::nullopt);
  return channels;
}

time_scale scale_of(const column_layout& layout, const source& input, reading& into) {
  std::vector<train_unit> units;
  for (std::size_t column = layout.indices; column < layout.names.size(); ++column) {
    const std::string& name = layout.names[column];
    if (is_interval_bound(name)) continue;
    units.push_back({name, unit_stated_by(column < layout.time_units.size() ? layout.time_units[column] : name)});
  }
  std::string stated = common_unit(units, input, into);
  if (stated.empty()) stated = unit_stated_in_titles(input.sample(), layout.header_line, layout.body[0].line, into);
  return scale_for(stated, std::nullopt, input, into);
}

void read(source& input, reading& into) {
  const char separator = input.sample().separator;
  const column_layout layout = layout_of(input.sample(), !into.options().format.empty());
  const std::size_t width = layout.names.size();
  if (width == 0) fail_to_find_names(input);
  const std::vector<std::optional<channel_id>> channels = channels_of_columns(layout, separator, into);
  const time_parser times{input, scale_of(layout, input, into), style_of(layout.body, std::nullopt, separator, into)};

  std::vector<bool> has_begun(width);
  const auto add = [&](tick time, std::size_t column) {
    if (time == 0 && has_begun[column])
      return into.warn(
          "zeros below later times are taken for padding and left out; if they are spikes, sort the columns");
    if (time > 0) has_begun[column] = true;
    into.add(time, *channels[column]);
  };
  std::size_t cells_before = 0;
  for_each_row(input, separator, layout.body[0].line, [&](std::span<const std::string_view> cells, std::uint64_t line) {
    if (!layout.one_line && cells.size() > width) {
      input.fail(line, fmt::format("this row has {} under {}; name every column", counted(cells.size(), "cell"),
                                   counted(width, "name")));
    }
    if (cells.size() < width && separator == white_space) {
      input.fail(line,
                 "this row is short, and spaces do not show which units have ended; separate the columns with tabs or "
                 "commas");
    }
    for (std::size_t i = layout.one_line && cells_before == 0 ? width : 0; i < cells.size(); ++i) {
      const std::size_t column = (cells_before + i) % width;
      if (channels[column] && !is_missing(cells[i])) add(times.parse(cells[i], line), column);
    }
    if (layout.one_line) cells_before += cells.size();
  });
}

}  // namespace

format column_per_unit_format() { return {"column-per-unit", recognises, read}; }

}  // namespace spikemine::datasets
