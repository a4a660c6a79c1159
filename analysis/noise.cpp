#include "analysis/noise.hpp"

#include <algorithm>

#include "analysis/statistics.hpp"
#include "core/arithmetic.hpp"
#include "core/intervals.hpp"

namespace spikemine::analysis {
namespace {

constexpr tick instant = millisecond;
/// An instant is set against the time just before or after it.
constexpr tick flank = 10 * millisecond;
constexpr tick near_flank = 3 * millisecond;
constexpr double least_surprise = 1e-6;

struct crowded_moment {
  /// From its first spike to just after its last.
  time_interval times;
  /// The most sources in an instant.
  std::size_t sources = 0;
};

/// The instants with spikes of at least `least` sources; those that overlap are one. `source_of` takes a spike's place.
std::vector<crowded_moment> crowded_moments(train times, auto source_of, std::size_t source_count, std::size_t least) {
  std::vector<crowded_moment> found;
  std::vector<std::uint32_t> counts(source_count);
  std::size_t sources = 0;
  for (std::size_t first = 0, last = 0; last < times.size(); ++last) {
    sources += counts[source_of(last)]++ == 0 ? 1 : 0;
    for (; times[last] - times[first] >= instant; ++first) sources -= --counts[source_of(first)] == 0 ? 1 : 0;
    if (sources < least) continue;
    if (found.empty() || found.back().times.to <= times[first]) found.push_back({{times[first]}});
    found.back().times.to = times[last] + 1;
    found.back().sources = std::max(found.back().sources, sources);
  }
  return found;
}

/// Joins those that are less than `pause` apart.
std::vector<crowded_moment> joined(std::span<const crowded_moment> moments, tick pause) {
  std::vector<crowded_moment> found;
  for (const crowded_moment& each : moments) {
    if (found.empty() || each.times.from - found.back().times.to >= pause) found.push_back(each);
    found.back() = {{found.back().times.from, each.times.to}, std::max(found.back().sources, each.sources)};
  }
  return found;
}

bool stands_out(const crowded_moment& moment, std::size_t spikes, tick length) {
  const double expected = static_cast<double>(spikes + 1) * instant / static_cast<double>(length);
  return poisson_tail(static_cast<double>(moment.sources), expected) < least_surprise;
}

/// So many of these wells fire in some instant, by chance, in under 1% of recordings.
std::size_t beyond_chance(std::span<const std::size_t> spikes_of_wells, train times) {
  const double instants = static_cast<double>(times.back() - times.front()) / instant + 1;
  double expected = 0;
  for (const std::size_t spikes : spikes_of_wells) expected += 1 - std::exp(-static_cast<double>(spikes) / instants);
  std::size_t wells = 1;
  while (poisson_tail(static_cast<double>(wells), expected) * instants * static_cast<double>(wells) > 0.01) ++wells;
  return wells;
}

}  // namespace

std::vector<time_interval> noise_across_wells(const recording& spikes, std::span<const std::vector<channel_id>> wells) {
  constexpr std::size_t fewest_wells = 4;
  // A pulse of noise rings on, and comes again soon.
  constexpr tick longest_pause = 100 * millisecond;
  if (wells.size() < fewest_wells || spikes.size() == 0) return {};
  const std::vector<std::size_t> counts = spikes.spike_counts();
  std::vector<std::uint32_t> well_of(counts.size());
  std::vector<std::size_t> well_counts(wells.size());
  for (std::uint32_t well = 0; well < wells.size(); ++well) {
    for (const channel_id id : wells[well]) {
      well_of[id] = well;
      well_counts[well] += counts[id];
    }
  }
  std::erase(well_counts, 0);
  const train times = spikes.times();
  const std::size_t least =
      std::max({fewest_wells, divide_up(well_counts.size(), 3U), beyond_chance(well_counts, times)});
  const auto moments =
      crowded_moments(times, [&](std::size_t i) { return well_of[spikes.channel_ids()[i]]; }, wells.size(), least);

  std::vector<time_interval> noise;
  for (std::size_t first = 0, next = 0; first < moments.size(); first = next) {
    // Wells that a stimulus makes burst together take longer to rise than noise does.
    bool is_sharp = false;
    for (; next == first ||
           (next < moments.size() && moments[next].times.from - moments[next - 1].times.to < longest_pause);
         ++next) {
      const tick from = moments[next].times.from;
      is_sharp = is_sharp || stands_out(moments[next], within(times, {from - flank, from}).size(), flank);
    }
    if (is_sharp) noise.push_back({moments[first].times.from - flank, moments[next - 1].times.to - 1 + flank});
  }
  return noise;
}

std::vector<time_interval> noise_within_well(const spike_trains& spikes) {
  const train times = spikes.stream().times;
  const std::size_t electrodes = spikes.trains().size();
  const std::size_t least =
      std::max<std::size_t>(5, std::min(electrodes / 2, std::max<std::size_t>(16, electrodes / 4)));
  std::vector<time_interval> noise;
  // A glitch may ring.
  constexpr tick longest_glitch = 12 * millisecond;
  const auto crowded =
      crowded_moments(times, [&](std::size_t i) { return spikes.stream().channels[i]; }, electrodes, least);
  for (const crowded_moment& each : joined(crowded, near_flank)) {
    const auto before = [&](tick length) { return within(times, {each.times.from - length, each.times.from}).size(); };
    const auto after = [&](tick length) { return within(times, {each.times.to, each.times.to + length}).size(); };
    const bool starts_burst = after(3 * flank) > 2 * before(3 * flank) + each.sources / 2;
    const auto stands_above = [&](tick length) {
      return stands_out(each, std::max(before(length), after(length)), length);
    };
    // The peak of a very short burst stands above the wider flanks too, but not above its own shoulders.
    const bool has_shoulders =
        2 * std::max(before(near_flank), after(near_flank)) > each.sources && !stands_above(near_flank);
    // One that rings is as long as a short burst, and differs only by the silence around it.
    const tick length = each.times.to - each.times.from;
    const bool is_brief =
        length < near_flank || (length < longest_glitch && 2 * (before(flank) + after(flank)) < each.sources);
    if (!starts_burst && is_brief && stands_above(flank) && !has_shoulders)
      noise.push_back({each.times.from - instant, each.times.to - 1 + instant});
  }
  noise = merged(std::move(noise));
  // Channels that only ever fire together are copies of one another, which the list of artefacts shows better.
  std::size_t lost = 0;
  for (const time_interval& each : noise) lost += within(times, each).size();
  return static_cast<double>(lost) < 0.98 * static_cast<double>(times.size()) ? noise : std::vector<time_interval>();
}

}  // namespace spikemine::analysis
