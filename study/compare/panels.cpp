// Sorts the rows of a table into wells, arms and panels, and gives each well its one value.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "study/compare/design.hpp"
#include "study/statistics/means.hpp"

namespace spikemine::study {
namespace {

/// A group and a dose.
using arm_key = std::pair<level, double>;

/// Nothing for a row that does not say what its well was given.
std::optional<arm_key> arm_of_row(const study_design& design, std::size_t row) {
  const level group = design.groups.codes[row];
  const double dose = design.doses ? design.doses->amounts[row] : 0;
  if (design.doses && dose == 0) return arm_key(no_level, 0);
  return group == no_level || std::isnan(dose) ? std::nullopt : std::optional(arm_key(group, dose));
}

/// The arm of a well that is followed over time. At a baseline it may not have been treated yet.
std::optional<arm_key> arm_of_well(const study_design& design, const well_table& wells,
                                   std::span<const std::size_t> rows) {
  std::optional<arm_key> found;
  std::optional<arm_key> at_baseline;
  for (const std::size_t row : rows) {
    const std::optional<arm_key> own = arm_of_row(design, row);
    if (design.over_time == time_use::share && design.axis->times.codes[row] <= design.baseline) {
      at_baseline = own;
    } else if (own && found && own != found) {
      wells.fail(row, fmt::format("well {} had another {} before, so it cannot be followed over time; if that was on "
                                  "another plate, name the plates with --block",
                                  in_quotes(design.identities.names[row]),
                                  printable(own->first == found->first ? design.doses->name : design.groups.name)));
    } else if (own) {
      found = own;
    }
  }
  return found ? found : at_baseline;
}

/// From the latest start of a plate's recordings to the earliest end. A plate that was recorded once has no say.
void find_common_stretch(const study_design& design, std::span<const std::size_t> rows, panel& part) {
  std::map<level, std::pair<double, double>> stretches;
  for (const std::size_t row : rows) {
    const double time = design.axis->positions[design.axis->times.codes[row]];
    auto& [from, to] = stretches.emplace(design.identities.plates.codes[row], std::pair(time, time)).first->second;
    from = std::min(from, time);
    to = std::max(to, time);
  }
  part.from = design.axis->positions.front();
  part.to = design.axis->positions.back();
  for (const auto& [plate, stretch] : stretches) {
    if (stretch.first == stretch.second) continue;
    part.from = std::max(part.from, stretch.first);
    part.to = std::min(part.to, stretch.second);
  }
}

/// `rows` are in order of time. Adds those that belong to no arm to `left_out`.
panel panel_of(const study_design& design, const well_table& wells, std::span<const std::size_t> rows,
               std::size_t& left_out) {
  std::map<std::size_t, std::vector<std::size_t>> rows_of_well;
  for (const std::size_t row : rows) rows_of_well[design.identities.wells[row]].push_back(row);
  const bool is_followed = design.over_time == time_use::area || design.over_time == time_use::share;
  const auto time_of = [&](std::size_t row) { return design.axis ? design.axis->times.codes[row] : 0; };

  std::map<arm_key, std::vector<tested_well>> arms;
  for (const auto& [well, own] : rows_of_well) {
    const std::optional<arm_key> lasting = is_followed ? arm_of_well(design, wells, own) : std::nullopt;
    const bool has_time_twice = std::ranges::adjacent_find(own, {}, time_of) != own.end();
    for (const std::size_t row : own) {
      const std::optional<arm_key> key = is_followed ? lasting : arm_of_row(design, row);
      if (!key) {
        ++left_out;
        continue;
      }
      std::vector<tested_well>& members = arms[*key];
      if (members.empty() || members.back().well != well)
        members.push_back({design.identities.plates.codes[row], well});
      tested_well& member = members.back();
      member.rows.push_back(row);
      member.is_there_twice = design.over_time == time_use::paired ? member.rows.size() > 1 : has_time_twice;
    }
  }

  panel part{.control = {.group = design.doses ? no_level : *design.control}};
  for (auto& [key, members] : arms) {
    arm& into = key.first == part.control.group ? part.control : part.others.emplace_back(arm{key.first, key.second});
    into.wells = std::move(members);
  }
  if (design.over_time == time_use::area) find_common_stretch(design, rows, part);
  return part;
}

double mean_of_defined(std::span<const std::size_t> rows, const measure_values& measure) {
  std::vector<double> values;
  for (const std::size_t row : rows) {
    if (!std::isnan(measure.values[row])) values.push_back(measure.values[row]);
  }
  return mean_of(values);
}

/// A curve through straight lines, by time.
using course = std::map<double, double>;

double height_at(const course& curve, double time) {
  const auto after = curve.lower_bound(time);
  if (after->first == time) return after->second;
  const auto before = std::prev(after);
  return std::lerp(before->second, after->second, (time - before->first) / (after->first - before->first));
}

double mean_height(const course& curve, double from, double to) {
  if (curve.empty() || from > to || curve.begin()->first > from || curve.rbegin()->first < to) return undefined;
  double time = from;
  double height = height_at(curve, from);
  const double first_height = height;
  double excess = 0;  // over the first height, so that a level curve has exactly its height
  for (auto next = curve.upper_bound(from); time < to; ++next) {
    const double next_time = std::min(next->first, to);
    const double next_height = height_at(curve, next_time);
    excess += ((height + next_height) / 2 - first_height) * (next_time - time) / (to - from);
    time = next_time;
    height = next_height;
  }
  return first_height + excess;
}

}  // namespace

double study_design::value_of(const tested_well& well, const panel& part, const measure_values& measure) const {
  if (over_time == time_use::none || over_time == time_use::paired) return mean_of_defined(well.rows, measure);
  const auto value_at = [&](level time) {
    const auto same =
        std::ranges::equal_range(well.rows, time, {}, [&](std::size_t row) { return axis->times.codes[row]; });
    return mean_of_defined(same, measure);
  };
  if (over_time == time_use::share) {
    const double start = value_at(baseline);
    const double share = start > 0 ? 100 * value_at(part.time) / start : undefined;
    return std::isfinite(share) ? share : undefined;
  }
  course curve;
  for (const std::size_t row : well.rows) {
    const level time = axis->times.codes[row];
    if (!std::isnan(measure.values[row])) curve[axis->positions[time]] = value_at(time);
  }
  return mean_height(curve, part.from, part.to);
}

std::vector<panel> panels_of(const study_design& design, const well_table& wells, remarks& said) {
  std::map<std::vector<level>, std::vector<std::size_t>> rows_within;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    std::vector<level> key;
    for (const factor& each : design.within) key.push_back(each.codes[row]);
    if (std::ranges::count(key, no_level) == 0) rows_within[key].push_back(row);
  }
  std::vector<panel> panels;
  std::size_t left_out = 0;
  for (auto& [within, rows] : rows_within) {
    if (design.axis) std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return design.axis->times.codes[row]; });
    panel part = panel_of(design, wells, rows, left_out);
    part.within = within;
    if (design.over_time != time_use::share) {
      panels.push_back(std::move(part));
      continue;
    }
    for (const std::size_t row : rows) {
      const level time = design.axis->times.codes[row];
      if (time == part.time || time == design.baseline) continue;
      part.time = time;
      panels.push_back(part);
    }
  }
  const std::string lacking =
      in_quotes(design.groups.name) + (design.doses ? " or no " + in_quotes(design.doses->name) : "");
  if (left_out > 0) said.warnings.push_back(fmt::format("left out {} with no {}", counted(left_out, "row"), lacking));
  if (std::ranges::all_of(panels, [](const panel& part) { return part.others.empty(); }))
    throw input_error(fmt::format("there is nothing to compare, as every well is a control or has no {}", lacking));
  return panels;
}

}  // namespace spikemine::study
