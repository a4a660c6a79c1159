#include "analysis/order/burst_starts.hpp"

#include <numeric>

#include "analysis/statistics.hpp"
#include "core/intervals.hpp"

namespace spikemine::analysis {
namespace {

tick rise_of(const surge& each, const spike_trains& spikes) {
  std::vector<bool> has_joined(spikes.trains().size());
  std::vector<tick> joinings;
  const auto channels = spikes.channels_of(each.spikes);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (!has_joined[channels[i]]) joinings.push_back(each.spikes[i]);
    has_joined[channels[i]] = true;
  }
  return std::max(each.peak, joinings[joinings.size() * 4 / 5]) - each.onset;
}

/// Those that open the network bursts. Where the rule max-gap leaves few, as in a young or a very busy well, all.
std::vector<std::uint32_t> surges_to_order(const network_bursting& network) {
  constexpr std::size_t enough = 20;
  std::vector<std::uint32_t> chosen;
  for (const burst& each : network.bursts) {
    if (each.surge && (chosen.empty() || chosen.back() != *each.surge)) chosen.push_back(*each.surge);
  }
  if (chosen.size() >= enough) return chosen;
  chosen.resize(network.surges.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  return chosen;
}

}  // namespace

burst_starts::burst_starts(const network_bursting& network, const well& culture)
    : spikes(*culture.all_spikes), background(spikes.trains().size()) {
  const std::span<const surge> surges = network.surges;
  if (surges.empty()) return;
  const std::vector<std::uint32_t> chosen = surges_to_order(network);
  std::vector<double> rises;
  for (const std::uint32_t i : chosen) rises.push_back(static_cast<double>(rise_of(surges[i], spikes)));
  rise = std::max(millisecond, static_cast<tick>(quantile(std::move(rises), 0.5)));

  const train pooled = spikes.stream().times;
  const std::vector<time_interval>& gaps = culture.observed->excluded;
  constexpr tick most_quiet_rises = 20;
  tick quiet_time = 0;
  for (const std::uint32_t i : chosen) {
    const tick onset = surges[i].onset;
    const time_interval part = culture.observed->part_at(surges[i].spikes.front());
    // A glitch that was left out takes the same moment from every channel, and hardly moves a rank.
    const tick observed =
        total_length(without({onset, std::min(onset + 2 * rise, culture.observed->extent.to)},
                             {std::ranges::upper_bound(gaps, onset, {}, &time_interval::to), gaps.end()}));
    if (onset < part.from || observed < 2 * rise - rise / 5) continue;
    starts.push_back({i, onset, within(pooled, {onset, onset + 2 * rise})});
    // The first half of the pause may hold the tail of the burst before.
    const tick pause = onset - std::max(part.from, i > 0 ? surges[i - 1].spikes.back() : part.from);
    const tick quiet = pause / 2 / most_quiet_rises < rise ? pause / 2 : most_quiet_rises * rise;
    for (const std::uint32_t channel : spikes.channels_of(within(pooled, {onset - quiet, onset})))
      ++background[channel];
    quiet_time += quiet;
  }
  for (double& each : background)
    each *= static_cast<double>(rise) / static_cast<double>(std::max<tick>(1, quiet_time));
}

}  // namespace spikemine::analysis
