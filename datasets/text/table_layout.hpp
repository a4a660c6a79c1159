#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "datasets/plate.hpp"
#include "datasets/reading.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {

/// How a text with one spike a row is laid out.
struct table_layout {
  static constexpr std::size_t absent = ~std::size_t{0};

  table_layout() { columns_.fill(absent); }

  char separator = ',';
  number_style style;
  /// Titles come before `header_line`, and spikes from `first_line` on.
  std::uint64_t header_line = 1;
  std::uint64_t first_line = 1;
  /// Empty if there is no header.
  std::vector<std::string> names;
  /// The number of cells in the header, or in a usual row.
  std::size_t width = 0;
  /// What a column of time units states; empty if there is none.
  std::string unit_in_rows;

  /// The column with a role, or `absent`.
  std::size_t& operator[](role of) { return columns_[static_cast<std::size_t>(of)]; }
  std::size_t operator[](role of) const { return columns_[static_cast<std::size_t>(of)]; }

  std::string_view name_of(role of) const {
    return (*this)[of] < names.size() ? names[(*this)[of]] : std::string_view();
  }
  bool has_role(std::size_t column) const { return std::ranges::find(columns_, column) != columns_.end(); }
  std::string description() const;
  /// What the time's heading, or else a column or a title, says of its unit; see `unit_stated_in_titles`.
  std::string stated_unit(const source& input, const reading& into, tick usual = second) const;

 private:
  std::array<std::size_t, static_cast<std::size_t>(role::measure) + 1> columns_{};
};

/// Works the layout out from the `chosen` columns, the header and what the columns hold, in that order. Throws if they
/// leave doubt.
table_layout find_layout(const source& input, std::span<const std::string> chosen, const reading& into);

/// Whether a table's labels may name its wells.
well_labels well_labels_of(const table_layout& layout);

}  // namespace spikemine::datasets
