#include "datasets/side_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/words.hpp"

namespace spikemine {
namespace {

struct interval_column {
  std::size_t index = 0;
  tick unit = second;
};

std::optional<interval_column> column_with(const side_table::row& header,
                                           std::initializer_list<std::string_view> words) {
  for (std::size_t index = 0; index < header.cells.size(); ++index) {
    const std::vector<std::string> found = datasets::words_of(header.cells[index]);
    if (std::ranges::find_first_of(found, words) != found.end())
      return interval_column{index, datasets::unit_in(header.cells[index]).value_or(second)};
  }
  return std::nullopt;
}

std::optional<tick> time_in(const side_table::row& row, interval_column column) {
  std::string text = row.cell(column.index);
  std::ranges::replace(text, ',', '.');
  return parse_duration(text, column.unit);
}

}  // namespace

side_table::side_table(const std::string& path) {
  datasets::source input(path);
  name = input.name();
  if (input.is_folder() || !input.is_text()) input.fail("this is not a text table; save it as CSV");
  separator = input.sample().separator;
  datasets::for_each_row(input, separator, 1, [&](std::span<const std::string_view> cells, std::uint64_t line) {
    row& added = rows.emplace_back(row{line});
    for (const std::string_view cell : cells) added.cells.emplace_back(without_formula_guard(cell));
  });
}

std::optional<std::size_t> side_table::column_named(const row& header, std::string_view name) {
  const auto found = std::ranges::find(header.cells, name, lower_case);
  return found == header.cells.end() ? std::nullopt : std::optional<std::size_t>(found - header.cells.begin());
}

void side_table::fail(const row& at, std::string_view message) const {
  throw input_error(fmt::format("{}:{}: {}", name, at.line, message));
}

std::vector<time_interval> read_intervals(const std::string& path) {
  const side_table file(path);
  interval_column start{0};
  interval_column end{1};
  bool end_is_length = false;
  std::vector<time_interval> intervals;
  for (const side_table::row& row : file.rows) {
    const auto from = time_in(row, start);
    const auto to = time_in(row, end);
    if (intervals.empty() && !from && !to) {  // a title or the header
      const auto named_end = column_with(row, {"end", "stop", "to", "offset", "until"});
      const auto length = column_with(row, {"duration", "length"});
      const auto by_place = [&](std::size_t i) {
        return interval_column{i, datasets::unit_in(row.cell(i)).value_or(second)};
      };
      start = column_with(row, {"start", "begin", "from", "onset"}).value_or(by_place(0));
      end = named_end.value_or(length.value_or(by_place(start.index + 1)));
      end_is_length = !named_end && length;
      continue;
    }
    if (!from || !to) {
      file.fail(row,
                fmt::format("found {} and {}, where a start and an end in seconds were expected, such as 10.0,10.25",
                            in_quotes(row.cell(start.index)), in_quotes(row.cell(end.index))));
    }
    intervals.push_back({*from, end_is_length ? *from + *to : *to});
    if (intervals.back().to < *from) file.fail(row, "this interval ends before it starts; give its start and its end");
  }
  if (intervals.empty())
    throw input_error(fmt::format("{}: found no interval; give a start and an end in seconds on each row", file.name));
  return intervals;
}

}  // namespace spikemine
