#pragma once

#include <vector>

#include "analysis/synchrony/graph.hpp"

namespace spikemine::analysis {

/// Each node's module, by the Louvain method (Blondel and colleagues 2008) with the nodes taken in order.
std::vector<std::uint32_t> find_modules(const square_matrix& weights, const job& host);

/// Newman's Q. Undefined without an edge.
double modularity(const square_matrix& weights, std::span<const std::uint32_t> modules);

}  // namespace spikemine::analysis
