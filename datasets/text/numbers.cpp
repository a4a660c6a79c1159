#include "datasets/text/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.hpp"

namespace spikemine::datasets {
namespace {

/// Removes the mark between thousands that `text` starts with, if it does.
bool take_group_mark(std::string_view& text, std::string_view other_mark) {
  for (const std::string_view mark :
       std::initializer_list<std::string_view>{other_mark, " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (!text.starts_with(mark)) continue;
    text.remove_prefix(mark.size());
    return true;
  }
  return false;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// What the numbers in a file show of its marks.
struct mark_tally {
  void add(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t mark = cell.find_last_of(".,");
    has_bare |= mark == std::string_view::npos;
    if (mark == std::string_view::npos) return;
    const int comma = cell[mark] == ',' ? 1 : -1;
    has_thousands |= cell.find_first_of(".,") != mark;
    if (cell.find(cell[mark]) != mark) {
      lead_of_commas -= comma;
    } else if (mark + 4 == cell.size() && mark >= 1 && mark <= 3 && cell[0] != '0' &&
               is_digits(cell.substr(mark + 1))) {
      doubtful_lead += comma;
    } else {
      lead_of_commas += comma;
    }
  }

  /// How many more numbers have a decimal comma than a point: plainly, and if "1,234" has one.
  int lead_of_commas = 0;
  int doubtful_lead = 0;
  bool has_thousands = false;
  bool has_bare = false;
};

}  // namespace

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::optional<std::string> plain_number(std::string_view cell, number_style style) {
  const char decimal_mark = style.decimal_mark;
  const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
  constexpr std::string_view no_break_space = "\u00a0";
  constexpr std::string_view minus_sign = "\u2212";
  cell = trim(cell);
  while (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
  while (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  std::string plain;
  if (cell.starts_with('-') || cell.starts_with(minus_sign)) {
    cell.remove_prefix(cell[0] == '-' ? 1 : minus_sign.size());
    plain = "-";
  } else if (cell.starts_with('+')) {
    cell.remove_prefix(1);
  }
  if (cell.starts_with('-') || cell.starts_with('+')) return std::nullopt;

  const bool has_other_mark = cell.find(other_mark) != std::string_view::npos;
  const std::string_view leading = take_digits(cell);
  plain += leading;
  int groups = 0;
  for (; !leading.empty() && leading.size() <= 3 && leading[0] != '0' && take_group_mark(cell, other_mark); ++groups) {
    const std::string_view group = take_digits(cell);
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (cell.find(other_mark) != std::string_view::npos) return std::nullopt;
  if (cell.starts_with(decimal_mark)) return plain + '.' + std::string(cell.substr(1));
  if (has_other_mark && groups == 1 && !style.marks_thousands) return std::nullopt;  // "1,234" may as well be a decimal
  return plain + std::string(cell);
}

std::optional<double> number_in(std::string_view cell) {
  for (const char decimal_mark : {'.', ','}) {
    const std::string plain = plain_number(cell, {decimal_mark}).value_or("");
    double number = 0;
    const auto [end, failure] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
    if (failure == std::errc{} && end == plain.data() + plain.size() && std::isfinite(number)) return number;
  }
  return std::nullopt;
}

found_style find_style(std::span<const sample_row> rows, std::optional<std::size_t> column, char separator,
                       bool counts_samples) {
  mark_tally tally;
  for (const sample_row& row : rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (row.numbers[i] && column.value_or(i) == i) tally.add(row.cells[i]);
    }
  }
  if (tally.lead_of_commas != 0 || tally.doubtful_lead == 0)
    return {{tally.lead_of_commas > 0 ? ',' : '.', tally.has_thousands}};

  // Three decimals each time are a fixed format, in which no number is bare. Sample numbers are whole. Where commas
  // separate cells the decimal mark is a point, and where semicolons do it is a comma.
  const bool is_comma = tally.doubtful_lead > 0;
  const bool is_usual_mark = is_comma == (separator == ';');
  const bool is_thousands = is_comma ? counts_samples || separator == ',' || (tally.has_bare && !is_usual_mark)
                                     : !is_usual_mark && tally.has_bare;
  found_style found{{is_comma != is_thousands ? ',' : '.', is_thousands}};
  if (is_thousands || !is_usual_mark || (is_comma && tally.has_bare)) {
    found.doubt = fmt::format(
        "times such as 1{0}234 are read as {1}, but the {2} could also {3}; to be sure, save them with a decimal point "
        "and no thousands marks",
        is_comma ? ',' : '.', is_thousands ? "1234" : "1.234", is_comma ? "comma" : "point",
        is_thousands ? "be a decimal mark" : "mark thousands");
  }
  return found;
}

number_style style_of(std::span<const sample_row> rows, std::optional<std::size_t> column, char separator,
                      const reading& into) {
  const found_style found = find_style(rows, column, separator, into.options().sample_rate.has_value());
  if (!found.doubt.empty()) into.warn(found.doubt);
  return found.style;
}

bool is_missing(std::string_view cell) {
  cell = trim(cell);
  if (cell.empty()) return true;
  if (cell[0] >= '0' && cell[0] <= '9') return false;
  const std::string word = lower_case(cell);
  return word == "nan" || word == "na" || word == "n/a" || word == "#n/a" || word == "null" || word == "-";
}

std::optional<tick> time_parser::try_parse(std::string_view cell) const {
  if (style.decimal_mark == '.') {
    if (const auto time = scale(cell)) return time;
  }
  const auto plain = plain_number(cell, style);
  return plain ? scale(std::string_view(*plain)) : std::nullopt;
}

tick time_parser::parse(std::string_view cell, std::uint64_t line) const {
  if (const auto time = try_parse(cell)) return *time;
  if (cell.empty()) input.fail(line, fmt::format("the time is missing; {}", row_advice));
  if (!number_in(cell)) {
    input.fail(line, fmt::format("the time {} is not a number; {}", in_quotes(cell), row_advice));
  }
  if (!plain_number(cell, style)) {
    input.fail(line, fmt::format("the time {} is ambiguous among times with a decimal {}; write them all the same way",
                                 in_quotes(cell), style.decimal_mark == '.' ? "point" : "comma"));
  }
  input.fail(line,
             fmt::format("the time {}, in {}, is more than 73 years; {}", in_quotes(cell), scale.name(), unit_advice));
}

}  // namespace spikemine::datasets
