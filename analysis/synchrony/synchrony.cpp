#include "analysis/synchrony/synchrony.hpp"

namespace spikemine::analysis {

well_synchrony find_synchrony(const well& culture, std::span<const channel_id> active, const analysis_options& options,
                              const tile_counter_maker& counter_for, job& host) {
  const std::vector<channel_id>& origins = culture.all_spikes->stream().origins;
  if (origins.size() < 2 || culture.observed->duration == 0) return {};
  well_synchrony found{find_sttc(culture, options, counter_for, host)};
  const sttc_matrix& pairs = found.pairs;

  std::vector<double> sums(origins.size());
  double total = 0;
  for (std::size_t b = 0, pair = 0; b < origins.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a, ++pair) {
      sums[a] += pairs.values[pair];
      sums[b] += pairs.values[pair];
      total += pairs.values[pair];
    }
  }
  found.mean_sttc = total / static_cast<double>(pairs.values.size());
  for (std::size_t i = 0; i < origins.size(); ++i)
    found.sttc_of[origins[i]] = sums[i] / static_cast<double>(origins.size() - 1);

  std::vector<std::size_t> places;
  for (const channel_id id : active) places.push_back(std::ranges::lower_bound(origins, id) - origins.begin());
  square_matrix weights(active.size());
  for (std::size_t b = 0; b < active.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const std::size_t pair = sttc_matrix::pair_number(places[a], places[b]);
      if (pairs.is_edge(pair)) weights[a][b] = weights[b][a] = pairs.values[pair];
    }
  }
  found.graph = measure_graph(weights, host);
  for (std::size_t node = 0; node < active.size(); ++node) found.node_of[active[node]] = found.graph.nodes[node];
  return found;
}

}  // namespace spikemine::analysis
