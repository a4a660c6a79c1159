#pragma once

// What is done to a recording before it is searched.

#include <vector>

#include <spikemine/findings.hpp>

namespace spikemine::analysis {

/// The times that `options` leave out: in order, and none touching another.
std::vector<time_interval> excluded_times(const recording& spikes, const analysis_options& options);

/// The distinct spikes outside the `excluded_times`.
recording spikes_outside(const recording& spikes, std::span<const time_interval> excluded);

/// At most `count` spikes of each well, drawn without favour. A well's draw does not depend on the other wells.
recording thinned(const recording& spikes, std::uint64_t count, std::uint64_t seed);

/// A control: each channel is moved by up to 50 bins either way, anew for every `clump_length` of time. Bursts and each
/// channel's own firing stay, and the fine timing between channels goes.
recording shifted(const recording& spikes, tick bin_width, std::uint64_t seed);

/// Each well's channels that have a spike, in the order of `recording::wells`. Those of no well are one more group.
std::vector<std::vector<channel_id>> active_channels_by_well(const recording& spikes);

}  // namespace spikemine::analysis
