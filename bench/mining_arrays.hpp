#pragma once

// The experiments of `bench mining` that generate large recordings of their own.

#include "bench/figure.hpp"
#include "bench/mining_lab.hpp"

namespace spikemine::bench {

/// Ten minutes of a culture on 64 to 4,096 channels.
figure by_generated_channels(mining_lab& lab, const mining_options& options);

/// The workloads hd-1024, hd-4096 and two-days of docs/performance.md.
figure large_workloads(mining_lab& lab);

/// Half an hour on ever more channels, for as long as the hybrid takes less than a minute.
figure beside_the_hybrid(mining_lab& lab);

}  // namespace spikemine::bench
