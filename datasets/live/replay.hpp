#pragma once

#include "datasets/live/live_source.hpp"

namespace spikemine::datasets {

/// The spikes of a recording in order, as input that is already there.
std::unique_ptr<live_source> source_of(recording spikes);

/// The channels of the file at `path`, if it can be replayed without being held in memory: it is a table as `convert`
/// and --record write them, without a fault, and no row of it is later than `max_lateness`. This reads all of it.
std::optional<recording> channels_if_streamable(const std::string& path, const read_options& options, tick max_lateness,
                                                const std::stop_token& stop);

/// Hands on the spikes of `finished` when they are due, at `speed` times real time from the first on.
std::unique_ptr<live_source> paced(std::unique_ptr<live_source> finished, double speed);

}  // namespace spikemine::datasets
