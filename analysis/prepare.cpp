#include "analysis/prepare.hpp"

#include <algorithm>

#include "analysis/grid.hpp"
#include "analysis/lags/lag_test.hpp"
#include "analysis/noise.hpp"
#include "core/intervals.hpp"
#include "core/random.hpp"
#include "core/raw_vector.hpp"
#include "core/recording_part.hpp"

namespace spikemine::analysis {
namespace {

constexpr std::int64_t most_shifted_bins = 50;

/// The recording's copy, its trains before and after thinning, and what a step adds.
constexpr std::uint64_t bytes_per_spike = 64;

/// A recording with the same channels, and the spikes for which `keeps(index)`, which is asked in order.
recording filtered(const recording& spikes, auto keeps) {
  std::vector<tick> times = large_vector<tick>(spikes.size());
  std::vector<channel_id> ids = large_vector<channel_id>(spikes.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spikes.size(); ++i) {
    times[kept] = spikes.times()[i];
    ids[kept] = spikes.channel_ids()[i];
    kept += keeps(i) ? 1 : 0;
  }
  times.resize(kept);
  ids.resize(kept);
  const auto copy = [](auto items) { return std::vector(items.begin(), items.end()); };
  return {copy(spikes.channels()), std::move(times),        std::move(ids),
          copy(spikes.wells()),    copy(spikes.triggers()), spikes.notes()};
}

std::uint64_t seed_for(std::uint64_t seed, std::string_view name) {
  for (const unsigned char letter : name) seed = mix(seed) ^ letter;
  return mix(seed);
}

/// All but the noise.
observed_time stated_time(const recording& spikes, const analysis_options& options) {
  std::vector<exclusion> exclusions;
  const auto add = [&](std::vector<time_interval> intervals, exclusion_reason reason) {
    for (const time_interval& each : merged(std::move(intervals))) exclusions.push_back({each, reason});
  };
  add(options.exclude_times, exclusion_reason::given);
  add(spikes.notes().invalid_times, exclusion_reason::invalid);
  std::vector<time_interval> responses;
  const auto add_response = [&](tick trigger) {
    responses.push_back({trigger, trigger + options.exclude_after_triggers});
  };
  std::ranges::for_each(spikes.triggers(), add_response);
  if (const auto trigger = recording_part::earlier_trigger(spikes)) add_response(*trigger);
  add(std::move(responses), exclusion_reason::trigger);
  const time_interval extent = extent_of(spikes, options);
  if (spikes.size() > 0)
    add({{spikes.extent().from, extent.from}, {extent.to + 1, spikes.extent().to + 1}}, exclusion_reason::span);
  return {extent, std::move(exclusions)};
}

/// Noise that lies wholly in time that is left out already adds nothing.
std::shared_ptr<const observed_time> less_noise(const std::shared_ptr<const observed_time>& observed,
                                                std::vector<time_interval> noise, bool is_local) {
  std::erase_if(noise, [&](time_interval each) {
    const auto gap = std::ranges::upper_bound(observed->excluded, each.from, {}, &time_interval::to);
    return gap != observed->excluded.end() && gap->from <= each.from && gap->to >= each.to;
  });
  if (noise.empty()) return observed;
  std::vector<exclusion> exclusions = observed->exclusions;
  for (const time_interval& each : noise) exclusions.push_back({each, exclusion_reason::noise, is_local});
  return std::make_shared<const observed_time>(observed->extent, std::move(exclusions));
}

/// The distinct spikes that were observed. `observed` has an entry for each of `groups`.
recording observed_spikes(const recording& spikes, std::span<const std::vector<channel_id>> groups,
                          std::span<const std::shared_ptr<const observed_time>> observed) {
  std::vector<std::size_t> group_of(spikes.channels().size());
  std::vector<std::span<const time_interval>> gaps;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const channel_id id : groups[group]) group_of[id] = group;
    gaps.emplace_back(observed[group]->excluded);
  }
  const auto times = spikes.times();
  const auto ids = spikes.channel_ids();
  return filtered(spikes, [&](std::size_t i) {
    std::span<const time_interval>& ahead = gaps[group_of[ids[i]]];
    while (!ahead.empty() && ahead.front().to <= times[i]) ahead = ahead.subspan(1);
    if (!ahead.empty() && ahead.front().from <= times[i]) return false;
    return i == 0 || ((times[i] ^ times[i - 1]) | (ids[i] ^ ids[i - 1])) != 0;
  });
}

/// A recording's wells on their way to being prepared. Each vector has an entry for each.
struct well_parts {
  std::vector<std::vector<channel_id>> groups;
  std::vector<std::shared_ptr<const observed_time>> observed;
  std::vector<std::shared_ptr<const spike_trains>> trains;
};

/// A well that is chosen alone has the noise that its plate shows.
std::vector<time_interval> noise_of_plate(const recording& plate, const prepared_recording& prepared,
                                          const well_parts& parts) {
  if (plate.wells().empty()) return {};
  if (plate.channels().size() == prepared.spikes.channels().size())
    return noise_across_wells(prepared.spikes, parts.groups);
  const std::vector<std::vector<channel_id>> wells = channels_by_well(plate);
  return noise_across_wells(observed_spikes(plate, wells, std::vector(wells.size(), prepared.observed)), wells);
}

/// Finds the noise of the plate and of each well, and takes it out of their time and their spikes.
void leave_out_noise(const recording& plate, prepared_recording& prepared, well_parts& parts, job& host) {
  const auto stated = prepared.observed;
  prepared.observed = less_noise(stated, noise_of_plate(plate, prepared, parts), false);
  host.threads().for_each(parts.groups.size(), [&](std::size_t i, unsigned) {
    parts.observed[i] = less_noise(prepared.observed, noise_within_well(*parts.trains[i]), true);
  });
  if (std::ranges::count(parts.observed, stated) == std::ssize(parts.observed)) return;
  parts.trains.clear();
  prepared.spikes = observed_spikes(prepared.spikes, parts.groups, parts.observed);
  parts.trains = cut_trains(prepared.spikes, parts.groups, host);
}

/// Axion labels an electrode by its well, its column and its row, as in A1_23.
std::optional<std::size_t> axion_electrodes(const recording& spikes) {
  char largest = 0;
  for (const channel& each : spikes.channels()) {
    const std::string_view label = each.label;
    if (each.well.empty() || label.size() != each.well.size() + 3 || !label.starts_with(each.well + "_"))
      return std::nullopt;
    const auto [low, high] = std::ranges::minmax(label.substr(label.size() - 2));
    if (low < '1' || high > '8') return std::nullopt;
    largest = std::max(largest, high);
  }
  if (largest == 0) return std::nullopt;
  return largest <= '3' ? 8 : largest == '4' ? 16 : 64;
}

/// At most `count` spikes of each well, drawn without favour. A well's draw does not depend on the other wells.
recording thinned(const recording& spikes, std::span<const std::vector<channel_id>> groups, std::uint64_t count,
                  std::uint64_t seed) {
  struct draw {
    random_source random;
    std::uint64_t wanted = 0;
    std::uint64_t left = 0;
  };
  std::vector<draw> draws;
  std::vector<std::size_t> draw_of(spikes.channels().size());
  const std::vector<std::size_t> counts = spikes.spike_counts();
  for (const std::vector<channel_id>& group : groups) {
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

time_interval extent_of(const recording& spikes, const analysis_options& options) {
  if (!options.span) return spikes.extent();
  const time_interval chosen = recording_part::chosen_times(spikes);
  const tick from = std::max(options.span->from, chosen.from);
  return {from, std::max(from, std::min(options.span->to, chosen.to))};
}

prepared_recording prepare(const recording& spikes, const analysis_options& options, job& host) {
  check_fits(spikes.size() * bytes_per_spike, "the analysis", host);
  prepared_recording prepared{.observed = std::make_shared<const observed_time>(stated_time(spikes, options))};
  const recording* whole = recording_part::with_all_channels(spikes);
  const recording& plate = whole != nullptr ? *whole : spikes;
  well_parts parts{.groups = channels_by_well(spikes)};
  parts.observed.assign(parts.groups.size(), prepared.observed);
  tick plate_grid = 1;
  host.threads().for_each(2, [&](std::size_t task, unsigned) {
    if (task == 0) {
      plate_grid = grid_of(spikes.times());
    } else {
      prepared.spikes = observed_spikes(spikes, parts.groups, parts.observed);
    }
  });
  parts.trains = cut_trains(prepared.spikes, parts.groups, host);
  // A plate's channels of no well are a group only if one of their spikes is left.
  if (!spikes.wells().empty() && parts.groups.size() > spikes.wells().size() && parts.trains.back()->trains().empty()) {
    parts.groups.pop_back();
    parts.observed.pop_back();
    parts.trains.pop_back();
  }

  // A coarse clock puts spikes into the same instant by itself.
  if (!options.keep_noise && plate_grid <= millisecond && !coarse_digits_in(spikes.times(), millisecond))
    leave_out_noise(plate, prepared, parts, host);
  if (options.match_spikes)
    prepared.spikes = thinned(prepared.spikes, parts.groups, *options.match_spikes, options.seed);
  const auto kept_spikes = options.match_spikes ? cut_trains(prepared.spikes, parts.groups, host) : parts.trains;

  const std::optional<std::size_t> electrodes = axion_electrodes(plate);
  prepared.wells.resize(parts.groups.size());
  host.threads().for_each(parts.groups.size(), [&](std::size_t i, unsigned) {
    well culture{.name = i < spikes.wells().size() ? spikes.wells()[i] : "",
                 .axion_electrodes = electrodes,
                 .observed = parts.observed[i],
                 .grid = parts.groups.size() > 1 ? grid_of(parts.trains[i]->stream().times, plate_grid) : plate_grid,
                 .all_spikes = parts.trains[i],
                 .spikes = kept_spikes[i]};
    for (const channel_id id : parts.groups[i]) culture.channels.emplace(id, spikes.channels()[id]);
    prepared.wells[i] = std::move(culture);
  });
  if (spikes.wells().empty()) prepared.observed = parts.observed[0];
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
