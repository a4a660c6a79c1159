#pragma once

#include <map>

#include "analysis/synchrony/graph.hpp"
#include "analysis/synchrony/sttc.hpp"

namespace spikemine::analysis {

struct well_synchrony {
  sttc_matrix pairs;
  double mean_sttc = undefined;
  /// Of each channel that fired, with all the others.
  std::map<channel_id, double> sttc_of;
  /// Of the edges among the active electrodes.
  graph_measures graph;
  std::map<channel_id, graph_node> node_of;
};

/// Nothing is defined unless two channels fired.
well_synchrony find_synchrony(const well& culture, std::span<const channel_id> active, const analysis_options& options,
                              const tile_counter_maker& counter_for, job& host);

}  // namespace spikemine::analysis
