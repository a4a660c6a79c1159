#include "study/compare/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "study/compare/headings.hpp"
#include "study/compare/selection.hpp"

namespace spikemine::study {
namespace {

/// The columns that the options name.
struct design_columns {
  design_columns(const well_table& wells, const compare_options& options)
      : within(wells.columns_named(options.within)),
        are_independent(options.block == std::vector<std::string>{"none"}) {
    if (!are_independent) block = wells.columns_named(options.block);
    all = within;
    for (const auto& [place, heading] :
         {std::pair{&by, &options.by}, {&repeated, &options.repeated}, {&dose, &options.dose}}) {
      if (heading->empty()) continue;
      *place = wells.column_named(*heading);
      if (std::ranges::count(all, **place) > 0) {
        throw input_error(fmt::format("{} can be only one of --by, --within, --repeated and --dose",
                                      in_quotes(wells.columns[**place].name)));
      }
      all.push_back(**place);
    }
    all.insert(all.end(), block.begin(), block.end());
  }

  plate_clues clues() const {
    plate_clues given{block, are_independent, repeated, within};
    if (by) given.dividing.push_back(*by);
    return given;
  }

  std::optional<std::size_t> by;
  std::optional<std::size_t> repeated;
  std::optional<std::size_t> dose;
  std::vector<std::size_t> within;
  bool are_independent;
  std::vector<std::size_t> block;
  std::vector<std::size_t> all;
};

void require_two(const factor& values) {
  if (values.levels.size() >= 2) return;
  throw input_error(fmt::format("the column {} has {}, so there is nothing to compare", in_quotes(values.name),
                                values.levels.empty() ? "no value" : "only " + quoted_list(values.levels)));
}

/// The one group whose wells a plate map marks as controls.
std::optional<level> marked_control(const well_table& wells, const factor& groups) {
  const auto mark = wells.described_by([](std::string_view heading) { return heading == "control"; });
  std::set<level> marked;
  for (std::size_t row = 0; mark && row < wells.rows.size(); ++row) {
    if (wells.cell(row, *mark) == "true" && groups.codes[row] != no_level) marked.insert(groups.codes[row]);
  }
  return marked.size() == 1 ? std::optional(*marked.begin()) : std::nullopt;
}

level usual_control(const well_table& wells, const factor& groups, remarks& said) {
  std::optional<level> taken = marked_control(wells, groups);
  if (!taken) taken = groups.first(names_control);
  if (!taken && std::ranges::count_if(groups.levels, mentions_control) == 1) taken = groups.first(mentions_control);
  said.notes.push_back(fmt::format("took {} for the control{}; --control names another",
                                   in_quotes(groups.name_of(taken.value_or(0))),
                                   taken ? "" : ", only because it comes first"));
  return taken.value_or(0);
}

void follow_over_time(study_design& design, const compare_options& options, remarks& said) {
  const time_axis& axis = *design.axis;
  require_two(axis.times);
  design.baseline = options.baseline.empty() ? 0 : axis.times.named(options.baseline, "--baseline");
  if (options.by.empty()) {
    if (!options.control.empty()) design.baseline = axis.times.named(options.control, "--control");
    design.over_time = time_use::paired;
    design.groups = axis.times;
    design.control = design.baseline;
    return;
  }
  const bool is_before_and_after = axis.positions.size() == 2 && axis.positions[0] == 0;
  if (options.baseline.empty() && axis.is_numeric && !is_before_and_after) {
    design.over_time = time_use::area;
    said.notes.push_back(
        fmt::format("took each well's mean over {}, from the area under its curve; --baseline takes "
                    "shares of a baseline instead",
                    in_quotes(axis.times.name)));
  } else {
    design.over_time = time_use::share;
    said.notes.push_back(fmt::format("took each well in percent of its own value at {} {}", printable(axis.times.name),
                                     in_quotes(axis.times.name_of(design.baseline))));
  }
}

/// Some tables have no row for a well that was silent.
void warn_of_omitted_wells(const study_design& design, const well_table& wells, remarks& said) {
  const auto times = std::ranges::find_if(design.within, names_time, &factor::name);
  if (times == design.within.end() || !wells.described_by(names_well)) return;
  std::map<level, std::set<level>> times_of_plate;
  std::map<std::pair<level, std::size_t>, std::set<level>> times_of_well;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    const level plate = design.identities.plates.codes[row];
    times_of_plate[plate].insert(times->codes[row]);
    times_of_well[{plate, design.identities.wells[row]}].insert(times->codes[row]);
  }
  const auto omitted = std::ranges::count_if(
      times_of_well, [&](const auto& each) { return each.second != times_of_plate[each.first.first]; });
  if (omitted == 0) return;
  said.warnings.push_back(
      fmt::format("some {} has no row for {} of a plate that it has; if wells were omitted for being silent, that may "
                  "itself be the effect",
                  printable(times->name), counted(omitted, "well")));
}

std::vector<factor> descriptions_in(const well_table& wells, const study_design& design,
                                    std::span<const std::size_t> in_use) {
  constexpr std::size_t most_levels = 48;
  std::vector<factor> found;
  for (std::size_t i = 0; i < wells.columns.size(); ++i) {
    const std::string& heading = wells.columns[i].name;
    const auto is_this = [&](const measure_values& each) { return each.declared.name == heading; };
    if (wells.roles[i] == column_role::measure || heading.empty() || heading == duration_heading ||
        heading == design.identities.plates.name || names_well(heading) || std::ranges::count(in_use, i) > 0 ||
        std::ranges::any_of(design.measures, is_this))
      continue;
    std::set<std::string_view> values;
    for (std::size_t row = 0; row < wells.rows.size() && values.size() <= most_levels; ++row)
      values.insert(wells.cell(row, i));
    remarks unsaid;
    if (values.size() > 1 && values.size() <= most_levels) found.push_back(factor_of(wells, i, unsaid));
  }
  return found;
}

}  // namespace

std::string study_design::name_of(const arm& wells) const {
  if (wells.group != no_level) return groups.name_of(wells.group);
  return control ? groups.name_of(*control) : "dose 0";
}

void check_options(const compare_options& options) {
  if (options.by.empty() && (options.repeated.empty() || !options.dose.empty())) {
    throw input_error(options.dose.empty()
                          ? "name the column of the groups with --by, or that of the times with --repeated"
                          : "--dose needs --by, the column that says what each well was given");
  }
  if (!options.baseline.empty() && options.repeated.empty())
    throw input_error("--baseline is one of the times, so it needs --repeated");
  if (options.by.empty() && !options.baseline.empty() && !options.control.empty())
    throw input_error("without --by, both --control and --baseline name the time to compare with; give one");
}

study_design design_of(well_table wells, const compare_options& options, remarks& said) {
  const design_columns columns(wells, options);
  keep_wanted_rows(wells, options.where, said);
  for (const std::size_t column : columns.all) {
    if (column != columns.dose) clear_missing(wells, column, said);
  }
  for (const std::size_t column : columns.within) keep_rows_with(wells, column, said);
  if (columns.repeated) {
    keep_rows_with(wells, *columns.repeated, said);
  } else if (!columns.dose) {
    keep_rows_with(wells, *columns.by, said);
  }

  study_design design{.measures = measures_in(wells, options.measures, columns.all, said),
                      .identities = identify_wells(wells, columns.clues(), said)};
  for (const std::size_t column : columns.within) design.within.push_back(factor_of(wells, column, said));
  if (columns.by) {
    design.groups = factor_of(wells, *columns.by, said);
    if (!options.control.empty()) design.control = design.groups.named(options.control, "--control");
    if (columns.dose) {
      design.doses = doses_in(wells, *columns.dose, design.groups, design.control, said);
    } else {
      require_two(design.groups);
      if (!design.control) design.control = usual_control(wells, design.groups, said);
    }
  }
  if (columns.repeated) {
    design.axis = time_axis_of(factor_of(wells, *columns.repeated, said));
    follow_over_time(design, options, said);
  }
  design.panels = panels_of(design, wells, said);
  warn_of_omitted_wells(design, wells, said);
  design.descriptions = descriptions_in(wells, design, columns.all);
  return design;
}

}  // namespace spikemine::study
