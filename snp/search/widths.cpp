#include "snp/search/widths.hpp"

#include <algorithm>
#include <bit>

#include "snp/run/small_run.hpp"

namespace spikemine::snp {
namespace {

/// Run r passes over a neuron's first applicable rule with probability r / 32. Extreme counts come from extreme
/// choices.
constexpr std::uint32_t runs = 33;

constexpr std::uint64_t visits_per_run = 1U << 21;
constexpr std::uint64_t most_steps = 256;

class biased_chooser : public random_chooser {
 public:
  explicit biased_chooser(std::uint32_t run) : random_chooser(0, run), run_(run) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a chooser is always known by its own type
  std::uint32_t operator()(std::uint32_t step, neuron_id neuron, std::uint32_t choices) const {
    const random_chooser& random = *this;
    if (choices == 1 || random(step, neuron, runs - 1) >= run_) return 0;
    return 1 + random(~step, neuron, choices - 1);
  }

 private:
  std::uint32_t run_;
};

template <bool General>
void raise_to_peaks(std::vector<spike_count>& peaks, const system_view& system, std::uint32_t run,
                    std::uint32_t steps) {
  const std::vector<std::uint32_t> no_output(system.source_count());
  std::vector<std::uint32_t> memory(std::size_t{system.neuron_count} * small_run_words_per_neuron);
  small_run<General> computation(system, no_output.data(), {memory.data(), 1});
  for (std::uint32_t step = 1; step <= steps && computation.take_step(step, biased_chooser(run)); ++step) {
    if (computation.overflowed()) return;
    for (neuron_id neuron = 0; neuron < peaks.size(); ++neuron) peaks[neuron] |= held_in(computation.count(neuron));
  }
}

}  // namespace

std::vector<std::uint8_t> guess_count_bits(const network& system, const rule_tables& tables, std::uint32_t max_depth,
                                           job& host) {
  const std::unique_ptr<engine> cpu = make_cpu_engine(host);
  arena memory(*cpu);
  const system_view placed = place(system, tables, memory);
  const std::uint64_t affordable = visits_per_run / (system.source_count() + system.targets.size()) + 1;
  const auto steps = std::min<std::uint64_t>({affordable, most_steps, max_depth});

  // Only the highest bit of a peak matters, so peaks are or-ed together.
  std::vector<std::vector<spike_count>> peaks(std::min(host.threads().size(), runs), system.initial);
  const auto raise = system.is_general() ? raise_to_peaks<true> : raise_to_peaks<false>;
  host.threads().for_each(peaks.size(), [&](std::size_t part, unsigned) {
    for (std::size_t run = part; run < runs; run += peaks.size()) raise(peaks[part], placed, run, steps);
  });
  const std::vector<spike_count> largest = largest_emissions(system);
  for (source_id source = 0; source < largest.size(); ++source) {
    system.for_each_synapse(source, [&](synapse link) { peaks[0][link.target] |= largest[source] * link.weight; });
  }
  if (system.has_anti_spikes()) {
    const std::vector<spike_count> inflows = largest_inflows(system);
    for (neuron_id neuron = 0; neuron < inflows.size(); ++neuron)
      peaks[0][neuron] |= inflows[neuron] | system.initial_anti[neuron];
  }
  const int sign_bits = system.has_anti_spikes() ? 1 : 0;
  std::vector<std::uint8_t> bits(system.neuron_count(), 1);
  for (const std::vector<spike_count>& part : peaks) {
    for (neuron_id neuron = 0; neuron < bits.size(); ++neuron) {
      bits[neuron] = std::max<std::uint8_t>(bits[neuron], std::bit_width(part[neuron]) + sign_bits);
    }
  }
  return bits;
}

}  // namespace spikemine::snp
