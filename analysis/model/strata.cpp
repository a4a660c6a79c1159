#include "analysis/model/strata.hpp"

#include <cmath>
#include <numeric>

#include "analysis/statistics.hpp"
#include "core/intervals.hpp"

namespace spikemine::analysis::model {
namespace {

/// The rate is the number of spikes within this long either way.
constexpr tick rate_reach = 45 * millisecond;
/// A burst reaches this far beyond its spikes that have a high rate.
constexpr tick burst_margin = 25 * millisecond;
/// A stratum is worth having with this many spikes a channel, and bursts with this share of all close pairs of spikes.
constexpr std::size_t fewest_per_channel = 20;
constexpr double least_share_of_pairs = 0.25;

/// Over evenly spaced moments of the observed time.
double median_rate(const model_spikes& spikes) {
  constexpr tick moments = 2048;
  const tick step = std::max<tick>(total_length(spikes.observed) / moments, 1);
  std::vector<double> rates;
  tick ahead = 0;
  for (const auto [from, to] : spikes.observed) {
    for (; ahead < to - from; ahead += step)
      rates.push_back(within(spikes.pooled, {from + ahead - rate_reach, from + ahead + rate_reach}).size());
    ahead -= to - from;
  }
  return rates.empty() ? 0 : quantile(std::move(rates), 0.5);
}

/// None if they are not worth a stratum.
std::vector<time_interval> bursting_times(const model_spikes& spikes) {
  const double usual = median_rate(spikes);
  const double high = std::max(2 * usual, usual + 4 * std::sqrt(usual) + 4);
  const train all = spikes.pooled;
  std::vector<time_interval> bursts;
  double pairs = 0;
  double pairs_in_bursts = 0;
  for (std::size_t first = 0, end = 0; const tick time : all) {
    while (all[first] < time - rate_reach) ++first;
    while (end < all.size() && all[end] < time + rate_reach) ++end;
    const auto rate = static_cast<double>(end - first);
    pairs += rate - 1;
    if (rate <= high) continue;
    pairs_in_bursts += rate - 1;
    if (bursts.empty() || bursts.back().to < time - burst_margin) bursts.push_back({time - burst_margin, 0});
    bursts.back().to = time + burst_margin;
  }
  std::size_t in_bursts = 0;
  for (const time_interval& each : bursts) in_bursts += within(all, each).size();
  const bool is_worth_it = pairs_in_bursts >= least_share_of_pairs * pairs &&
                           std::min(in_bursts, all.size() - in_bursts) >= fewest_per_channel * spikes.trains.size();
  return is_worth_it ? bursts : std::vector<time_interval>();
}

/// Calls `visit(time, stratum)`, with stratum 1 for the bursts.
void for_each_spike(train times, std::span<const time_interval> bursts, auto visit) {
  auto next = bursts.begin();
  for (const tick time : times) {
    if (next != bursts.end() && next->to <= time)
      next = std::ranges::upper_bound(next, bursts.end(), time, {}, &time_interval::to);
    visit(time, next != bursts.end() && next->from <= time ? 1 : 0);
  }
}

}  // namespace

std::vector<stratum_spikes> split_into_strata(const model_spikes& spikes, job& host) {
  const std::vector<time_interval> bursts = bursting_times(spikes);
  const std::size_t channels = spikes.trains.size();
  std::vector<stratum_spikes> strata(bursts.empty() ? 1 : 2, {.starts = std::vector<std::uint32_t>(channels + 1)});
  host.threads().for_each(channels, [&](std::size_t channel, unsigned) {
    std::array<std::uint32_t, 2> counts{};
    for_each_spike(spikes.trains[channel], bursts, [&](tick, int stratum) { ++counts[stratum]; });
    for (std::size_t i = 0; i < strata.size(); ++i) strata[i].starts[channel + 1] = counts[i];
  });
  for (stratum_spikes& each : strata) {
    std::partial_sum(each.starts.begin(), each.starts.end(), each.starts.begin());
    each.times.resize(each.starts.back());
  }
  host.threads().for_each(channels, [&](std::size_t channel, unsigned) {
    std::array next{strata.front().starts[channel], strata.back().starts[channel]};
    for_each_spike(spikes.trains[channel], bursts,
                   [&](tick time, int stratum) { strata[stratum].times[next[stratum]++] = time; });
  });
  return strata;
}

}  // namespace spikemine::analysis::model
