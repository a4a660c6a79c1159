// The spikes of Multi Channel Systems' Multiwell-Analyzer: each row names its channel, its well and the well's dose.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/companions.hpp"
#include "datasets/format.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/guessed_text.hpp"
#include "datasets/text/header.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

using cell_span = std::span<const std::string_view>;

/// A column that is missing lies past the last.
struct multiwell_columns {
  explicit multiwell_columns(std::span<const std::string> names) {
    const auto named = [&](std::string_view name) -> std::size_t {
      return std::ranges::find_if(names, [&](const std::string& each) { return lower_case(each).starts_with(name); }) -
             names.begin();
    };
    const auto is_dose = [](const std::string& name) {
      return has_word_among(name, " dose ") && !has_word_among(name, " label ");
    };
    time = std::ranges::find(names, role::time, role_named) - names.begin();
    channel = named("channel label");
    if (channel == names.size()) channel = std::ranges::find(names, role::channel, role_named) - names.begin();
    well = named("well label");
    experiment = named("experiment");
    compound = named("compound name");
    dose = std::ranges::find_if(names, is_dose) - names.begin();
    dose_label = named("dose label");
  }

  std::size_t time;
  std::size_t channel;
  std::size_t well;
  std::size_t experiment;
  std::size_t compound;
  std::size_t dose;
  std::size_t dose_label;
};

/// One well under one dose.
struct phase {
  std::string well;
  std::string experiment;
  std::string compound;
  std::string dose;
  std::string dose_label;

  auto operator<=>(const phase&) const = default;

  const std::string& name() const { return dose_label.empty() ? dose : dose_label; }
};

/// A phase's channels have its `number` for their well, until it is known whether the phases of a well share a clock.
struct phase_spikes {
  std::string number;
  time_interval extent;
};

using phase_map = std::map<phase, phase_spikes>;
using phase_list = std::vector<const phase_map::value_type*>;

phase_map read_spikes(source& input, const table_head& head, const multiwell_columns& columns, reading& into) {
  const char separator = input.sample().separator;
  const time_parser times{input, scale_for(unit_stated_by(head.names[columns.time]), std::nullopt, input, into),
                          style_of(head.body, columns.time, separator, into)};
  phase_map phases;
  phase of_row;
  for_each_row(input, separator, head.first_line, [&](cell_span cells, std::uint64_t line) {
    if (cells.size() > head.width) {
      input.fail(line, fmt::format("this row has {} where {} were expected; put quotes around a cell that has {} in it",
                                   counted(cells.size(), "cell"), head.width, separator_name(separator)));
    }
    const tick time = times.parse(cell_at(cells, columns.time), line);
    const std::string_view label = cell_at(cells, columns.channel);
    of_row.well = cell_at(cells, columns.well);
    of_row.experiment = cell_at(cells, columns.experiment);
    of_row.compound = cell_at(cells, columns.compound);
    of_row.dose = cell_at(cells, columns.dose);
    of_row.dose_label = cell_at(cells, columns.dose_label);
    if (label.empty() || of_row.well.empty())
      input.fail(line, fmt::format("the channel or the well is missing; {}", row_advice));
    const auto [found, is_new] = phases.try_emplace(of_row);
    phase_spikes& spikes = found->second;
    if (is_new) spikes = {std::to_string(phases.size()), {time, time}};
    spikes.extent = {std::min(spikes.extent.from, time), std::max(spikes.extent.to, time)};
    into.add(time, into.channel_of(label, spikes.number));
  });
  return phases;
}

/// The phases of each well, in the order of their first spikes.
std::map<std::string, phase_list> by_well(const phase_map& phases) {
  std::map<std::string, phase_list> wells;
  for (const auto& each : phases) wells[each.first.well].push_back(&each);
  for (auto& [well, list] : wells)
    std::ranges::stable_sort(list, {}, [](const auto* each) { return each->second.extent.from; });
  return wells;
}

bool restarts_clock(const phase_list& phases) {
  const auto overlap = [](const auto* a, const auto* b) { return b->second.extent.from <= a->second.extent.to; };
  return std::ranges::adjacent_find(phases, overlap) != phases.end();
}

/// Makes each phase a well of its own, such as "A1 (Control)".
std::map<std::string, phase_list> kept_apart(const phase_map& phases) {
  std::map<std::string, phase_list> wells;
  for (const auto& each : phases) {
    const phase& of = each.first;
    std::string name = fmt::format("{} ({})", of.well, of.name());
    for (int copy = 2; wells.contains(name); ++copy) name = fmt::format("{} ({} #{})", of.well, of.name(), copy);
    wells[name] = {&each};
  }
  return wells;
}

/// Where a well had several values, one after another, they are listed.
void add_facts(const std::string& well, const phase_list& phases, std::string_view dose_unit, reading& into) {
  for (const auto& [name, field] :
       {std::pair{"compound", &phase::compound}, {"dose", &phase::dose}, {"dose_label", &phase::dose_label}}) {
    std::string values;
    std::set<std::string_view> seen{""};
    for (const auto* each : phases) {
      if (seen.insert(each->first.*field).second) values += (values.empty() ? "" : "; ") + each->first.*field;
    }
    add_to_plate_map(well, name, values, into);
    if (field == &phase::dose && !values.empty()) add_to_plate_map(well, "dose_unit", dose_unit, into);
  }
}

/// "pM" for "Dose [pM]".
std::string_view in_brackets(std::string_view name) {
  const std::size_t open = name.find_first_of("[(");
  return open == std::string_view::npos ? "" : name.substr(open + 1, name.find_first_of("])", open) - open - 1);
}

void name_wells(const phase_map& phases, std::string_view dose_unit, reading& into) {
  std::map<std::string, phase_list> wells = by_well(phases);
  const auto dosed = std::ranges::find_if(wells, [](const auto& well) { return well.second.size() > 1; });
  if (std::ranges::any_of(wells, [](const auto& well) { return restarts_clock(well.second); })) {
    wells = kept_apart(phases);
    into.warn(fmt::format(
        "the clock starts again with each dose or experiment, so each is taken as a well of its own, such as {}",
        in_quotes(wells.begin()->first)));
  } else if (dosed != wells.end()) {
    const auto& [next, spikes] = *dosed->second[1];
    into.warn(
        fmt::format("doses follow one another and are read as one recording: in well {}, the spikes of {} start at {} "
                    "s; --from and --to pick one",
                    in_quotes(dosed->first), in_quotes(next.name()), format_time(spikes.extent.from, second)));
  }
  std::map<std::string, std::string> well_of_number;
  for (const auto& [well, list] : wells) {
    add_facts(printable(well), list, dose_unit, into);
    for (const auto* each : list) well_of_number[each->second.number] = printable(well);
  }
  for (channel_id id = 0; id < into.channel_count(); ++id) into[id].well = well_of_number.at(into[id].well);
}

bool recognises(source& input) {
  return std::ranges::any_of(input.sample().rows, is_multiwell_header, &sample_row::cells);
}

void read(source& input, reading& into) {
  if (const auto other = other_multiwell_export(input)) input.fail(other->refusal());
  const std::optional<table_head> head = find_named_head(input.sample(), {.is_header = is_multiwell_header});
  if (!head) input.fail("no row has the headings Well ID and Well Label, as in an export of Multiwell-Analyzer");
  const std::vector<std::string>& names = head->names;
  const multiwell_columns columns(names);
  if (std::max({columns.time, columns.channel, columns.well}) == names.size())
    input.fail(head->header_line,
               "a column Timestamp, Channel Label or Well Label is missing; name the columns with --columns");
  if (const auto doubt = doubt_about_names(input, names)) into.warn(*doubt);
  into.describe(fmt::format("time in column {} {}, channel in column {} {}, well in column {} {}", columns.time + 1,
                            in_quotes(names[columns.time]), columns.channel + 1, in_quotes(names[columns.channel]),
                            columns.well + 1, in_quotes(names[columns.well])));
  const phase_map phases = read_spikes(input, *head, columns, into);
  name_wells(phases, columns.dose < names.size() ? in_brackets(names[columns.dose]) : "", into);
}

}  // namespace

format mcs_multiwell_format() { return {"mcs-multiwell", recognises, read}; }

}  // namespace spikemine::datasets
