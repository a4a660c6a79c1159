#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spikemine::datasets {

/// As a separator, stands for any run of spaces and tabs.
inline constexpr char white_space = ' ';

/// The place of the quote that closes the one `text` starts with, or npos. Two quotes in a row stand for one.
std::size_t closing_quote(std::string_view text);

/// Splits lines into cells, without their quotes and the spaces around them.
class cell_splitter {
 public:
  explicit cell_splitter(char separator) : separator_(separator) {}

  /// The cells up to the last that is not empty, so none for a blank row. They last until the next call, if `line`
  /// does. Only the first `most_cells` are given; `rest` has what is left.
  std::span<const std::string_view> split(std::string_view line);

  std::string_view rest() const { return rest_; }

  /// How many cells the last line had, with the empty ones at its end.
  std::size_t cells_written() const { return cells_written_; }

  static constexpr std::size_t most_cells = 1 << 20;

 private:
  bool take_quoted(std::string_view line);
  void take_bare();

  char separator_;
  std::string_view rest_;
  std::vector<std::string_view> cells_;
  std::size_t cells_written_ = 0;
  std::string unescaped_;
};

/// A row's cell, or an empty one if the row is shorter.
inline std::string_view cell_at(std::span<const std::string_view> cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view();
}

/// "commas", "tabs".
std::string_view separator_name(char separator);

}  // namespace spikemine::datasets
