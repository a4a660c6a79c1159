#pragma once

#include <vector>

#include "analysis/bursts/network_bursts.hpp"
#include "analysis/well.hpp"

namespace spikemine::analysis {

/// Some of a well's `burst_starts`, by their places there, in order of time.
using burst_group = std::vector<std::uint32_t>;

/// The beginnings of a well's network bursts. Channels are numbered as in `spike_trains`.
struct burst_starts {
  burst_starts(const network_bursting& network, const well& culture);

  struct start {
    std::uint32_t surge = 0;
    tick onset = 0;
    /// Those of two rises from the onset.
    train spikes;
  };

  const spike_trains& spikes;
  /// How long the median burst takes to reach its peak, and four fifths of its electrodes.
  tick rise = 0;
  /// Those that were observed from their onset, and nearly throughout.
  std::vector<start> starts;
  /// Each channel's spikes in the length of a rise, when a burst is yet to come.
  std::vector<double> background;

  std::size_t channel_count() const { return background.size(); }
};

/// Calls `visit(channel, rank)` for the `pooled` spikes. Ranks lie evenly between 0 and 1, and ties share theirs.
void for_each_rank(train pooled, const spike_trains& spikes, auto visit) {
  const auto channels = spikes.channels_of(pooled);
  for (std::size_t first = 0, next = 0; first < pooled.size(); first = next) {
    while (next < pooled.size() && pooled[next] == pooled[first]) ++next;
    const double rank = static_cast<double>(first + next) / static_cast<double>(2 * pooled.size());
    for (std::size_t i = first; i < next; ++i) visit(channels[i], rank);
  }
}

}  // namespace spikemine::analysis
