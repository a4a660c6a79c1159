#pragma once

// Electrical noise, which reaches many electrodes in the same millisecond. docs/measures.md has the rules.

#include <vector>

#include "analysis/well.hpp"

namespace spikemine::analysis {

/// When many of the separate cultures of a plate fire at once. `wells` has the channels of each.
std::vector<time_interval> noise_across_wells(const recording& spikes, std::span<const std::vector<channel_id>> wells);

/// When many electrodes of one culture fire at once, and no burst explains it.
std::vector<time_interval> noise_within_well(const spike_trains& spikes);

}  // namespace spikemine::analysis
