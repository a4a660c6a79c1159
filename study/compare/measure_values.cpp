#include "study/compare/measure_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <spikemine/error.hpp>

#include "core/numerics.hpp"
#include "core/text.hpp"
#include "datasets/text/words.hpp"
#include "study/compare/headings.hpp"
#include "study/compare/quantity.hpp"

namespace spikemine::study {
namespace {

struct parsed_column {
  bool is_numeric() const { return defined > 0 && defined >= text_rows.size(); }

  std::string unit;
  std::vector<double> values;
  std::size_t defined = 0;
  std::size_t flags = 0;
  std::vector<std::size_t> text_rows;
  /// Whether a text starts like a number.
  bool has_amounts = false;
};

/// In a column that never has the other mark before decimals, "1,234" is a whole number.
datasets::number_style style_of_column(const well_table& wells, std::size_t column) {
  const datasets::number_style grouping{wells.style.decimal_mark, true};
  const char other_mark = grouping.decimal_mark == '.' ? ',' : '.';
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    const std::string_view cell = wells.cell(row, column);
    if (cell.find(other_mark) != std::string_view::npos && !plain_number(cell, grouping)) return wells.style;
  }
  return grouping;
}

/// The unit that follows every number of a column, as in "45%"; otherwise empty.
std::string unit_of_column(const well_table& wells, std::size_t column, datasets::number_style style) {
  std::string unit;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    const std::optional<quantity> amount = quantity_written(wells.cell(row, column), style);
    if (!amount) continue;
    if (amount->unit.empty() || (!unit.empty() && amount->unit != unit)) return "";
    unit = amount->unit;
  }
  return unit;
}

parsed_column parse_column(const well_table& wells, std::size_t column) {
  const datasets::number_style style = style_of_column(wells, column);
  parsed_column parsed{.unit = unit_of_column(wells, column, style)};
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    const std::string_view cell = wells.cell(row, column);
    const std::optional<quantity> amount = quantity_written(cell, style);
    std::optional<double> value = amount && amount->unit == parsed.unit ? std::optional(amount->number) : std::nullopt;
    if (!value && !datasets::is_missing(cell)) {
      const std::string word = lower_case(cell);
      if (word == "true" || word == "false") {
        value = word == "true" ? 1 : 0;
        ++parsed.flags;
      } else if (!datasets::is_among(word, " inf -inf #div/0! #num! ")) {
        parsed.text_rows.push_back(row);
        parsed.has_amounts = parsed.has_amounts || amount || datasets::number_in(cell);
      }
    }
    // Squares of larger values would not be finite.
    if (value && std::abs(*value) > 1e150) wells.fail(row, fmt::format("{} is too large", in_quotes(cell)));
    parsed.values.push_back(value.value_or(undefined));
    parsed.defined += value ? 1 : 0;
  }
  return parsed;
}

[[noreturn]] void refuse_text(const well_table& wells, std::size_t column, std::span<const std::size_t> rows) {
  const std::string others = rows.size() == 1
                                 ? ""
                                 : fmt::format(", as in {} up to {} {}", counted(rows.size() - 1, "more row"),
                                               wells.name.empty() ? "row" : "line", wells.rows[rows.back()].line);
  wells.fail(rows[0],
             fmt::format("{} is text in the column of numbers {}{}; correct any cells that have shifted, "
                         "empty the cell, or leave such rows out with --where COLUMN!=VALUE",
                         in_quotes(wells.cell(rows[0], column)), in_quotes(wells.columns[column].name), others));
}

/// R names the numbers of the rows so when it reads a table that it wrote.
bool is_index_of_r(std::string_view heading, std::span<const double> values) {
  return heading == "X" && std::ranges::adjacent_find(values, std::greater_equal()) == values.end() &&
         std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

/// Text in a column that is not asked for is harmless, unless the row's cells have moved to the left.
bool may_have_shifted(const well_table& wells, std::size_t row) {
  return wells.cell(row, wells.columns.size() - 1).empty();
}

}  // namespace

std::vector<measure_values> measures_in(const well_table& wells, std::span<const std::string> named,
                                        std::span<const std::size_t> in_use, remarks& said) {
  std::vector<std::size_t> chosen = wells.columns_named(named);
  std::map<std::size_t, parsed_column> parsed;
  std::vector<std::string> passed_over;
  for (std::size_t i = 0; i < wells.columns.size(); ++i) {
    const std::string& heading = wells.columns[i].name;
    const bool is_named = std::ranges::count(chosen, i) > 0;
    if (std::ranges::count(in_use, i) > 0) {
      if (is_named)
        throw input_error(fmt::format("{} divides the wells, so it cannot be a measure", in_quotes(heading)));
      continue;
    }
    const parsed_column& own = parsed[i] = parse_column(wells, i);
    const bool is_measure =
        own.is_numeric() && !is_index_of_r(heading, own.values) &&
        (wells.roles[i] == column_role::unknown ? !names_description(heading) : wells.roles[i] == column_role::measure);
    const bool is_taken = named.empty() ? is_measure : is_named;
    if (!own.text_rows.empty() && (is_taken || (is_measure && may_have_shifted(wells, own.text_rows[0]))))
      refuse_text(wells, i, own.text_rows);
    if (!named.empty()) continue;
    if (is_measure) {
      chosen.push_back(wells.column_named(heading));
    } else if ((own.defined > own.flags || own.has_amounts) && !heading.empty() && heading != duration_heading) {
      passed_over.push_back(heading);
    }
  }
  if (chosen.empty()) {
    throw input_error(fmt::format("found no column of numbers to compare{}",
                                  passed_over.empty() ? "" : "; --measures can name " + quoted_list(passed_over)));
  }
  if (!passed_over.empty())
    said.notes.push_back(
        fmt::format("did not take {} for measures; --measures names others", quoted_list(passed_over)));

  std::vector<measure_values> measures;
  for (const std::size_t i : chosen) {
    parsed_column& own = parsed[i];
    measures.push_back({wells.columns[i], std::move(own.values)});
    if (!own.unit.empty()) measures.back().declared.unit = printable(own.unit);
    measures.back().declared.type = own.flags > 0 && own.flags == own.defined ? column_type::flag : column_type::real;
  }
  return measures;
}

}  // namespace spikemine::study
