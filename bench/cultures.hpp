#pragma once

// Simulated cultures whose wiring is known, for measuring how often `analyze` is right.

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <spikemine/findings.hpp>

namespace spikemine::bench {

/// What makes an unconnected culture look connected.
enum class hazard {
  slow_onset,
  sharp_onset,
  refractory,
  doublets,
  drift,
  unequal_rates,
  millisecond_grid,
  duplicated_unit,
  // The window test's error rate does not hold under these.
  shared_rhythm,
  unequal_latencies,
  periodic_stimuli,
};

/// Pairs of labels: source and target.
using wiring = std::set<std::pair<std::string, std::string>>;

struct known_culture {
  recording spikes;
  wiring excitatory;
  wiring inhibitory;
  std::vector<std::vector<std::string>> chains;
  /// The times in which channels answer a stimulus.
  std::vector<time_interval> stimuli;
};

/// 30 channels that burst together for three minutes, and have no links.
known_culture unconnected_culture(hazard kind, std::uint64_t seed);

/// 26 channels at 20 Hz for a minute. Chains of 4 and 7 channels are planted 100 times each, with delays of 3 to 12 ms
/// that vary by up to `jitter` either way.
known_culture planted_chains(tick jitter, std::uint64_t seed);

/// Adds up to 40 links between channels that have 200 spikes or more, and no two with one target. Each passes on 4 to
/// 20% of its source's spikes after 2 to 15 ms, with a jitter of 0.3 to 2 ms.
known_culture with_planted_links(const recording& real, std::uint64_t seed);

enum class network_style {
  /// Every neuron is recorded, and delays are 2 to 15 ms.
  plain,
  /// A quarter is recorded, and each neuron joins the sharp bursts after a latency of its own. Both make broad peaks.
  partly_seen,
  /// Few spikes and brief bursts. Delays are 1 to 4 ms, and a third of the links are mutual.
  sparse,
  /// 10 to 60 minutes of 60 neurons in a `spiking_network` of 600, at 2 to 4 Hz, with few bursts.
  spiking,
  /// The same with less noise and stronger synapses, so that most spikes come in bursts.
  spiking_in_bursts,
  /// And that with hubs.
  spiking_with_hubs,
  /// In bursts, with 5 to 12 strong synapses a neuron where the others have 12 to 30. Every second one has hubs.
  spiking_with_few_synapses,
  /// No bursts, and 3 Hz. Links pass on a log-normal share (median 8%, sigma 1), after 5 to 15 ms with an SD of 1.5.
  log_normal,
  /// As `plain`, but five spikes in six come in bursts so dense that a link adds little to chance.
  dense_bursts,
};

/// The styles that are not spiking networks are ten minutes of 40 channels in a bursting culture. An excitatory link
/// passes on 4 to 20% of its source's spikes, and an inhibitory one stops 80% of its target's for 6 ms.
known_culture wired_culture(network_style style, std::uint64_t seed);

}  // namespace spikemine::bench
