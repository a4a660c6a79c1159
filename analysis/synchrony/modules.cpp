#include "analysis/synchrony/modules.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace spikemine::analysis {
namespace {

double sum_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Moves each node to the neighbouring module that gains most, until none does. Modules are numbered as they appear.
std::vector<std::uint32_t> settled_modules(const square_matrix& weights, const job& host) {
  const std::size_t size = weights.size();
  std::vector<std::uint32_t> modules(size);
  std::iota(modules.begin(), modules.end(), 0);
  std::vector<double> strengths;
  for (std::size_t node = 0; node < size; ++node) strengths.push_back(sum_of(weights[node]));
  const double total = sum_of(strengths);
  // Rounding must not pass for a gain, or a node could move to and fro for ever.
  const double least_gain = 1e-12 * total;
  std::vector<double> module_strengths = strengths;
  for (bool moved = total > 0; std::exchange(moved, false);) {
    host.check_stop();
    for (std::size_t node = 0; node < size; ++node) {
      std::vector<double> ties(size);
      for (std::size_t other = 0; other < size; ++other)
        ties[modules[other]] += other == node ? 0 : weights[node][other];
      module_strengths[modules[node]] -= strengths[node];
      const auto gain = [&](std::size_t module) {
        return ties[module] - strengths[node] * module_strengths[module] / total;
      };
      for (std::uint32_t module = 0; module < size; ++module) {
        if (ties[module] == 0 || gain(module) <= gain(modules[node]) + least_gain) continue;
        modules[node] = module;
        moved = true;
      }
      module_strengths[modules[node]] += strengths[node];
    }
  }
  std::map<std::uint32_t, std::uint32_t> numbers;
  for (std::uint32_t& module : modules) module = numbers.emplace(module, numbers.size()).first->second;
  return modules;
}

/// A node for each module.
square_matrix condensed(const square_matrix& weights, std::span<const std::uint32_t> modules) {
  square_matrix sums(std::ranges::max(modules) + 1);
  for (std::size_t a = 0; a < weights.size(); ++a) {
    for (std::size_t b = 0; b < weights.size(); ++b) sums[modules[a]][modules[b]] += weights[a][b];
  }
  return sums;
}

}  // namespace

std::vector<std::uint32_t> find_modules(const square_matrix& weights, const job& host) {
  std::vector<std::uint32_t> modules = settled_modules(weights, host);
  while (!modules.empty()) {
    const std::vector<std::uint32_t> merged = settled_modules(condensed(weights, modules), host);
    if (merged.back() + 1 == merged.size()) break;
    for (std::uint32_t& module : modules) module = merged[module];
  }
  return modules;
}

double modularity(const square_matrix& weights, std::span<const std::uint32_t> modules) {
  const square_matrix sums = condensed(weights, modules);
  double total = 0, inside = 0, expected = 0;
  for (std::size_t module = 0; module < sums.size(); ++module) {
    const double strength = sum_of(sums[module]);
    total += strength;
    inside += sums[module][module];
    expected += strength * strength;
  }
  return inside / total - expected / (total * total);
}

}  // namespace spikemine::analysis
