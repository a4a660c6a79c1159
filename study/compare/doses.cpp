#include "study/compare/doses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include <spikemine/error.hpp>

#include "core/numerics.hpp"
#include "core/text.hpp"
#include "study/compare/headings.hpp"
#include "study/compare/quantity.hpp"

namespace spikemine::study {
namespace {

/// A column of numbers with such a heading counts sorted units.
std::optional<std::size_t> column_of_units(const well_table& wells) {
  for (std::size_t column = 0; column < wells.columns.size(); ++column) {
    bool is_text = names_dose_unit(wells.columns[column].name);
    for (std::size_t row = 0; is_text && row < wells.rows.size(); ++row)
      is_text = !number_written(wells.cell(row, column), wells.style);
    if (is_text) return column;
  }
  return std::nullopt;
}

std::vector<std::optional<quantity>> written_doses(const well_table& wells, std::size_t column, const factor& groups,
                                                   std::optional<level> vehicle) {
  const std::optional<std::size_t> units = column_of_units(wells);
  std::vector<std::optional<quantity>> doses;
  std::set<double> of_vehicle;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    const std::string_view cell = wells.cell(row, column);
    const level group = groups.codes[row];
    std::optional<quantity>& dose = doses.emplace_back(quantity_written(cell, wells.style));
    if (group == vehicle) {
      if (dose && dose->number > 0) of_vehicle.insert(dose->number);
      dose = quantity{};
    } else if (datasets::is_missing(cell)) {
      if (group != no_level && names_control(groups.name_of(group))) dose = quantity{};
    } else if (names_control(cell)) {
      dose = quantity{};
    } else if (!dose || dose->number < 0) {
      wells.fail(row, fmt::format("{} under {} is not plainly a dose; write one such as 0, 0.3 or 10 uM",
                                  in_quotes(cell), in_quotes(wells.columns[column].name)));
    } else if (dose->unit.empty() && units && !datasets::is_missing(wells.cell(row, *units))) {
      dose->unit = wells.cell(row, *units);
    }
  }
  if (of_vehicle.size() > 1) {
    throw input_error(fmt::format("with --dose, --control names the vehicle, but {} has several doses; leave it out",
                                  in_quotes(groups.name_of(*vehicle))));
  }
  return doses;
}

std::string unit_in_words(const std::string& unit) { return unit.empty() ? "has no unit" : "is in " + in_quotes(unit); }

}  // namespace

dose_column doses_in(const well_table& wells, std::size_t column, const factor& groups, std::optional<level> vehicle,
                     remarks& said) {
  const std::vector<std::optional<quantity>> written = written_doses(wells, column, groups, vehicle);
  const auto is_treated = [&](std::size_t row) {
    return written[row] && written[row]->number > 0 && groups.codes[row] != no_level;
  };

  // Each dimension has its commonest unit, so that the EC50s of different groups can be set side by side.
  std::map<std::string, std::size_t> uses;
  for (std::size_t row = 0; row < written.size(); ++row) {
    if (is_treated(row)) ++uses[written[row]->unit];
  }
  std::map<std::string, std::string> unit_of_dimension;
  for (const auto& [unit, count] : uses) {
    std::string& commonest = unit_of_dimension.emplace(size_of(unit).dimension, unit).first->second;
    if (count > uses.at(commonest)) commonest = unit;
  }
  for (const auto& [unit, count] : uses) {
    const std::string& taken = unit_of_dimension.at(size_of(unit).dimension);
    if (size_of(taken).size != size_of(unit).size)
      said.notes.push_back(fmt::format("converted doses from {} to {}", in_quotes(unit), in_quotes(taken)));
  }

  dose_column doses{wells.columns[column].name, {}, std::vector<std::string>(groups.levels.size())};
  std::vector<bool> has_unit(groups.levels.size());
  for (std::size_t row = 0; row < written.size(); ++row) {
    doses.amounts.push_back(written[row] && written[row]->number == 0 ? 0 : undefined);
    if (!is_treated(row)) continue;
    const level group = groups.codes[row];
    const std::string& unit = unit_of_dimension.at(size_of(written[row]->unit).dimension);
    if (has_unit[group] && doses.units[group] != unit) {
      wells.fail(row, fmt::format("this dose of {} {}, and an earlier one {}; write them in units that convert",
                                  in_quotes(groups.name_of(group)), unit_in_words(written[row]->unit),
                                  unit_in_words(doses.units[group])));
    }
    has_unit[group] = true;
    doses.units[group] = unit;
    doses.amounts.back() = in_units_of(*written[row], size_of(unit).size);
  }
  if (std::ranges::count(doses.amounts, 0.0) == 0)
    said.warnings.emplace_back("no well has a dose of 0, so there is no vehicle; --control names its group");
  return doses;
}

}  // namespace spikemine::study
