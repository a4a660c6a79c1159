#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/table.hpp>

namespace spikemine {

/// For a table that only needs headings.
inline std::vector<column> columns_named(std::span<const std::string> names) { return {names.begin(), names.end()}; }

std::optional<std::size_t> find_column(const table& values, std::string_view name);

/// Some of the columns, in the order of `names`.
table with_columns(const table& all, const std::vector<std::string>& names);

/// Nothing for a cell that holds no number.
std::optional<double> number_in(const table::cell& cell);

/// "text", "whole", "real" or "flag".
std::string_view name_of(column_type type);

/// As `to_csv` writes the rows under its headings.
std::string csv_lines(std::span<const std::vector<table::cell>> rows);

/// Aligned columns: text to the left, numbers to the right.
std::string to_text(const table& values);

}  // namespace spikemine
