#include "analysis/synchrony/graph.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/synchrony/modules.hpp"

namespace spikemine::analysis {
namespace {

/// So many rows of a large matrix stay in the cache.
constexpr std::size_t block_rows = 16;

/// By Floyd and Warshall. A block of rows is finished first, and all others then pass through it.
double global_efficiency(square_matrix distances, job& host) {
  const std::size_t size = distances.size();
  for (std::size_t from = 0; from < size; ++from) {
    for (double& each : distances[from]) each = each > 0 ? 1 / each : HUGE_VAL;
  }
  const auto pass_through = [&](std::size_t from, std::size_t middle) {
    const std::span<double> own = distances[from];
    const std::span<const double> onwards = distances[middle];
    const double there = own[middle];
    if (there == HUGE_VAL || from == middle) return;
    for (std::size_t to = 0; to < size; ++to) own[to] = std::min(double{own[to]}, there + onwards[to]);
  };
  for (std::size_t first = 0; first < size; first += block_rows) {
    const std::size_t last = std::min(first + block_rows, size);
    for (std::size_t middle = first; middle < last; ++middle) {
      for (std::size_t from = first; from < last; ++from) pass_through(from, middle);
    }
    host.threads().for_ranges(size, block_rows, [&](std::size_t begin, std::size_t end, unsigned) {
      if (begin == first) return;
      for (std::size_t from = begin; from < end; ++from) {
        for (std::size_t middle = first; middle < last; ++middle) pass_through(from, middle);
      }
    });
  }
  double sum = 0;
  for (std::size_t from = 0; from < size; ++from) {
    for (std::size_t to = 0; to < size; ++to) sum += from == to ? 0 : 1 / distances[from][to];
  }
  return sum / static_cast<double>(size * (size - 1));
}

void add_clustering(square_matrix roots, std::span<graph_node> nodes, job& host) {
  const std::size_t size = roots.size();
  double largest = 0;
  for (std::size_t node = 0; node < size; ++node) largest = std::max(largest, std::ranges::max(roots[node]));
  host.threads().for_each(size, [&](std::size_t node, unsigned) {
    for (double& each : roots[node]) each = each > 0 ? std::cbrt(each / largest) : 0;
  });
  host.threads().for_ranges(size, block_rows, [&](std::size_t begin, std::size_t end, unsigned) {
    // For each node of the block: the paths of two edges to each other node, by way of a higher one.
    std::vector<std::vector<double>> paths(end - begin, std::vector<double>(size));
    for (std::size_t middle = 0; middle < size; ++middle) {
      const std::span<const double> onwards = roots[middle];
      for (std::size_t node = begin; node < end; ++node) {
        const double there = roots[node][middle];
        if (there == 0) continue;
        const std::span<double> own = paths[node - begin];
        for (std::size_t to = 0; to < middle; ++to) own[to] += there * onwards[to];
      }
    }
    for (std::size_t node = begin; node < end; ++node) {
      const double triangles =
          std::inner_product(roots[node].begin(), roots[node].end(), paths[node - begin].begin(), 0.0);
      const double degree = nodes[node].degree;
      nodes[node].clustering = degree < 2 ? 0 : 2 * triangles / (degree * (degree - 1));
    }
  });
}

}  // namespace

graph_measures measure_graph(const square_matrix& weights, job& host) {
  const std::size_t size = weights.size();
  graph_measures graph{.nodes = std::vector<graph_node>(size)};
  const std::vector<std::uint32_t> modules = find_modules(weights, host);
  double degrees = 0;
  for (std::size_t node = 0; node < size; ++node) {
    graph.nodes[node] = {.degree = static_cast<std::uint32_t>(size - std::ranges::count(weights[node], 0.0)),
                         .strength = std::accumulate(weights[node].begin(), weights[node].end(), 0.0),
                         .module = modules[node]};
    degrees += graph.nodes[node].degree;
  }
  if (size < 2) return graph;
  add_clustering(weights, graph.nodes, host);
  graph.density = degrees / static_cast<double>(size * (size - 1));
  graph.efficiency = global_efficiency(weights, host);
  graph.modularity = modularity(weights, modules);
  return graph;
}

}  // namespace spikemine::analysis
