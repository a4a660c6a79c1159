#include "study/compare/time_axis.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <set>

#include "core/number_text.hpp"
#include "core/text.hpp"
#include "study/compare/headings.hpp"

namespace spikemine::study {
namespace {

/// For a date such as 2024-01-31.
std::optional<double> day_of(std::string_view date) {
  if (date.size() != 10 || date[4] != '-' || date[7] != '-') return std::nullopt;
  const auto year = parse_count(date.substr(0, 4));
  const auto month = parse_count(date.substr(5, 2));
  const auto day = parse_count(date.substr(8, 2));
  if (!year || !month || !day) return std::nullopt;
  const std::chrono::year_month_day whole(std::chrono::year(static_cast<int>(*year)), std::chrono::month(*month),
                                          std::chrono::day(*day));
  if (!whole.ok()) return std::nullopt;
  return std::chrono::sys_days(whole).time_since_epoch().count();
}

/// Of dates, or of numbers after one word, as in "DIV 7". Empty unless all are such, and in ascending order.
std::vector<double> positions_of(std::span<const std::string> times) {
  std::vector<double> positions;
  std::set<std::string> prefixes;
  for (const std::string& each : times) {
    const std::size_t digit = std::min(each.find_first_of("0123456789"), each.size());
    prefixes.insert(lower_case(trim(each.substr(0, digit))));
    const std::optional<double> position = digit == 0 ? day_of(each) : parse_finite(each.substr(digit));
    if (!position || prefixes.size() > 1 || (!positions.empty() && *position <= positions.back())) return {};
    positions.push_back(*position);
  }
  return positions;
}

}  // namespace

time_axis time_axis_of(factor times) {
  std::vector<double> positions = times.amounts.empty() ? positions_of(times.levels) : times.amounts;
  if (!positions.empty()) return {std::move(times), std::move(positions), true};

  std::vector<level> order;
  std::vector<bool> is_seen(times.levels.size());
  for (const level each : times.codes) {
    if (each == no_level || is_seen[each]) continue;
    is_seen[each] = true;
    order.push_back(each);
  }
  std::ranges::stable_partition(order, [&](level each) { return names_baseline(times.name_of(each)); });
  time_axis axis{.times = {.name = times.name}};
  std::vector<level> place(order.size());
  for (const level each : order) {
    place[each] = static_cast<level>(axis.positions.size());
    axis.positions.push_back(place[each]);
    axis.times.levels.push_back(times.name_of(each));
  }
  for (const level each : times.codes) axis.times.codes.push_back(each == no_level ? no_level : place[each]);
  return axis;
}

}  // namespace spikemine::study
