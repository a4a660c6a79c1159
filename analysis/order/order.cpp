#include "analysis/order/order.hpp"

#include "analysis/order/distinct_orders.hpp"
#include "analysis/order/latencies.hpp"
#include "analysis/order/rank_sums.hpp"

namespace spikemine::analysis {
namespace {

constexpr std::size_t fewest_bursts = 10;
constexpr double order_alpha = 0.01;
constexpr std::size_t most_leaders = 3;

std::vector<double> values_of(std::span<const interval_estimate> estimates) {
  std::vector<double> values;
  for (const interval_estimate& each : estimates) values.push_back(each.value);
  return values;
}

struct group_estimates {
  std::span<const std::uint32_t> group;
  std::vector<interval_estimate> lags;
  std::vector<interval_estimate> latencies;
};

/// Electrodes that start together but go on for different times differ in latency too, though hardly in lag. A lag of 1
/// is about a whole rise.
bool is_wide(const group_estimates& estimates, tick rise, const analysis_options& options) {
  const double least_ms = static_cast<double>(options.order_min_sd) / millisecond;
  const double rise_ms = static_cast<double>(rise) / millisecond;
  std::vector<interval_estimate> lags_ms;
  for (const auto [value, low, high] : estimates.lags)
    lags_ms.push_back({value * rise_ms, low * rise_ms, high * rise_ms});
  return sd_beyond_error(estimates.latencies) >= least_ms && sd_beyond_error(lags_ms) >= 0.6 * least_ms;
}

/// The earliest of those that are surely early.
std::vector<channel_id> leaders_among(std::vector<order_place> places) {
  std::erase_if(places, [](const order_place& each) { return each.order > 1 || !(each.lag.high < 0); });
  std::ranges::stable_sort(places, {}, [](const order_place& each) { return each.lag.high; });
  places.resize(std::min(places.size(), most_leaders));
  std::ranges::stable_sort(places, {}, [](const order_place& each) { return each.lag.value; });
  std::vector<channel_id> leaders;
  for (const order_place& each : places) leaders.push_back(each.channel);
  return leaders;
}

}  // namespace

order_place burst_order::place_of(channel_id channel) const {
  const auto key = [](const order_place& each) { return std::pair(each.order, each.channel); };
  const auto found = std::ranges::lower_bound(places, key({channel}), {}, key);
  return found != places.end() && key(*found) == key({channel}) ? *found : order_place{channel};
}

burst_order find_order(const network_bursting& network, const well& culture, const analysis_options& options,
                       job& host) {
  const burst_starts bursts(network, culture);
  burst_order found{.bursts = bursts.starts.size()};
  if (found.bursts < fewest_bursts) return found;
  constexpr std::uint64_t bytes_per_entry = 24;
  check_fits(found.bursts * bursts.channel_count() * bytes_per_entry, "the order within bursts", host);
  const std::vector<burst_group> groups = distinct_orders(bursts, options.seed, host);
  const rank_sums ranks(bursts);
  std::vector<group_estimates> estimates;
  for (const burst_group& group : groups)
    estimates.push_back({group, ranks.lags(group), latencies_in(bursts, group, host)});

  // Groups that were chosen for their order would always pass this test, and have passed one of their own.
  const bool is_steady = groups.size() > 1 || ranks.p_of_no_order(groups[0], options.seed) <= order_alpha;
  const auto is_order = [&](const group_estimates& each) { return is_steady && is_wide(each, bursts.rise, options); };
  found.orders = std::ranges::count_if(estimates, is_order);
  if (found.orders > 0) {
    std::erase_if(estimates, std::not_fn(is_order));
  } else {
    estimates.resize(1);
  }

  found.order_of_surge.resize(network.surges.size());
  for (std::uint32_t order = 1; order <= estimates.size(); ++order) {
    const auto& [group, lags, latencies] = estimates[order - 1];
    for (std::size_t channel = 0; channel < lags.size(); ++channel) {
      if (std::isnan(lags[channel].value) && std::isnan(latencies[channel].value)) continue;
      found.places.push_back(
          {bursts.spikes.stream().origins[channel], order, group.size(), lags[channel], latencies[channel]});
    }
    for (const std::uint32_t burst : group) found.order_of_surge[bursts.starts[burst].surge] = order;
  }

  const auto& [group, lags, latencies] = estimates.front();
  moments spread;
  for (const interval_estimate& each : lags) spread.add(each.value);
  found.spread = spread.sd();
  found.latency_sd_ms = sd_beyond_error(latencies);
  found.reliability = rank_correlation(values_of(ranks.lags(group.first(group.size() / 2))),
                                       values_of(ranks.lags(group.subspan(group.size() / 2))));
  if (found.orders > 0) found.leaders = leaders_among(found.places);
  return found;
}

}  // namespace spikemine::analysis
