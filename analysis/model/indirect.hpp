#pragma once

#include <span>
#include <vector>

#include "analysis/model/strata.hpp"

namespace spikemine::analysis::model {

/// An excitatory peak from the first channel to the second.
struct excitatory_peak {
  channel_pair channels;
  gap_window delays;
  tick mean_delay = 0;
  /// The pairs of spikes that it has above its background; 0 until that is fitted.
  double excess = 0;
};

/// For each of the `peaks`, whether the spikes themselves show a third channel behind it: one that it skips, or one
/// that drives both its ends. The paths allow for such peaks too, but not where a whole chain fires or fails as one,
/// and not once the peak has been taken for a link.
std::vector<char> find_indirect(std::span<const excitatory_peak> peaks, std::span<const train> trains, tick bin_width,
                                job& host);

}  // namespace spikemine::analysis::model
