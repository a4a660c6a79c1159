#pragma once

// Eytan and Marom 2006, as the R package sjemea counts them.

#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/well.hpp"

namespace spikemine::analysis {

struct network_spike {
  /// The start of its fullest bin, and the electrodes in that.
  tick time = 0;
  std::uint32_t electrodes = 0;
  /// The full width at half of that. Undefined if the count stays higher for 100 bins.
  double duration_s = 0;
};

/// A network spike has more electrodes than this in a bin.
std::uint64_t network_spike_threshold(const well& culture, const analysis_options& options);

std::vector<network_spike> find_network_spikes(const well& culture, const analysis_options& options);

}  // namespace spikemine::analysis
