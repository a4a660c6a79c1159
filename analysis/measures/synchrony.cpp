#include "analysis/measures/measure.hpp"

namespace spikemine::analysis {
namespace {

auto mean_over_nodes(auto member) {
  return [=](const well_activity& activity) {
    moments values;
    for (const graph_node& each : activity.synchrony.graph.nodes) values.add(each.*member);
    return values.mean();
  };
}

}  // namespace

std::vector<measure> synchrony_measures() {
  return {{.name = "sttc",
           .title = "Synchrony (STTC)",
           .meaning = "Mean spike time tiling coefficient over the pairs of channels that fired.",
           .value = [](const well_activity& each) { return each.synchrony.mean_sttc; }},
          {.name = "degree",
           .title = "Degree",
           .meaning = "Mean number of edges of an active electrode. An edge is a pair whose STTC beats its shifts.",
           .value = mean_over_nodes(&graph_node::degree)},
          {.name = "strength",
           .title = "Strength",
           .meaning = "Mean sum of the STTC of an active electrode's edges.",
           .value = mean_over_nodes(&graph_node::strength)},
          {.name = "edge_density",
           .title = "Edge density",
           .meaning = "The edges over the pairs of active electrodes.",
           .value = [](const well_activity& each) { return each.synchrony.graph.density; }},
          {.name = "efficiency",
           .title = "Global efficiency",
           .meaning = "Mean inverse distance between active electrodes, where an edge's length is 1 over its STTC.",
           .value = [](const well_activity& each) { return each.synchrony.graph.efficiency; }},
          {.name = "clustering",
           .title = "Clustering",
           .meaning = "Mean of Onnela's weighted coefficient over the active electrodes.",
           .value = mean_over_nodes(&graph_node::clustering)},
          {.name = "modularity",
           .title = "Modularity",
           .meaning = "Newman's Q of the modules that the Louvain method finds.",
           .value = [](const well_activity& each) { return each.synchrony.graph.modularity; }}};
}

}  // namespace spikemine::analysis
