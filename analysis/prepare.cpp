#include "analysis/prepare.hpp"

#include <algorithm>

#include "analysis/lag_test.hpp"
#include "core/intervals.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace spikemine::analysis {
namespace {

constexpr std::int64_t most_shifted_bins = 50;

/// A recording with the same channels, whose spikes are those that `move(index)` gives a time.
recording remade(const recording& spikes, auto move) {
  std::vector<tick> times;
  std::vector<channel_id> ids;
  times.reserve(spikes.size());
  ids.reserve(spikes.size());
  for (std::size_t i = 0; i < spikes.size(); ++i) {
    if (const std::optional<tick> time = move(i)) {
      times.push_back(*time);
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

std::size_t well_number(const recording& spikes, const channel& of) {
  return std::ranges::lower_bound(spikes.wells(), of.well, natural_less) - spikes.wells().begin();
}

}  // namespace

std::vector<time_interval> excluded_times(const recording& spikes, const analysis_options& options) {
  std::vector<time_interval> given = options.exclude_times;
  for (const tick trigger : spikes.triggers()) given.push_back({trigger, trigger + options.exclude_after_triggers});
  return merged(std::move(given));
}

recording spikes_outside(const recording& spikes, std::span<const time_interval> excluded) {
  const auto times = spikes.times();
  const auto ids = spikes.channel_ids();
  return remade(spikes, [&](std::size_t i) -> std::optional<tick> {
    while (!excluded.empty() && excluded.front().to <= times[i]) excluded = excluded.subspan(1);
    if (!excluded.empty() && excluded.front().from <= times[i]) return std::nullopt;
    if (i > 0 && times[i] == times[i - 1] && ids[i] == ids[i - 1]) return std::nullopt;
    return times[i];
  });
}

recording thinned(const recording& spikes, std::uint64_t count, std::uint64_t seed) {
  struct draw {
    random_source random;
    std::uint64_t wanted = 0;
    std::uint64_t left = 0;
  };
  std::vector<draw> draws;
  std::vector<std::size_t> draw_of(spikes.channels().size());
  const std::vector<std::size_t> counts = spikes.spike_counts();
  for (const std::vector<channel_id>& group : active_channels_by_well(spikes)) {
    if (group.empty()) continue;
    draws.push_back({random_source(seed_for(seed, spikes.channels()[group[0]].well)), count});
    for (const channel_id id : group) {
      draw_of[id] = draws.size() - 1;
      draws.back().left += counts[id];
    }
  }
  return remade(spikes, [&](std::size_t i) -> std::optional<tick> {
    draw& well = draws[draw_of[spikes.channel_ids()[i]]];
    if (well.random.below(well.left--) >= well.wanted) return std::nullopt;
    --well.wanted;
    return spikes.times()[i];
  });
}

recording shifted(const recording& spikes, tick bin_width, std::uint64_t seed) {
  std::vector<std::uint64_t> seeds;
  for (const channel& each : spikes.channels()) seeds.push_back(seed_for(seed_for(seed, each.well), each.label));
  return remade(spikes, [&](std::size_t i) -> std::optional<tick> {
    const tick time = spikes.times()[i];
    random_source random(seeds[spikes.channel_ids()[i]] + (time + max_time) / clump_length);
    return std::clamp(time + random.between(-most_shifted_bins, most_shifted_bins) * bin_width, -max_time, max_time);
  });
}

std::vector<std::vector<channel_id>> active_channels_by_well(const recording& spikes) {
  std::vector<std::vector<channel_id>> groups(spikes.wells().size() + 1);
  const std::vector<std::size_t> counts = spikes.spike_counts();
  for (channel_id id = 0; id < counts.size(); ++id) {
    const channel& each = spikes.channels()[id];
    if (counts[id] > 0) groups[each.well.empty() ? spikes.wells().size() : well_number(spikes, each)].push_back(id);
  }
  if (groups.size() > 1 && groups.back().empty()) groups.pop_back();
  return groups;
}

}  // namespace spikemine::analysis
