// comparisons.csv and doses.csv.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "study/compare/outcome.hpp"
#include "study/statistics/means.hpp"

namespace spikemine::study {
namespace {

template <class Row>
struct result_field {
  const char* name;
  column_type type;
  const char* title;
  const char* meaning;
  table::cell (*value)(const Row&);
};

table::cell real_cell(double value) { return std::isfinite(value) ? table::cell(value + 0.0) : table::cell(); }

table::cell count_cell(std::size_t count) { return static_cast<std::uint64_t>(count); }

/// The columns that say which measure and panel a row is about, and then `fields`.
template <class Row>
table headed_table(const char* name, const study_design& design, std::span<const result_field<Row>> fields) {
  table made{.name = name};
  const auto add = [&](std::string heading, column_type type, std::string title, const char* meaning) {
    column& added = made.columns.emplace_back(std::move(heading));
    added.type = type;
    added.title = std::move(title);
    added.meaning = meaning;
  };
  const auto add_users = [&](const std::string& heading) {
    // Scripts find our columns by name, so here it is the user's that gives way.
    const auto is_taken = [&](const std::string& other) {
      return std::ranges::count(fields, other, &result_field<Row>::name) +
                 std::ranges::count(made.columns, other, &column::name) >
             0;
    };
    std::string own = heading;
    while (is_taken(own)) own.insert(0, "within_");
    add(own, column_type::text, heading, "");
  };
  add("measure", column_type::text, "Measure", "The column that was compared.");
  for (const factor& each : design.within) add_users(each.name);
  if (design.over_time == time_use::share) add_users(design.axis->times.name);
  for (const result_field<Row>& each : fields) add(each.name, each.type, each.title, each.meaning);
  return made;
}

template <class Row>
void add_row(table& made, const study_design& design, const panel_outcome& outcome,
             std::span<const result_field<Row>> fields, const Row& row) {
  std::vector<table::cell>& cells = made.rows.emplace_back();
  cells.reserve(made.columns.size());
  cells.emplace_back(outcome.measure->declared.name);
  for (std::size_t i = 0; i < design.within.size(); ++i)
    cells.emplace_back(design.within[i].name_of(outcome.part->within[i]));
  if (design.over_time == time_use::share) cells.emplace_back(design.axis->times.name_of(outcome.part->time));
  for (const result_field<Row>& each : fields) cells.push_back(each.value(row));
}

struct comparison_row {
  const study_design& design;
  const panel& part;
  const arm& wells;
  const contrast& made;
  double q;
};

std::vector<result_field<comparison_row>> comparison_fields(bool has_doses) {
  using enum column_type;
  using row = const comparison_row&;
  using cell = table::cell;
  std::vector<result_field<comparison_row>> fields{
      {"group", text, "Group", "A value of --by, or else a time.",
       [](row r) { return cell(r.design.name_of(r.wells)); }},
      {"control", text, "Control", "What it is set against.",
       [](row r) { return cell(r.design.name_of(r.part.control)); }},
      {"n", whole, "n", "The group's wells that were used.", [](row r) { return count_cell(r.made.group.wells); }},
      {"n_control", whole, "n control", "The control's.", [](row r) { return count_cell(r.made.control.wells); }},
      {"difference", real, "Difference", "Group less control.",
       [](row r) { return real_cell(r.made.found.difference); }},
      {"low", real, "Low", "The lower end of its 95% interval.", [](row r) { return real_cell(r.made.found.low); }},
      {"high", real, "High", "The upper end.", [](row r) { return real_cell(r.made.found.high); }},
      {"p", real, "p", "Two-sided.", [](row r) { return real_cell(r.made.found.p); }},
      {"q", real, "q", "The false discovery rate, over all rows.", [](row r) { return real_cell(r.q); }},
      {"test", text, "Test", "What gave p.", [](row r) { return cell(std::string(name_of(r.made.test))); }},
      {"status", text, "Status", "ok, or why there is no p.",
       [](row r) { return cell(std::string(name_of(r.made.status))); }},
      {"undefined", whole, "Undefined", "The group's wells that have no value.",
       [](row r) { return count_cell(r.made.group.undefined_wells); }},
      {"undefined_control", whole, "Undefined control", "The control's.",
       [](row r) { return count_cell(r.made.control.undefined_wells); }},
      {"plates", whole, "Plates", "Those of the group's wells that were used.",
       [](row r) { return r.design.identities.plates.name.empty() ? cell() : count_cell(r.made.group.plates); }},
      {"plates_control", whole, "Plates control", "The control's.",
       [](row r) { return r.design.identities.plates.name.empty() ? cell() : count_cell(r.made.control.plates); }},
      {"median", real, "Median", "Of the group's wells that were used.",
       [](row r) { return real_cell(r.made.group.median); }},
      {"median_control", real, "Median control", "The control's.",
       [](row r) { return real_cell(r.made.control.median); }},
      {"sd", real, "SD", "Of those wells about the mean of their side.",
       [](row r) { return real_cell(r.made.deviation); }},
      {"note", text, "Note", "Why there is no p, or what limits it.",
       [](row r) { return cell(note_on(r.design, r.part, r.made)); }}};
  if (has_doses) {
    fields.insert(
        fields.begin() + 1,
        {{"dose", real, "Dose", "In the group's unit.", [](row r) { return real_cell(r.wells.dose); }},
         {"unit", text, "Unit", "Of the dose.", [](row r) { return cell(r.design.doses->units[r.wells.group]); }}});
  }
  return fields;
}

struct curve_row {
  const study_design& design;
  const dose_curve& curve;
};

std::vector<result_field<curve_row>> curve_fields() {
  using enum column_type;
  using row = const curve_row&;
  using cell = table::cell;
  return {
      {"group", text, "Group", "A value of --by.", [](row r) { return cell(r.design.groups.name_of(r.curve.group)); }},
      {"ec50", real, "EC50", "The dose that has half the effect.", [](row r) { return real_cell(r.curve.fit.ec50); }},
      {"low", real, "Low", "The lower end of its 95% interval.", [](row r) { return real_cell(r.curve.fit.low); }},
      {"high", real, "High", "The upper end.", [](row r) { return real_cell(r.curve.fit.high); }},
      {"slope", real, "Slope", "Hill's coefficient, which is positive.",
       [](row r) { return real_cell(r.curve.fit.slope); }},
      {"status", text, "Status", "ok, or why there is no fit.",
       [](row r) { return cell(std::string(name_of(r.curve.fit.status))); }},
      {"unit", text, "Unit", "Of the EC50.", [](row r) { return cell(r.design.doses->units[r.curve.group]); }},
      {"start", real, "Start", "The curve at dose 0, in percent of the vehicle.",
       [](row r) { return real_cell(r.curve.fit.start); }},
      {"plateau", real, "Plateau", "What it tends to at high doses.",
       [](row r) { return real_cell(r.curve.fit.plateau); }},
      {"n", whole, "n", "The group's wells that were used.", [](row r) { return count_cell(r.curve.wells); }},
      {"undefined", whole, "Undefined", "The group's wells that have no value.",
       [](row r) { return count_cell(r.curve.undefined_wells); }},
      {"plates", whole, "Plates", "Those with a vehicle above 0.", [](row r) { return count_cell(r.curve.plates); }}};
}

}  // namespace

table comparisons_table(const study_design& design, const study_outcome& outcome) {
  std::vector<double> p;
  for (const panel_outcome& each : outcome) {
    for (const contrast& made : each.contrasts) p.push_back(made.found.p);
  }
  const std::vector<double> q = false_discovery_rates(p);
  const auto fields = comparison_fields(design.doses.has_value());
  table made = headed_table<comparison_row>("comparisons", design, fields);
  for (const panel_outcome& each : outcome) {
    for (std::size_t i = 0; i < each.contrasts.size(); ++i) {
      const comparison_row row{design, *each.part, each.part->others[i], each.contrasts[i], q[made.rows.size()]};
      add_row<comparison_row>(made, design, each, fields, row);
    }
  }
  return made;
}

table doses_table(const study_design& design, const study_outcome& outcome) {
  const auto fields = curve_fields();
  table made = headed_table<curve_row>("doses", design, fields);
  for (const panel_outcome& each : outcome) {
    for (const dose_curve& curve : each.curves) add_row<curve_row>(made, design, each, fields, {design, curve});
  }
  return made;
}

}  // namespace spikemine::study
