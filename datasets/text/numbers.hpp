#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/reading.hpp"

namespace spikemine::datasets {

/// Whether `text` is one or more digits.
bool is_digits(std::string_view text);

/// How a file writes its numbers.
struct number_style {
  char decimal_mark = '.';
  /// Whether the other mark is known to stand between thousands, so that "1,234" is not in doubt.
  bool marks_thousands = false;
};

/// A number as a program writes it, from one as a person does: "1.234,5" becomes "1234.5" if the decimal mark is a
/// comma. Nothing if the other mark appears anywhere but plainly between thousands.
std::optional<std::string> plain_number(std::string_view cell, number_style style);

struct found_style {
  number_style style;
  /// A warning if the numbers are all like "1,234"; otherwise empty.
  std::string doubt;
};

/// The style of the numbers in one column of `rows`, or in all.
found_style find_style(std::span<const sample_row> rows, std::optional<std::size_t> column, char separator,
                       bool counts_samples = false);

/// The same for a recording, which gets the warning.
number_style style_of(std::span<const sample_row> rows, std::optional<std::size_t> column, char separator,
                      const reading& into);

/// The finite number in a cell, with either decimal mark. For telling what a column holds, and for settings; not for
/// times.
std::optional<double> number_in(std::string_view cell);

/// Whether a cell is empty, or holds what programs pad a short column with, such as NaN.
bool is_missing(std::string_view cell);

inline constexpr std::string_view row_advice = "correct the row, or start it with # to leave it out";

/// Reads the times in the cells of a text file.
struct time_parser {
  const source& input;
  time_scale scale;
  number_style style;

  std::optional<tick> try_parse(std::string_view cell) const;

  /// Throws, naming the line, unless the cell holds a time.
  tick parse(std::string_view cell, std::uint64_t line) const;
};

}  // namespace spikemine::datasets
