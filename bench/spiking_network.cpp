#include "bench/spiking_network.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace spikemine::bench {
namespace {

constexpr float step_ms = 0.5;
constexpr float spike_mv = 30;
constexpr double transmitter_return_s = 0.8;

/// Regular-spiking cells, and fast-spiking ones for inhibition.
class membranes {
 public:
  explicit membranes(std::size_t neurons) : potential_(neurons, -70), recovery_(neurons, -14) {}

  /// One step of Euler's method. Says whether any neuron fires.
  bool advance(std::span<const float> input_mv, std::span<const float> recovery_rates) {
    int firing = 0;
    for (std::size_t id = 0; id < input_mv.size(); ++id) {
      const float v = potential_[id];
      const float u = recovery_[id];
      const float next = v + step_ms * (0.04F * v * v + 5 * v + 140 - u) + input_mv[id];
      recovery_[id] = u + step_ms * recovery_rates[id] * (0.2F * v - u);
      potential_[id] = next;
      firing += next >= spike_mv ? 1 : 0;
    }
    return firing > 0;
  }

  /// Resets the neuron if it does.
  bool fires(std::size_t id) {
    if (potential_[id] < spike_mv) return false;
    potential_[id] = -65;
    recovery_[id] += is_inhibitory(id) ? 2 : 8;
    return true;
  }

 private:
  std::vector<float> potential_;
  std::vector<float> recovery_;
};

}  // namespace

spiking_network::spiking_network(const network_traits& traits, draws& random)
    : traits_(traits), synapses_(traits.neurons), noise_(1 << 18) {
  // Chung and Lu's graph: the chance of a synapse goes with the product of two shares, whose mean is 1.
  std::vector<double> shares(traits.neurons, 1);
  if (traits.hubs) std::ranges::generate(shares, [&] { return 0.5 / std::sqrt(1 - random.fraction()); });
  const double density = traits.targets_per_neuron / traits.neurons;
  for (std::uint32_t source = 0; source < traits.neurons; ++source) {
    const bool inhibits = is_inhibitory(source);
    recovery_rates_.push_back(inhibits ? 0.1F : 0.02F);
    noise_mv_.push_back(traits.noise_mv * random.uniform(0.9, 1.1) * (inhibits ? 0.9 : 1));
    for (std::uint32_t target = 0; target < traits.neurons; ++target) {
      if (target == source || !random.chance(density * shares[source] * shares[target])) continue;
      const double delay_ms = random.uniform(1, inhibits ? 3 : traits.longest_delay_ms);
      synapses_[source].push_back({target, static_cast<std::uint32_t>(delay_ms / step_ms),
                                   static_cast<float>((inhibits ? -1 : 1) * random.uniform(0.75, 1.25))});
    }
  }
  for (float& each : noise_) each = random.normal();
}

spike_trains spiking_network::run(double strength_mv, double seconds, draws& random) const {
  const std::size_t neurons = traits_.neurons;
  const auto kept = static_cast<float>(std::exp(-step_ms / traits_.current_decay_ms));
  // What arrives in each of the coming steps, in a ring.
  std::vector arriving(std::lround(std::max(3.0, traits_.longest_delay_ms) / step_ms) + 1, std::vector<float>(neurons));
  std::vector<float> charge(neurons);
  std::vector<float> input(neurons);
  std::vector<double> used_transmitter(neurons);
  membranes cells(neurons);
  spike_trains trains(neurons);
  for (std::int64_t step = 0; step * (step_ms / 1e3) < seconds; ++step) {
    const double time = step * (step_ms / 1e3);
    std::vector<float>& arrived = arriving[step % arriving.size()];
    const std::span noise = std::span(noise_).subspan(random.below(noise_.size() - neurons), neurons);
    // The trace of charge keeps what decays from becoming a denormal number, which is slow.
    for (std::size_t id = 0; id < neurons; ++id) charge[id] = charge[id] * kept + arrived[id] + 1e-9F;
    for (std::size_t id = 0; id < neurons; ++id) input[id] = charge[id] * (1 - kept) + noise_mv_[id] * noise[id];
    std::ranges::fill(arrived, 0);
    if (!cells.advance(input, recovery_rates_)) continue;
    for (std::size_t id = 0; id < neurons; ++id) {
      if (!cells.fires(id)) continue;
      double& used = used_transmitter[id];
      if (!trains[id].empty()) used *= std::exp((trains[id].back() - time) / transmitter_return_s);
      for (const synapse& each : synapses_[id])
        arriving[(step + each.delay_steps) % arriving.size()][each.target] += strength_mv * each.weight * (1 - used);
      used += traits_.depression * (1 - used);
      trains[id].push_back(time);
    }
  }
  return trains;
}

double spiking_network::strength_for(double hertz, draws& random) const {
  constexpr double trial_seconds = 10;
  double low = 0;
  double high = 32;
  for (int trial = 0; trial < 8; ++trial) {
    const double middle = (low + high) / 2;
    std::size_t spikes = 0;
    for (const std::vector<double>& train : run(middle, trial_seconds, random)) spikes += train.size();
    (spikes < hertz * trial_seconds * traits_.neurons ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace spikemine::bench
