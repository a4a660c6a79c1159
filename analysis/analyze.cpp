#include "analysis/analyze.hpp"

#include <fmt/core.h>

#include "analysis/prepare.hpp"
#include "analysis/settings.hpp"
#include "analysis/well.hpp"
#include "core/arithmetic.hpp"
#include "core/intervals.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

/// One thread's time for each pair of spikes within reach of one another, over all the passes of a search.
constexpr double seconds_per_pair = 8e-9;

class recording_analysis {
 public:
  recording_analysis(const recording& spikes, const analysis_options& options, const counting_device& device, job& host)
      : options_(options),
        device_(device),
        host_(host),
        grid_(grid_of(spikes.times())),
        bins_(bins_for(options, grid_)) {
    const std::vector<time_interval> excluded = excluded_times(spikes, options);
    check_fits(spikes.size() * 64, "the analysis", host);
    result_.duration = total_length(without(spikes.extent(), excluded));
    result_.spikes = spikes_outside(spikes, excluded);
    if (options.match_spikes) result_.spikes = thinned(result_.spikes, *options.match_spikes, options.seed);
    groups_ = active_channels_by_well(result_.spikes);
    warn_of_input(spikes, excluded);
  }

  analysis_result run() && {
    std::vector<event_stream> streams = streams_of(result_.spikes);
    double pairs = 0;
    for (const event_stream& each : streams) pairs += each.size() > 0 ? each.size() * each.mean_window_spikes() : 0;
    device_.expect(pairs * seconds_per_pair * (1.0 + options_.controls) / host_.threads().size());

    std::vector<std::string> overflowed;
    for (std::size_t number = 0; number < streams.size(); ++number) {
      const std::string name = number < result_.spikes.wells().size() ? result_.spikes.wells()[number] : "";
      host_.progress(name.empty() ? "looking for links" : fmt::format("well {}: looking for links", printable(name)));
      well_findings& found = result_.wells.emplace_back(well_findings{name});
      if (!search(std::exchange(streams[number], {}), found)) overflowed.push_back(name);
    }
    for (std::size_t control = 0; control < options_.controls; ++control) run_control(control);
    warn_of_result(overflowed);
    return std::move(result_);
  }

 private:
  std::vector<event_stream> streams_of(const recording& spikes) const {
    return stream_cutter(spikes, host_).cut(groups_, std::array{gap_window{0, bins_.reach().high - bins_.reach().low}});
  }

  /// Says whether the beam was wide enough.
  bool search(const event_stream& stream, well_findings& found) const {
    found.spikes = stream.size();
    found.active_channels = stream.channel_count();
    found.bin_width = bins_.width();
    if (stream.channel_count() < 2 || bins_.searched() == 0) return true;
    const std::unique_ptr<peak_finder> finder = device_.finder_for(stream);
    const well culture(stream, bins_, options_, *finder, host_);
    sequence_search grown = find_sequences(culture);
    found.sequences = std::move(grown.sequences);
    found.links = find_links(culture);
    found.artefacts = culture.artefacts();
    return !grown.overflowed;
  }

  void run_control(std::size_t control) {
    const std::uint64_t seed = mix(options_.seed) + control;
    for (std::size_t number = 0;
         const event_stream& stream : streams_of(shifted(result_.spikes, bins_.width(), seed))) {
      host_.progress(fmt::format("control {} of {}", control + 1, options_.controls));
      well_findings found;
      search(stream, found);
      result_.wells[number++].controls.push_back({found.sequences.size(), found.links.size()});
    }
  }

  void warn(std::string message) {
    host_.warn(message);
    result_.warnings.push_back(std::move(message));
  }

  void warn_of_input(const recording& spikes, std::span<const time_interval> excluded) {
    const auto bare = std::ranges::count_if(spikes.triggers(), [&](tick trigger) {
      const auto next = std::ranges::upper_bound(excluded, trigger + options_.min_delay, {}, &time_interval::to);
      return next == excluded.end() || next->from > trigger + options_.min_delay;
    });
    if (bare > 0 && options_.exclude_after_triggers == 0) {
      warn(
          fmt::format("the recording has {}, and channels that answer one stimulus at different delays look linked; "
                      "use --exclude-after-triggers 100ms or --exclude-times FILE",
                      counted(bare, "trigger")));
    }
    if (options_.exclude_after_triggers > 0 && spikes.triggers().empty())
      warn("the recording has no triggers, so --exclude-after-triggers leaves nothing out");
    if (!options_.exclude_times.empty() && spikes.size() > 0 &&
        spikes.extent().to - spikes.extent().from == result_.duration)
      warn("no excluded interval lies within the recording; they are in seconds unless a unit is given");
    if (bins_.searched() == 0) {
      warn(
          fmt::format("the times lie on a grid of {} ms, which shows no delay that is searched; check the time unit, "
                      "or raise --max-delay",
                      format_time(grid_, millisecond)));
    }
  }

  void warn_of_result(std::span<const std::string> overflowed) {
    const auto in_wells = [](std::span<const std::string> names) {
      return names[0].empty() ? "" : fmt::format(" in {}", some_of(names));
    };
    std::vector<std::string> sparse;
    for (const well_findings& each : result_.wells) {
      if (each.spikes > 0 && each.spikes < options_.match_spikes.value_or(0)) sparse.push_back(each.well);
    }
    if (!sparse.empty()) {
      warn(
          fmt::format("there are fewer spikes than --match-spikes{}; all were analysed, so the findings cannot be "
                      "compared with those of others",
                      in_wells(sparse)));
    }
    if (!overflowed.empty()) {
      warn(
          fmt::format("more sequences are significant{} than --beam {} can extend, so longer ones may be missing; "
                      "raise --beam or --min-effect",
                      in_wells(overflowed), options_.beam));
    }
  }

  const analysis_options& options_;
  const counting_device& device_;
  job& host_;
  tick grid_;
  lag_bins bins_;
  std::vector<std::vector<channel_id>> groups_;
  analysis_result result_;
};

}  // namespace

analysis_result analyze_recording(const recording& spikes, const analysis_options& options,
                                  const counting_device& device, job& host) {
  check_options(options);
  return recording_analysis(spikes, options, device, host).run();
}

}  // namespace spikemine::analysis
