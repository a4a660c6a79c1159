#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace spikemine {

enum class column_type { text, whole, real, flag };

struct column {
  column(const char* only_name) : name(only_name) {}
  column(std::string only_name) : name(std::move(only_name)) {}

  /// As CSV, JSON and Python have it, such as "delay_ms".
  std::string name;
  column_type type = column_type::text;
  /// For a figure or a page, such as "Delay" and "ms".
  std::string title;
  std::string unit;
  std::string meaning;
};

/// Rows of results. Later versions may add columns, so find them by name.
struct table {
  /// `std::monostate` stands for a value that is not defined.
  using cell = std::variant<std::monostate, std::string, std::int64_t, std::uint64_t, double, bool>;

  std::vector<column> columns;
  std::vector<std::vector<cell>> rows;
  /// Such as "links", for the table of links.csv.
  std::string name;

  /// Throws `input_error` if there is no such column.
  const cell& at(std::size_t row, std::string_view column_name) const;
};

/// Text that a spreadsheet would take for a formula gains an apostrophe.
std::string to_csv(const table& values);

}  // namespace spikemine
