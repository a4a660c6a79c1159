#include "analysis/prepare.hpp"

#include <algorithm>

#include "analysis/grid.hpp"
#include "analysis/lags/lag_test.hpp"
#include "core/intervals.hpp"
#include "core/random.hpp"
#include "core/recording_part.hpp"

namespace spikemine::analysis {
namespace {

constexpr std::int64_t most_shifted_bins = 50;

/// The recording's copy, its trains before and after thinning, and what a step adds.
constexpr std::uint64_t bytes_per_spike = 64;

/// A recording with the same channels, and the spikes for which `keeps(index)`, which is asked in order.
recording filtered(const recording& spikes, auto keeps) {
  std::vector<tick> times;
  std::vector<channel_id> ids;
  times.reserve(spikes.size());
  ids.reserve(spikes.size());
  for (std::size_t i = 0; i < spikes.size(); ++i) {
    if (keeps(i)) {
      times.push_back(spikes.times()[i]);
      ids.push_back(spikes.channel_ids()[i]);
    }
  }
  const auto copy = [](auto items) { return std::vector(items.begin(), items.end()); };
  return {copy(spikes.channels()), std::move(times),        std::move(ids),
          copy(spikes.wells()),    copy(spikes.triggers()), spikes.notes()};
}

std::uint64_t seed_for(std::uint64_t seed, std::string_view name) {
  for (const unsigned char letter : name) seed = mix(seed) ^ letter;
  return mix(seed);
}

/// In order, and none touching another.
std::vector<time_interval> excluded_times(const recording& spikes, const analysis_options& options) {
  std::vector<time_interval> given = options.exclude_times;
  given.insert(given.end(), spikes.notes().invalid_times.begin(), spikes.notes().invalid_times.end());
  const auto add_response = [&](tick trigger) { given.push_back({trigger, trigger + options.exclude_after_triggers}); };
  std::ranges::for_each(spikes.triggers(), add_response);
  if (const auto trigger = recording_part::earlier_trigger(spikes)) add_response(*trigger);
  return merged(std::move(given));
}

/// The distinct spikes outside the `excluded_times`.
recording spikes_outside(const recording& spikes, std::span<const time_interval> excluded) {
  const auto times = spikes.times();
  const auto ids = spikes.channel_ids();
  return filtered(spikes, [&](std::size_t i) {
    while (!excluded.empty() && excluded.front().to <= times[i]) excluded = excluded.subspan(1);
    if (!excluded.empty() && excluded.front().from <= times[i]) return false;
    return i == 0 || times[i] != times[i - 1] || ids[i] != ids[i - 1];
  });
}

/// At most `count` spikes of each well, drawn without favour. A well's draw does not depend on the other wells.
recording thinned(const recording& spikes, std::uint64_t count, std::uint64_t seed) {
  struct draw {
    random_source random;
    std::uint64_t wanted = 0;
    std::uint64_t left = 0;
  };
  std::vector<draw> draws;
  std::vector<std::size_t> draw_of(spikes.channels().size());
  const std::vector<std::size_t> counts = spikes.spike_counts();
  for (const std::vector<channel_id>& group : channels_by_well(spikes)) {
    if (group.empty()) continue;
    draws.push_back({random_source(seed_for(seed, spikes.channels()[group[0]].well)), count});
    for (const channel_id id : group) {
      draw_of[id] = draws.size() - 1;
      draws.back().left += counts[id];
    }
  }
  return filtered(spikes, [&](std::size_t i) {
    draw& own = draws[draw_of[spikes.channel_ids()[i]]];
    if (own.random.below(own.left--) >= own.wanted) return false;
    --own.wanted;
    return true;
  });
}

}  // namespace

prepared_recording prepare(const recording& spikes, const analysis_options& options, job& host) {
  check_fits(spikes.size() * bytes_per_spike, "the analysis", host);
  const std::vector<time_interval> excluded = excluded_times(spikes, options);
  const auto observed = std::make_shared<const observed_time>(
      observed_time{spikes.extent(), excluded, total_length(without(spikes.extent(), excluded))});
  const tick plate_grid = grid_of(spikes.times());

  prepared_recording prepared{spikes_outside(spikes, excluded)};
  const std::vector<std::vector<channel_id>> groups = channels_by_well(prepared.spikes);
  const auto all_spikes = cut_trains(prepared.spikes, groups, host);
  if (options.match_spikes) prepared.spikes = thinned(prepared.spikes, *options.match_spikes, options.seed);
  const auto kept_spikes = options.match_spikes ? cut_trains(prepared.spikes, groups, host) : all_spikes;

  for (std::size_t i = 0; i < groups.size(); ++i) {
    well culture{.name = i < spikes.wells().size() ? spikes.wells()[i] : "",
                 .observed = observed,
                 .grid = groups.size() > 1 ? grid_of(all_spikes[i]->stream().times, plate_grid) : plate_grid,
                 .all_spikes = all_spikes[i],
                 .spikes = kept_spikes[i]};
    for (const channel_id id : groups[i]) culture.channels.emplace(id, spikes.channels()[id]);
    prepared.wells.push_back(std::move(culture));
  }
  return prepared;
}

well shifted(const well& culture, tick bin_width, std::uint64_t seed, job& host) {
  const std::vector<channel_id>& origins = culture.spikes->stream().origins;
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (const channel_id origin : origins) {
    const channel& own = culture.channels.at(origin);
    const std::uint64_t channel_seed = seed_for(seed_for(seed, own.well), own.label);
    for (const tick time : culture.spikes->of(origin)) {
      random_source random(channel_seed + (time + max_time) / clump_length);
      const tick shift = random.between(-most_shifted_bins, most_shifted_bins) * bin_width;
      times.push_back(std::clamp(time + shift, -max_time, max_time));
    }
    ids.resize(times.size(), channels.size());
    channels.push_back({own.label});
  }
  const recording moved(std::move(channels), std::move(times), std::move(ids));
  event_stream stream = std::move(stream_cutter(moved, host).cut(channels_by_well(moved), {})[0]);
  stream.origins = origins;
  well control = culture;
  control.all_spikes = control.spikes = std::make_shared<const spike_trains>(std::move(stream));
  return control;
}

}  // namespace spikemine::analysis
