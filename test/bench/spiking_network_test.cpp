#include "bench/spiking_network.hpp"

#include <algorithm>

#include "test/support/test.hpp"

namespace spikemine::test {

TEST_CASE("a spiking network fires at the rate that is asked for, through the synapses that it lists", "[bench]") {
  constexpr double seconds = 30;
  bench::draws random(1);
  const bench::spiking_network network(
      {.neurons = 50, .targets_per_neuron = 10, .longest_delay_ms = 10, .current_decay_ms = 1, .noise_mv = 2.5},
      random);
  const bench::spike_trains trains = network.run(network.strength_for(3, random), seconds, random);
  double spikes = 0;
  std::array<double, 2> just_before{};
  std::array<double, 2> just_after{};
  for (std::size_t source = 0; source < trains.size(); ++source) {
    spikes += trains[source].size();
    for (const auto& synapse : network.synapses()[source]) {
      const auto first_at = [&](double time) { return std::ranges::lower_bound(trains[synapse.target], time); };
      for (const double time : trains[source]) {
        const double arrival = time + synapse.delay_steps * 0.0005;
        just_before[bench::is_inhibitory(source) ? 1 : 0] += first_at(arrival) - first_at(arrival - 0.008);
        just_after[bench::is_inhibitory(source) ? 1 : 0] += first_at(arrival + 0.008) - first_at(arrival);
      }
    }
  }
  CHECK(spikes / seconds / trains.size() == Approx(3).margin(0.6));
  CHECK(just_after[0] > 2 * just_before[0]);
  CHECK(just_after[1] < 0.8 * just_before[1]);
}

}  // namespace spikemine::test
