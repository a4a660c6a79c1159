#pragma once

// Measures of an undirected graph with weights from 0 to 1, as Rubinov and Sporns 2010 define them.

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/statistics.hpp"
#include "core/job.hpp"

namespace spikemine::analysis {

class square_matrix {
 public:
  explicit square_matrix(std::size_t size) : size_(size), values_(size * size) {}

  std::size_t size() const { return size_; }
  std::span<double> operator[](std::size_t row) { return std::span(values_).subspan(row * size_, size_); }
  std::span<const double> operator[](std::size_t row) const { return std::span(values_).subspan(row * size_, size_); }

 private:
  std::size_t size_;
  std::vector<double> values_;
};

struct graph_node {
  std::uint32_t degree = 0;
  double strength = 0;
  /// Onnela's, with the weights over the graph's largest.
  double clustering = 0;
  /// From 0, in the order of their first nodes.
  std::uint32_t module = 0;
};

struct graph_measures {
  std::vector<graph_node> nodes;
  double density = undefined;
  /// The mean inverse distance, where an edge's length is its inverse weight.
  double efficiency = undefined;
  double modularity = undefined;
};

/// `weights` is symmetric, and 0 where there is no edge.
graph_measures measure_graph(const square_matrix& weights, job& host);

}  // namespace spikemine::analysis
