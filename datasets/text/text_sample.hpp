#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/text/words.hpp"

namespace spikemine::datasets {

/// Whether these are the headings of the table that is sought.
using header_test = std::function<bool(std::span<const std::string>)>;

/// A header is looked for in this many rows.
inline constexpr std::size_t most_titles = 100;

struct sample_row {
  std::uint64_t line = 0;
  std::vector<std::string> cells;
  /// Each cell's value, if it is a number.
  std::vector<std::optional<double>> numbers;

  std::string_view cell(std::size_t column) const { return column < cells.size() ? cells[column] : std::string_view(); }
  std::optional<double> number(std::size_t column) const {
    return column < numbers.size() ? numbers[column] : std::nullopt;
  }
  bool has_number() const;
  /// Whether this is a row such as "[ms],[uV]" under a header.
  bool gives_units() const;
};

/// The first rows of a text file, from which a reader learns how the rest is laid out.
struct text_sample {
  /// Finds the separator unless it is given: the one that makes a header of some row, or else that gives numbers.
  explicit text_sample(std::string_view text, std::optional<char> known_separator = {},
                       const header_test& is_header = names_time_and_channel);

  char separator;
  /// Whether the text has more rows than these.
  bool is_partial = false;
  /// Without the blank ones and the comments.
  std::vector<sample_row> rows;
  /// Without their marks.
  std::vector<sample_row> comments;
};

}  // namespace spikemine::datasets
