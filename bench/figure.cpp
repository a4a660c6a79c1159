#include "bench/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace spikemine::bench {

void figure::add(const std::string& line, double x_value, double y_value) {
  auto found = std::ranges::find(lines, line, &series::name);
  if (found == lines.end()) found = lines.insert(found, {line, {}});
  found->points.emplace_back(x_value, y_value);
}

table to_table(std::span<const figure> figures) {
  table rows{{"experiment", "series", "parameter", "at", "measure", "value"}};
  for (const figure& measured : figures) {
    for (const series& line : measured.lines) {
      for (const auto& [x, y] : line.points)
        rows.rows.push_back({measured.name, line.name, measured.x.name, x, measured.y.name, y});
    }
  }
  return rows;
}

std::string to_text(const figure& measured) {
  table grid{{measured.x.name}};
  std::map<double, std::vector<table::cell>> rows;
  for (const series& line : measured.lines) {
    for (const auto& [x, y] : line.points) {
      rows[x].resize(measured.lines.size() + 1);
      rows[x][0] = x;
      rows[x][grid.columns.size()] = y;
    }
    grid.columns.emplace_back(line.name);
  }
  for (const auto& [x, row] : rows) grid.rows.push_back(row);
  return fmt::format("{} ({})\n{}\n", measured.title, measured.y.name, to_text(grid));
}

}  // namespace spikemine::bench
