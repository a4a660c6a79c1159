#pragma once

// The small tables that users write beside their recordings.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <spikemine/time.hpp>

namespace spikemine {

/// A text table in any encoding and with any separator, without its blank rows and comments.
struct side_table {
  struct row {
    std::uint64_t line = 0;
    std::vector<std::string> cells;

    std::string cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  };

  explicit side_table(const std::string& path);

  /// The column of `header` that has this name, in any letter case.
  static std::optional<std::size_t> column_named(const row& header, std::string_view name);

  /// Throws `input_error`.
  [[noreturn]] void fail(const row& at, std::string_view message) const;

  std::string name;
  char separator = ',';
  std::vector<row> rows;
};

/// A start and an end on each row: in seconds, unless the header or the cell gives a unit.
std::vector<time_interval> read_intervals(const std::string& path);

}  // namespace spikemine
