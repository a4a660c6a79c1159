#include "results/report_well.hpp"

#include <algorithm>

#include "analysis/lags/lag_bins.hpp"
#include "analysis/tables.hpp"
#include "analysis/well.hpp"
#include "analysis/wiring.hpp"
#include "core/intervals.hpp"
#include "core/text.hpp"
#include "mining/occurrences.hpp"
#include "results/packed_numbers.hpp"
#include "results/page.hpp"
#include "results/report_activity.hpp"

namespace spikemine::results {
namespace {

using analysis::later_than;
using analysis::train;

double in_ms(tick time) { return static_cast<double>(time) / millisecond; }

class well_writer {
 public:
  well_writer(const analysis_result& result, const well_findings& found, const excerpt& part, job& host)
      : result_(result), found_(found), spikes_(*found.input->spikes), part_(part), host_(host) {}

  /// The cells of every table that has a row for each well.
  void write_values(json_writer& json) const {
    json.key("values").begin_object();
    for (const analysis::declared_table& each : analysis::declared_tables()) {
      if (!each.is_per_well || !each.is_made(result_.options)) continue;
      write_cells(json, std::span(each.columns).subspan(1),
                  std::span<const table::cell>(each.rows_of(result_, found_, {}).at(0)).subspan(1));
    }
    json.end();
  }

  void write_channels(json_writer& json) const {
    const std::vector<channel_id>& origins = spikes_.stream().origins;
    write_objects(json.key("channels"), origins.size(),
                  [&](json_writer& own, std::size_t i) { write_channel(own, origins[i]); });
  }

  /// `count` rows of the table `name`, which is made of `findings`; those without a doubt first.
  void write_rows(json_writer& json, std::string_view name, const auto& findings, std::size_t count) const {
    const analysis::declared_table& declared = analysis::declared_table_named(name);
    const std::vector<std::size_t> order = analysis::trusted_first(findings);
    write_objects(json.key(name), count, [&](json_writer& own, std::size_t i) {
      write_cells(own, declared.columns, declared.rows_of(result_, found_, {order[i], 1}).at(0));
      if constexpr (requires { write_figure(own, findings[i]); }) write_figure(own, findings[order[i]]);
    });
  }

 private:
  void write_objects(json_writer& json, std::size_t count,
                     const std::function<void(json_writer&, std::size_t)>& write_members) const {
    std::vector<std::string> objects(count);
    host_.threads().for_each(count, [&](std::size_t i, unsigned) {
      objects[i] = json_text([&](json_writer& own) {
        write_members(own.begin_object(), i);
        own.end();
      });
    });
    json.begin_list();
    for (const std::string& each : objects) json.raw(each);
    json.end();
  }

  std::uint32_t place_of(channel_id id) const { return channel_in(spikes_.stream(), id); }

  void write_channel(json_writer& json, channel_id id) const {
    const channel& each = found_.input->channels.at(id);
    const train own = spikes_.of(id);
    packed_times times(part_.from);
    for (const tick time : own.first(own.size() - later_than(own, part_.to).size())) times.add(time);
    json.member("label", printable(each.label)).member("spikes", own.size()).member("times", times.text());
    const auto& at = each.position;
    json.member("position_um", at ? std::optional(std::vector{at->x_um, at->y_um}) : std::nullopt);
  }

  void write_figure(json_writer& json, const significant_sequence& sequence) const {
    packed_times occurrences(part_.from);
    for_each_occurrence(sequence.pattern, spikes_.stream(), [&](std::span<const tick> times) {
      if (times.back() > part_.to) return;
      for (const tick time : times) occurrences.add(time);
    });
    json.member("occurrences", occurrences.text()).key("channels").begin_list();
    for (const channel_id id : sequence.pattern.channels) json.value(place_of(id));
    json.end();
  }

  void write_figure(json_writer& json, const functional_link& link) const {
    const correlogram_bins bins(link, found_.bin_width);
    const auto kind = link.kind == link_kind::excitatory ? analysis::extreme::sharp_peak : analysis::extreme::trough;
    json.member("from", place_of(link.source)).member("to", place_of(link.target));
    json.member("window_ms", std::vector{in_ms(link.window.low), in_ms(link.window.high)});
    // The model's background is not level, so what it expects is drawn over the window alone.
    json.member("flank_bins",
                link.posterior ? 0 : flank_of((link.window.high - link.window.low) / found_.bin_width, kind));
    json.member("bins_before", bins.before).member("bins", correlogram(link, bins).text());
  }

  packed_numbers correlogram(const functional_link& link, const correlogram_bins& bins) const {
    std::vector<std::uint64_t> counts(bins.count);
    const analysis::lag_bins places(bins.delays.low + analysis::widest_flank * found_.bin_width, found_.bin_width, 0);
    train targets = spikes_.of(link.target);
    for (const tick source : spikes_.of(link.source)) {
      targets = later_than(targets, source + bins.delays.low);
      for (const tick target : targets) {
        if (target - source > bins.delays.high) break;
        ++counts[places.place_of(target - source)];
      }
    }
    packed_numbers packed;
    for (const std::uint64_t count : counts) packed.add(count);
    return packed;
  }

  const analysis_result& result_;
  const well_findings& found_;
  const analysis::spike_trains& spikes_;
  const excerpt& part_;
  job& host_;
};

}  // namespace

std::string packed_exclusions(const analysis::observed_time& observed, bool are_local, const excerpt& part) {
  std::vector<time_interval> shown;
  for (const auto& [times, reason, is_local] : observed.exclusions) {
    if (is_local == are_local) shown.push_back({std::max(times.from, part.from), std::min(times.to, part.to)});
  }
  packed_times packed(part.from);
  for (const auto [from, to] : merged(std::move(shown))) {
    packed.add(from);
    packed.add(to);
  }
  return packed.text();
}

void write_well(json_writer& json, const analysis_result& result, std::size_t number, const excerpt& part, job& host) {
  const well_findings& found = result.wells[number];
  const well_writer writer(result, found, part, host);
  json.begin_object().member("name", printable(found.well)).member("bin_ms", in_ms(found.bin_width));
  json.member("excitatory_count", std::ranges::count_if(found.links, [](const functional_link& link) {
                return link.kind == link_kind::excitatory && link.doubt == doubt_reason::none;
              }));
  json.member("link_rows", found.links.size()).member("sequence_rows", found.sequences.size());
  json.member("artefact_count", found.artefacts.size());
  writer.write_values(json);
  writer.write_channels(json);
  json.member("noise", packed_exclusions(*found.input->observed, true, part));
  if (found.activity) write_activity(json, result, found, part);
  writer.write_rows(json, "sequences", found.sequences, part.sequences[number]);
  writer.write_rows(json, "links", found.links, part.links[number]);
  writer.write_rows(json, "artefacts", found.artefacts, part.artefacts[number]);
  writer.write_rows(json, "controls", found.controls, found.controls.size());
  json.end();
}

}  // namespace spikemine::results
