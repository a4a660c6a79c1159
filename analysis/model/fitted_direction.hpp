#pragma once

#include <vector>

#include "analysis/model/kernels.hpp"
#include "analysis/model/stratum.hpp"

namespace spikemine::analysis::model {

/// By lag from a source to its target, from `-near_reach`, and summed over the strata.
struct lag_profile {
  near_row counts{};
  /// The slow level, and that with the shared modes.
  near_row slow{};
  near_row shared{};
  /// What the fit expects without the pair's own links.
  near_row baseline{};
};

/// Reads one direction of a pair against its fitted backgrounds.
struct fitted_direction {
  struct in_stratum {
    const stratum_spikes& spikes;
    const pair_counts& counts;
    const pair_background& background;
  };

  channel_pair channels;
  int direction = 0;
  std::vector<in_stratum> strata;

  /// One for each stratum.
  std::vector<excess_profile> excesses() const;
  lag_profile profile() const;
  /// The pairs of spikes that it adds at these lags, over the geometric mean of the two channels' spike counts.
  double coupling(lag_range lags) const;
};

}  // namespace spikemine::analysis::model
