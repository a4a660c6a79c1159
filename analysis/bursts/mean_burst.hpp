#pragma once

#include <vector>

#include "analysis/bursts/network_bursts.hpp"

namespace spikemine::analysis {

/// The well's pooled rate in one bin, over its network bursts.
struct mean_burst_bin {
  /// Its middle, from the bursts' onsets.
  tick time = 0;
  moments rate_hz;
};

/// From a little before the onsets until most bursts are over. Empty without network bursts.
std::vector<mean_burst_bin> mean_burst_of(const network_bursting& network, const well& culture);

}  // namespace spikemine::analysis
