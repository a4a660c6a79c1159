#include "analysis/report/report.hpp"

#include <algorithm>
#include <ranges>

#include <spikemine/version.hpp>

#include "analysis/prepare.hpp"
#include "analysis/report/excerpt.hpp"
#include "analysis/report/packed_numbers.hpp"
#include "analysis/report/page.hpp"
#include "core/time_text.hpp"
#include "mining/lags/peak_finder.hpp"
#include "mining/occurrences.hpp"

namespace spikemine::analysis {
namespace {

std::string in_ms(tick time) { return format_time(time, millisecond); }
std::string in_s(tick time) { return format_time(time, second); }
auto indices(std::size_t count) { return std::views::iota(std::size_t{0}, count); }

/// One well's data. It lists the active channels, and findings refer to them by their place in that list.
class well_writer {
 public:
  well_writer(const analysis_result& result, std::size_t number, const event_stream& stream, const excerpt& part,
              job& host)
      : result_(result), number_(number), found_(result.wells[number]), stream_(stream), part_(part), host_(host) {
    rows_.reserve(stream.size());
    for (const spike_index spike : stream.spike_of_row) rows_.push_back(stream.times[spike]);
  }

  std::string write() const {
    const auto links_of = [&](link_kind kind) {
      return std::ranges::count(found_.links, kind, &functional_link::kind);
    };
    const auto control = [](const control_yield& each) {
      return json::object({{"sequences", json::number(each.sequences)}, {"links", json::number(each.links)}});
    };
    return json::object({{"name", json::text(found_.well)},
                         {"spikes", json::number(found_.spikes)},
                         {"bin_ms", in_ms(found_.bin_width)},
                         {"sequence_count", json::number(found_.sequences.size())},
                         {"excitatory_count", json::number(links_of(link_kind::excitatory))},
                         {"inhibitory_count", json::number(links_of(link_kind::inhibitory))},
                         {"artefact_count", json::number(found_.artefacts.size())},
                         {"controls", json::list(found_.controls, control)},
                         {"channels", first_of(stream_.origins, stream_.origins.size())},
                         {"sequences", first_of(found_.sequences, part_.sequences[number_])},
                         {"links", first_of(found_.links, part_.links[number_])},
                         {"artefacts", first_of(found_.artefacts, part_.artefacts[number_])}});
  }

 private:
  std::string first_of(const auto& items, std::size_t count) const {
    std::vector<std::string> written(count);
    host_.threads().for_each(count, [&](std::size_t i, unsigned) { written[i] = write(items[i]); });
    return json::list(written, std::identity());
  }

  std::string place_of(channel_id id) const { return json::number(channel_in(stream_, id)); }

  train train_of(channel_id id) const {
    const std::uint32_t place = channel_in(stream_, id);
    return train(rows_).subspan(stream_.first_row[place], stream_.spikes_on(place));
  }

  std::string write(channel_id id) const {
    const channel& each = result_.spikes.channels()[id];
    const train own = train_of(id);
    packed_times times(part_.from);
    for (const tick time : own.first(own.size() - later_than(own, part_.to).size())) times.add(time);
    const auto& at = each.position;
    return json::object({{"label", json::text(each.label)},
                         {"position_um", at ? json::list(std::array{at->x_um, at->y_um}, json::number) : "null"},
                         {"spikes", json::number(own.size())},
                         {"times", times.json()}});
  }

  std::string write(const significant_sequence& sequence) const {
    packed_times occurrences(part_.from);
    for_each_occurrence(sequence.pattern, stream_, [&](std::span<const tick> times) {
      if (times.back() > part_.to) return;
      for (const tick time : times) occurrences.add(time);
    });
    return json::object({{"channels", json::list(sequence.pattern.channels, [&](auto id) { return place_of(id); })},
                         {"delays_ms", json::list(sequence.delays_ms, json::number)},
                         {"count", json::number(sequence.count)},
                         {"effect", json::number(sequence.effect)},
                         {"log10_p", json::number(sequence.log10_p)},
                         {"occurrences", occurrences.json()}});
  }

  packed_numbers correlogram(const functional_link& link, const correlogram_bins& bins) const {
    std::vector<std::uint64_t> counts(bins.count);
    const lag_bins places(bins.delays.low + widest_flank * found_.bin_width, found_.bin_width, 0);
    train targets = train_of(link.target);
    for (const tick source : train_of(link.source)) {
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

  std::string write(const functional_link& link) const {
    const correlogram_bins bins(link, found_.bin_width);
    return json::object({{"source", place_of(link.source)},
                         {"target", place_of(link.target)},
                         {"kind", json::text(link.kind == link_kind::excitatory ? "excitatory" : "inhibitory")},
                         {"window_ms", json::list(std::array{link.window.low, link.window.high}, in_ms)},
                         {"delay_ms", json::number(link.delay_ms)},
                         {"observed", json::number(link.observed)},
                         {"expected", json::number(link.expected)},
                         {"effect", json::number(link.effect)},
                         {"log10_p", json::number(link.log10_p)},
                         {"flank_bins", json::number(flank_of((link.window.high - link.window.low) / found_.bin_width,
                                                              link.kind == link_kind::excitatory ? extreme::sharp_peak
                                                                                                 : extreme::trough))},
                         {"bins_before", json::number(bins.before)},
                         {"bins", correlogram(link, bins).json()}});
  }

  std::string write(const suspected_artefact& pair) const {
    return json::object({{"first", place_of(pair.first)},
                         {"second", place_of(pair.second)},
                         {"kind", json::text(pair.kind == artefact_kind::duplicate ? "duplicate" : "crosstalk")},
                         {"coincidences", json::number(pair.coincidences)},
                         {"share", json::number(pair.share)}});
  }

  const analysis_result& result_;
  std::size_t number_;
  const well_findings& found_;
  const event_stream& stream_;
  const excerpt& part_;
  job& host_;
  /// The time of each of the stream's rows.
  std::vector<tick> rows_;
};

std::string write_options(const analysis_options& options, const recording& spikes) {
  return json::object({{"min_delay_ms", in_ms(options.min_delay)},
                       {"max_delay_ms", in_ms(options.max_delay)},
                       {"alpha", json::number(options.alpha)},
                       {"min_effect", json::number(options.min_effect)},
                       {"beam", json::number(options.beam)},
                       {"excluded_intervals", json::number(options.exclude_times.size())},
                       {"after_triggers_ms", in_ms(spikes.triggers().empty() ? 0 : options.exclude_after_triggers)},
                       {"controls", json::number(options.controls)},
                       {"match_spikes", options.match_spikes ? json::number(*options.match_spikes) : "null"},
                       {"seed", json::text(std::to_string(options.seed))}});
}

std::string write_raster(const recording& spikes, const analysis_options& options, const excerpt& part) {
  packed_times excluded(part.from);
  for (const auto [from, to] : excluded_times(spikes, options)) {
    if (to <= part.from || from >= part.to) continue;
    excluded.add(std::max(from, part.from));
    excluded.add(std::min(to, part.to));
  }
  return json::object({{"from_s", in_s(part.from)},
                       {"to_s", in_s(part.to)},
                       {"step_s", in_s(packed_times::step)},
                       {"last_spike_s", in_s(spikes.extent().to)},
                       {"excluded", excluded.json()}});
}

}  // namespace

std::string report_html(const analysis_result& result, const analysis_options& options, const report_source& source,
                        job& host) {
  host.progress("drawing up the report");
  const excerpt part = excerpt_of(result);
  const std::vector<event_stream> streams =
      stream_cutter(result.spikes, host).cut(active_channels_by_well(result.spikes), {});
  const auto well = [&](std::size_t i) { return well_writer(result, i, streams.at(i), part, host).write(); };
  return assemble_page("report.html", json::object({{"version", json::text(version())},
                                                    {"name", json::text(source.recording_name)},
                                                    {"command", json::verbatim(source.command)},
                                                    {"duration_s", in_s(result.duration)},
                                                    {"options", write_options(options, result.spikes)},
                                                    {"warnings", json::list(result.warnings, json::text)},
                                                    {"raster", write_raster(result.spikes, options, part)},
                                                    {"wells", json::list(indices(result.wells.size()), well)}}));
}

}  // namespace spikemine::analysis
