#pragma once

// What else could explain a link or a sequence.

#include "analysis/lags/followers.hpp"
#include "analysis/model/fit.hpp"
#include "analysis/well.hpp"

namespace spikemine::analysis::model {

/// Whether a long sequence holds together as only a chain does: it is whole at least half the times that its first two
/// channels fire in turn beyond chance, and the jitter of its steps adds up. Channels that follow a common event each
/// keep their own time to it, so a late one shortens the next step.
bool is_chain(const significant_sequence& sequence, const well& culture);

/// `after` counts the target's spikes about the link's window, and `weak_bound` is the `weak_cluster_bound`.
doubt_reason doubt_about(const functional_link& link, const fitted_link& fit, const followers& after,
                         const mode_traits& modes, double weak_bound, const model_spikes& spikes, tick grid);

/// An excitatory peak that the shared modes do not explain. Channels have the recording's numbers.
struct own_peak {
  channel_pair channels;
  gap_window delays;
  doubt_reason doubt = doubt_reason::none;
};

/// `peaks` are in the order of their channels.
doubt_reason doubt_about(const significant_sequence& sequence, std::span<const own_peak> peaks,
                         const mode_traits& modes, const well& culture);

}  // namespace spikemine::analysis::model
