#pragma once

// From a recording to its wells.

#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/well.hpp"

namespace spikemine::analysis {

struct prepared_recording {
  /// Those left after exclusion and thinning.
  recording spikes;
  /// On a plate, without the noise of single wells.
  std::shared_ptr<const observed_time> observed;
  /// At least one.
  std::vector<well> wells;
};

/// Its own, or what is left of `analysis_options::span` by a choice of times.
time_interval extent_of(const recording& spikes, const analysis_options& options);

prepared_recording prepare(const recording& spikes, const analysis_options& options, job& host);

/// A control: each channel is moved by up to 50 bins either way, anew for every `clump_length` of time. Bursts and each
/// channel's own firing stay, and the fine timing between channels goes.
well shifted(const well& culture, tick bin_width, std::uint64_t seed, job& host);

}  // namespace spikemine::analysis
