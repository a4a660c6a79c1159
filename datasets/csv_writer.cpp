#include "datasets/csv_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/csv.hpp"
#include "core/time_text.hpp"

namespace spikemine::datasets {
namespace {

/// What a row that is not a spike has in its last columns.
struct row_note {
  std::string kind;
  std::string invalid_until;
  well_attribute fact;
};

/// A column appears only if the recording has something to put in it.
struct csv_columns {
  bool well;
  bool position;
  bool quality;
  bool not_spike;
  bool invalid;
  bool plate_map;

  std::string header() const {
    return fmt::format("time_s,channel{}{}{}{}{}{}\n", well ? ",well" : "", position ? ",x_um,y_um" : "",
                       quality ? ",quality" : "", not_spike ? ",not_spike" : "", invalid ? ",invalid_until_s" : "",
                       plate_map ? ",map_key,map_value" : "");
  }

  /// What follows the time.
  std::string rest_of_row(const channel& of, const row_note& note = {}) const {
    std::string row = ',' + csv_field(of.label);
    if (well) row += ',' + csv_field(of.well);
    if (position) row += of.position ? fmt::format(",{},{}", of.position->x_um, of.position->y_um) : ",,";
    if (quality) row += ',' + csv_field(of.quality);
    if (not_spike) row += ',' + note.kind;
    if (invalid) row += ',' + note.invalid_until;
    if (plate_map) row += ',' + csv_field(note.fact.name) + ',' + csv_field(note.fact.value);
    return row + '\n';
  }
};

}  // namespace

void write_csv(const recording& spikes, output_file& out) {
  const auto channels = spikes.channels();
  const std::vector<std::size_t> counts = spikes.spike_counts();
  std::set<std::string> bare_wells(spikes.wells().begin(), spikes.wells().end());
  for (const channel& each : channels) bare_wells.erase(each.well);
  const auto& [plate_map, invalid_times] = spikes.notes();
  const csv_columns columns{
      .well = !spikes.wells().empty() ||
              std::ranges::any_of(plate_map, [](const well_attribute& each) { return !each.well.empty(); }),
      .position = std::ranges::any_of(channels, [](const channel& each) { return each.position.has_value(); }),
      .quality = std::ranges::any_of(channels, [](const channel& each) { return !each.quality.empty(); }),
      .not_spike = !bare_wells.empty() || !spikes.triggers().empty() || std::ranges::count(counts, 0) > 0 ||
                   !invalid_times.empty() || !plate_map.empty(),
      .invalid = !invalid_times.empty(),
      .plate_map = !plate_map.empty()};
  out.write(columns.header());

  // A channel's position and quality stand on its first row only.
  std::vector<std::string> later_rows(channels.size());
  for (std::size_t i = 0; i < spikes.size(); ++i) {
    const channel_id id = spikes.channel_ids()[i];
    out.write(format_time(spikes.times()[i], second));
    if (later_rows[id].empty()) {
      out.write(columns.rest_of_row(channels[id]));
      later_rows[id] = columns.rest_of_row({channels[id].label, channels[id].well});
    } else {
      out.write(later_rows[id]);
    }
  }
  for (channel_id id = 0; id < channels.size(); ++id) {
    if (counts[id] == 0) out.write(columns.rest_of_row(channels[id], {"channel"}));
  }
  for (const std::string& well : bare_wells) out.write(columns.rest_of_row({.well = well}, {"well"}));
  for (const tick time : spikes.triggers()) out.write(format_time(time, second) + columns.rest_of_row({}, {"trigger"}));
  for (const auto [from, to] : invalid_times)
    out.write(format_time(from, second) + columns.rest_of_row({}, {"invalid", format_time(to, second)}));
  for (const well_attribute& fact : plate_map)
    out.write(columns.rest_of_row({.well = fact.well}, {.kind = "plate_map", .fact = fact}));
}

}  // namespace spikemine::datasets
