#pragma once

// A random network of Izhikevich's neurons, driven by noise. Nothing is planted: its bursts, and the delays at which
// its neurons follow one another, come from the dynamics.

#include <cstdint>
#include <vector>

#include "bench/draws.hpp"

namespace spikemine::bench {

/// Each channel's spike times in seconds.
using spike_trains = std::vector<std::vector<double>>;

/// In every simulated network, one neuron in five.
constexpr bool is_inhibitory(std::size_t neuron) { return neuron % 5 == 4; }

struct network_traits {
  std::uint32_t neurons = 0;
  double targets_per_neuron = 0;
  /// Excitatory delays lie between 1 ms and this, and inhibitory ones between 1 and 3 ms.
  double longest_delay_ms = 0;
  /// The time in which a synaptic current falls to a third.
  double current_decay_ms = 0;
  /// The standard deviation of what each step adds to a potential. Alone, 2.2 gives 0.5 Hz and 2.5 gives 1.2 Hz.
  double noise_mv = 0;
  /// The share of its transmitter that a spike uses up. It returns in 0.8 s.
  double depression = 0;
  /// Whether the numbers of synapses follow a power law, so that a few neurons have a great many, in and out.
  bool hubs = false;
};

class spiking_network {
 public:
  struct synapse {
    std::uint32_t target = 0;
    std::uint32_t delay_steps = 0;
    /// About 1, or about -1.
    float weight = 0;
  };

  spiking_network(const network_traits& traits, draws& random);

  /// By source.
  const std::vector<std::vector<synapse>>& synapses() const { return synapses_; }

  /// From rest. A synapse of weight 1 delivers `strength_mv` in all.
  spike_trains run(double strength_mv, double seconds, draws& random) const;

  /// The strength at which the neurons fire at about `hertz` on average.
  double strength_for(double hertz, draws& random) const;

 private:
  network_traits traits_;
  std::vector<std::vector<synapse>> synapses_;
  std::vector<float> recovery_rates_;
  std::vector<float> noise_mv_;
  /// Normal draws. Each step takes a run of them from a random place, which is far quicker than drawing anew.
  std::vector<float> noise_;
};

}  // namespace spikemine::bench
