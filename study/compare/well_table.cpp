#include "study/compare/well_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::study {
namespace {

std::vector<std::size_t> columns_headed(const well_table& wells, std::string_view heading) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; i < wells.columns.size(); ++i) {
    if (wells.columns[i].name == heading) exact.push_back(i);
    if (lower_case(trim(wells.columns[i].name)) == lower_case(trim(heading))) alike.push_back(i);
  }
  return exact.empty() ? alike : exact;
}

}  // namespace

std::optional<std::size_t> well_table::described_by(const std::function<bool(std::string_view)>& is_heading) const {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (roles[i] != column_role::measure && is_heading(columns[i].name)) return i;
  }
  return std::nullopt;
}

std::size_t well_table::column_named(std::string_view heading) const {
  const std::vector<std::size_t> found = columns_headed(*this, heading);
  if (found.size() == 1) return found[0];
  const std::string subject = name.empty() ? "the table" : name;
  if (!found.empty()) throw input_error(fmt::format("{} has two columns {}; rename one", subject, in_quotes(heading)));
  std::vector<std::string> headings;
  for (const column& each : columns) {
    if (!each.name.empty()) headings.push_back(each.name);
  }
  throw input_error(fmt::format("{} has no column {}, but has {}{}", subject, in_quotes(heading), quoted_list(headings),
                                did_you_mean(heading, headings)));
}

std::vector<std::size_t> well_table::columns_named(std::span<const std::string> lists) const {
  std::vector<std::size_t> found;
  const auto add = [&](std::string_view heading) {
    const std::size_t place = column_named(heading);
    if (std::ranges::count(found, place) == 0) found.push_back(place);
  };
  for (const std::string& list : lists) {
    if (list.empty() || !columns_headed(*this, list).empty()) {
      add(list);
    } else {
      for (const auto part : std::views::split(list, ',')) add(std::string_view(part.begin(), part.end()));
    }
  }
  return found;
}

void well_table::fail(std::size_t row, std::string_view message) const {
  if (name.empty()) throw input_error(fmt::format("row {} of the table: {}", rows[row].line, message));
  throw input_error(fmt::format("{}:{}: {}", name, rows[row].line, message));
}

std::string quoted_list(std::span<const std::string> names) {
  constexpr std::size_t most = 80;
  std::string text;
  for (const std::string& each : names.first(std::min(names.size(), most)))
    text += (text.empty() ? "" : ", ") + in_quotes(each);
  return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

}  // namespace spikemine::study
