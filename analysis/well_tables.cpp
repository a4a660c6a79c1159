// The tables about a well as a whole.

#include "analysis/declare_table.hpp"
#include "analysis/measures/measure.hpp"
#include "analysis/wiring.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

using row = const row_of<well_findings>&;

std::span<const well_findings> itself(const well_findings& found) { return {&found, 1}; }

well_status status_of(row each) {
  if (each->spikes == 0) return well_status::empty;
  return each->spikes < each.result.options.match_spikes.value_or(0) ? well_status::too_few_spikes : well_status::ok;
}

double seconds_of(row each) { return in_seconds(each->input ? each->input->observed->duration : each.result.duration); }

double mean_rate_hz(row each) {
  const double channel_seconds = seconds_of(each) * static_cast<double>(each->active_channels);
  return each->spikes == 0 ? 0 : rounded(static_cast<double>(each->spikes) / channel_seconds, 6);
}

std::optional<double> density(row each) {
  const auto channels = static_cast<double>(each->active_channels);
  return if_run(each.result, "links",
                rounded(static_cast<double>(count_trusted(each->links)) / (channels * (channels - 1)), 6));
}

/// Those of the whole recording are listed once, ahead of the first well's own.
std::vector<exclusion> exclusions_of(const analysis_result& result, const well_findings& found) {
  if (!found.input) return {};
  const observed_time& observed = *found.input->observed;
  std::vector<exclusion> listed;
  for (const exclusion& each : observed.exclusions) {
    const bool takes_time = each.times.from <= observed.extent.to && each.times.to > observed.extent.from;
    if ((takes_time || each.reason == exclusion_reason::span) && (each.is_local || &found == result.wells.data()))
      listed.push_back(each);
  }
  if (!found.well.empty()) std::ranges::stable_sort(listed, {}, &exclusion::is_local);
  return listed;
}

}  // namespace

/// Users' own columns follow these in summary.csv, so it gains none. New numbers are measures.
declared_table wells_table() {
  return with_fields<well_findings>(
      {.name = "wells", .subject = "well, silent ones too", .has_file = false, .is_per_well = true}, itself,
      {{.name = "status",
        .title = "Status",
        .meaning = "ok; empty; too_few_spikes for --match-spikes, and so analysed unthinned; or, in a batch, error.",
        .value = [](row each) { return name_of(status_of(each)); }},
       {.name = "duration_s",
        .title = "Duration",
        .unit = "s",
        .meaning = "From the recording's first spike to its last, in any well, or --span; less the excluded times.",
        .value = seconds_of},
       {.name = "spikes",
        .title = "Spikes",
        .meaning = "Those analysed: distinct, and after exclusion and thinning.",
        .value = [](row each) { return each->spikes; }},
       {.name = "active_channels",
        .title = "Active channels",
        .meaning = "Those with at least one such spike.",
        .value = [](row each) { return each->active_channels; }},
       {.name = "mean_rate_hz",
        .title = "Mean rate",
        .unit = "Hz",
        .meaning = "The spikes over the active channels and the duration.",
        .value = mean_rate_hz},
       {.name = "sequences",
        .title = "Sequences",
        .meaning = "The well's rows in sequences.csv that have no doubt.",
        .value = [](row each) { return if_run(each.result, "sequences", count_trusted(each->sequences)); }},
       {.name = "links",
        .title = "Links",
        .meaning = "The well's rows in links.csv that have no doubt.",
        .value = [](row each) { return if_run(each.result, "links", count_trusted(each->links)); }},
       {.name = "density",
        .title = "Link density",
        .meaning = "Those links over the ordered pairs of active channels.",
        .value = density},
       {.name = "message",
        .title = "Message",
        .meaning = "Why a recording of a batch could not be analysed.",
        .value = [](row) { return ""; }}});
}

declared_table measures_table() {
  std::vector<field<row_of<well_findings>>> fields;
  for (const auto& [step, each] : all_measures()) {
    const auto stored = [name = each.name](row found) {
      const auto value = found->measures.find(name);
      return value == found->measures.end() ? table::cell() : value->second;
    };
    fields.push_back({each.name, each.title, each.unit, each.meaning, {each.value.type, stored}});
  }
  return with_fields<well_findings>(
      {.name = "measures", .subject = "well, silent ones too", .steps = {"measures", "order"}, .is_per_well = true},
      itself, std::move(fields));
}

declared_table excluded_table() {
  using interval = const row_of<exclusion>&;
  return with_fields<exclusion>(
      {.name = "excluded", .subject = "interval that was left out"}, exclusions_of,
      {{.name = "well",
        .title = "Well",
        .meaning = "Empty when it was left out of the whole recording.",
        .value = [](interval each) { return each->is_local ? each.well.well : std::string(); }},
       {.name = "start_s",
        .title = "Start",
        .unit = "s",
        .meaning = "The first time that was left out.",
        .value = [](interval each) { return in_seconds(each->times.from); }},
       {.name = "end_s",
        .title = "End",
        .unit = "s",
        .meaning = "The first time after that which was not.",
        .value = [](interval each) { return in_seconds(each->times.to); }},
       {.name = "reason",
        .title = "Reason",
        .meaning =
            "noise; given, by --exclude-times; trigger; invalid, as the file says; or span, for spikes outside --span.",
        .value = [](interval each) { return name_of(each->reason); }}});
}

}  // namespace spikemine::analysis
