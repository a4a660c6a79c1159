#include "core/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <spikemine/error.hpp>

#include "core/csv.hpp"
#include "core/text.hpp"

namespace spikemine {
namespace {

struct for_people {
  std::string operator()(std::monostate) const { return {}; }
  std::string operator()(const std::string& text) const { return printable(text); }
  std::string operator()(bool flag) const { return flag ? "yes" : "no"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(std::uint64_t number) const { return std::to_string(number); }
  std::string operator()(double number) const {
    return std::abs(number) >= 1000 && std::abs(number) < 1e9 ? fmt::format("{:.0f}", number)
                                                              : fmt::format("{:.4g}", number);
  }
};

struct for_programs {
  std::string operator()(std::monostate) const { return {}; }
  std::string operator()(const std::string& text) const { return csv_field(text); }
  std::string operator()(auto number) const { return fmt::format("{}", number); }
};

/// In characters, not bytes.
std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

/// The header and then the rows, as text.
std::vector<std::vector<std::string>> lines_of(const table& values) {
  const for_people format;
  std::vector<std::vector<std::string>> lines(1);
  for (const column& each : values.columns) lines[0].push_back(format(each.name));
  for (const auto& row : values.rows) {
    auto& line = lines.emplace_back();
    for (const table::cell& cell : row) line.push_back(std::visit(format, cell));
  }
  return lines;
}

std::size_t place_of(const table& values, std::string_view name) {
  if (const auto place = find_column(values, name)) return *place;
  throw input_error(fmt::format("the table has no column {}", in_quotes(name)));
}

}  // namespace

const table::cell& table::at(std::size_t row, std::string_view column_name) const {
  return rows.at(row).at(place_of(*this, column_name));
}

std::optional<std::size_t> find_column(const table& values, std::string_view name) {
  for (std::size_t place = 0; place < values.columns.size(); ++place) {
    if (values.columns[place].name == name) return place;
  }
  return std::nullopt;
}

table with_columns(const table& all, const std::vector<std::string>& names) {
  table some{.rows = std::vector<std::vector<table::cell>>(all.rows.size()), .name = all.name};
  for (const std::string& name : names) {
    const std::size_t place = place_of(all, name);
    some.columns.push_back(all.columns[place]);
    for (std::size_t row = 0; row < all.rows.size(); ++row) some.rows[row].push_back(all.rows[row].at(place));
  }
  return some;
}

std::optional<double> number_in(const table::cell& cell) {
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  if (const auto* count = std::get_if<std::uint64_t>(&cell)) return static_cast<double>(*count);
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*whole);
  return std::nullopt;
}

std::string_view name_of(column_type type) {
  constexpr std::array names{"text", "whole", "real", "flag"};
  return names.at(static_cast<std::size_t>(type));
}

std::string to_text(const table& values) {
  const auto lines = lines_of(values);
  std::vector<std::size_t> widths(values.columns.size());
  std::vector<bool> is_text(values.columns.size());
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (const auto& line : lines) widths[column] = std::max(widths[column], width_of(line.at(column)));
    is_text[column] = std::ranges::any_of(
        values.rows, [&](const auto& row) { return std::holds_alternative<std::string>(row[column]); });
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const std::string padding(widths[column] - width_of(line[column]), ' ');
      text += is_text[column] ? line[column] + padding : padding + line[column];
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string csv_lines(std::span<const std::vector<table::cell>> rows) {
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += std::visit(for_programs{}, row[column]);
      text += column + 1 < row.size() ? ',' : '\n';
    }
  }
  return text;
}

std::string to_csv(const table& values) {
  std::vector<table::cell> headings;
  for (const column& each : values.columns) headings.emplace_back(each.name);
  return csv_lines({&headings, 1}) + csv_lines(values.rows);
}

}  // namespace spikemine
