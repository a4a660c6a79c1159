// A study's wells, as its page draws them.

#include <fmt/core.h>

#include <map>

#include "study/compare/outcome.hpp"

namespace spikemine::study {
namespace {

results::page_factor& add_factor(results::page_wells& into, const factor& values, std::span<const std::size_t> rows) {
  results::page_factor& added = into.factors.emplace_back(results::page_factor{values.name, values.levels});
  for (const std::size_t row : rows) added.codes.push_back(values.codes[row]);
  return added;
}

/// Calls `visit` with the panel, the arm and the well of every tested well.
void for_each_well(const study_design& design, const auto& visit) {
  for (const panel& part : design.panels) {
    for (const tested_well& each : part.control.wells) visit(part, part.control, each);
    for (const arm& other : part.others) {
      for (const tested_well& each : other.wells) visit(part, other, each);
    }
  }
}

/// A dot of a figure: where it is in the design, and the row of the table that describes it.
struct drawn_well {
  const panel* part;
  const arm* side;
  const tested_well* well;
  std::size_t row;
};

results::page_wells page_wells_of(const study_design& design, std::span<const drawn_well> dots, bool are_recordings) {
  results::page_wells made;
  std::vector<std::size_t> rows;
  results::page_factor groups{design.groups.name, design.groups.levels};
  if (design.doses) groups.levels.insert(groups.levels.begin(), design.name_of(design.panels[0].control));
  for (const drawn_well& each : dots) {
    rows.push_back(each.row);
    made.wells.push_back(each.well->well);
    made.names.push_back(design.identities.names[each.row]);
    made.doses.push_back(each.side->dose);
    groups.codes.push_back(each.side->group + (design.doses ? 1 : 0));
  }
  made.factors.push_back(std::move(groups));
  add_factor(made, design.identities.plates, rows);
  if (are_recordings || design.over_time == time_use::share) {
    results::page_factor& times = add_factor(made, design.axis->times, rows);
    for (std::size_t i = 0; !are_recordings && i < dots.size(); ++i) times.codes[i] = dots[i].part->time;
  }
  for (const factor& each : design.within) add_factor(made, each, rows);
  for (const factor& each : design.descriptions) add_factor(made, each, rows);
  for (const measure_values& measure : design.measures) {
    std::vector<double>& values = made.values.emplace_back();
    for (const drawn_well& each : dots)
      values.push_back(are_recordings ? measure.values[each.row] : design.value_of(*each.well, *each.part, measure));
  }
  return made;
}

}  // namespace

results::study_wells wells_for_page(const study_design& design) {
  constexpr std::array time_uses{"none", "paired", "area", "share"};
  results::study_wells page{.over_time = time_uses.at(static_cast<std::size_t>(design.over_time)),
                            .dose = design.doses ? design.doses->name : ""};
  for (const measure_values& each : design.measures) page.measures.push_back(each.declared);
  for (const factor& each : design.within) page.within.push_back(each.name);

  std::vector<drawn_well> tested;
  std::map<std::size_t, drawn_well> by_row;  // the panels of shares repeat their wells
  for_each_well(design, [&](const panel& part, const arm& side, const tested_well& well) {
    tested.push_back({&part, &side, &well, well.rows.back()});
    for (const std::size_t row : well.rows) by_row.emplace(row, drawn_well{&part, &side, &well, row});
  });
  page.tested = page_wells_of(design, tested, false);
  if (design.axis) page.time_positions = design.axis->positions;
  if (design.over_time == time_use::area || design.over_time == time_use::share) {
    std::vector<drawn_well> recorded;
    for (const auto& [row, each] : by_row) recorded.push_back(each);
    page.recorded = page_wells_of(design, recorded, true);
  }
  return page;
}

}  // namespace spikemine::study
