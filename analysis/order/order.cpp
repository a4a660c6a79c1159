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

/// A lag of 1 is about a whole rise.
double lag_sd_ms(std::vector<interval_estimate> lags, tick rise) {
  const double rise_ms = static_cast<double>(rise) / millisecond;
  for (interval_estimate& each : lags) each = {each.value * rise_ms, each.low * rise_ms, each.high * rise_ms};
  return sd_beyond_error(lags);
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

  bool is_wide = false;
  for (std::uint32_t order = 1; order <= groups.size(); ++order) {
    const std::span<const std::uint32_t> group = groups[order - 1];
    const std::vector<interval_estimate> lags = ranks.lags(group);
    const std::vector<interval_estimate> latencies = latencies_in(bursts, group, host);
    moments spread;
    for (std::size_t channel = 0; channel < lags.size(); ++channel) {
      spread.add(lags[channel].value);
      if (std::isnan(lags[channel].value) && std::isnan(latencies[channel].value)) continue;
      found.places.push_back(
          {bursts.spikes.stream().origins[channel], order, group.size(), lags[channel], latencies[channel]});
    }
    if (order > 1) continue;
    found.spread = spread.sd();
    found.latency_sd_ms = sd_beyond_error(latencies);
    // Electrodes that start together but go on for different times differ in latency too, though hardly in lag.
    const double least_ms = static_cast<double>(options.order_min_sd) / millisecond;
    is_wide = found.latency_sd_ms >= least_ms && lag_sd_ms(lags, bursts.rise) >= 0.6 * least_ms;
    found.reliability = rank_correlation(values_of(ranks.lags(group.first(group.size() / 2))),
                                         values_of(ranks.lags(group.subspan(group.size() / 2))));
  }

  // Groups that were chosen for their order would always pass this test, and have passed one of their own.
  if (groups.size() == 1) found.p = ranks.p_of_no_order(groups[0], options.seed);
  if (!is_wide || found.p > order_alpha) return found;
  found.orders = groups.size();
  found.leaders = leaders_among(found.places);
  found.order_of_surge.resize(network.surges.size());
  for (std::uint32_t order = 1; order <= groups.size(); ++order) {
    for (const std::uint32_t burst : groups[order - 1]) found.order_of_surge[bursts.starts[burst].surge] = order;
  }
  return found;
}

}  // namespace spikemine::analysis
