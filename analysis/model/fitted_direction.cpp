#include "analysis/model/fitted_direction.hpp"

#include <cmath>

namespace spikemine::analysis::model {

std::vector<excess_profile> fitted_direction::excesses() const {
  std::vector<excess_profile> all;
  for (const in_stratum& each : strata) {
    excess_profile& excess = all.emplace_back();
    for (int lag = 0; lag <= near_reach; ++lag) {
      excess.counts[lag] = each.counts.near(place_of_lag(lag, direction));
      excess.expected[lag] = each.background.mean[place_of_lag(lag, direction)];
    }
  }
  return all;
}

lag_profile fitted_direction::profile() const {
  lag_profile sums;
  for (const in_stratum& each : strata) {
    for (int lag = -near_reach; lag <= near_reach; ++lag) {
      const int place = place_of_lag(lag, direction);
      sums.counts[near_reach + lag] += each.counts.near(place);
      sums.slow[near_reach + lag] += each.background.levels.slow[place];
      sums.shared[near_reach + lag] += each.background.levels.shared[place];
      sums.baseline[near_reach + lag] += each.background.mean[place];
    }
  }
  return sums;
}

/// Each stratum's counts for as much as it is exact.
double fitted_direction::coupling(lag_range lags) const {
  double sum = 0;
  double weights = 0;
  for (const in_stratum& each : strata) {
    double observed = 0;
    double expected = 0;
    for (int lag = lags.first; lag <= lags.last; ++lag) {
      observed += each.counts.near(place_of_lag(lag, direction));
      expected += each.background.mean[place_of_lag(lag, direction)];
    }
    const double scale =
        std::sqrt(1.0 * each.spikes.spikes_on(channels.first) * each.spikes.spikes_on(channels.second));
    const double variance = std::max(observed, expected) + 1;
    sum += (observed - expected) * scale / variance;
    weights += scale * scale / variance;
  }
  return weights > 0 ? sum / weights : 0;
}

}  // namespace spikemine::analysis::model
