#include "snp/model/matrix.hpp"

#include <fmt/core.h>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

constexpr std::uint32_t no_column = ~0U;

void check_size(const network& system, const job& host) {
  std::uint64_t entries = 0;
  for (neuron_id neuron = 0; neuron < system.neuron_count(); ++neuron) {
    const std::uint32_t synapses = system.synapse_starts[neuron + 1] - system.synapse_starts[neuron];
    for (const rule& each : system.rules_of(neuron)) entries += 1 + (each.produced != 0 ? synapses : 0);
  }
  if (entries > host.memory_budget() / 32) {
    throw limit_error(fmt::format("the matrix has {} entries, too many for the memory budget of {}",
                                  with_commas(entries), format_bytes(host.memory_budget())));
  }
}

void add_row(transition_matrix& matrix, const network& system, neuron_id neuron, const rule& used,
             const std::vector<std::uint32_t>& column_of) {
  const auto add = [&](neuron_id target, std::int64_t value) {
    if (value == 0 || column_of[target] == no_column) return;
    matrix.columns.push_back(column_of[target]);
    matrix.values.push_back(value);
  };
  const auto sent = [&](synapse link) { return std::int64_t{used.produced} * link.weight; };
  std::int64_t own = -std::int64_t{used.consumed};
  if (used.produced != 0) {
    system.for_each_synapse(neuron, [&](synapse link) {
      if (link.target < neuron) add(link.target, sent(link));
      if (link.target == neuron) own += sent(link);
    });
  }
  add(neuron, own);
  if (used.produced != 0) {
    system.for_each_synapse(neuron, [&](synapse link) {
      if (link.target > neuron) add(link.target, sent(link));
    });
  }
  matrix.row_starts.push_back(matrix.columns.size());
}

}  // namespace

transition_matrix build_matrix(const network& system, const job& host) {
  check_size(system, host);
  transition_matrix matrix{.row_starts = {0}};
  std::vector<std::uint32_t> column_of(system.neuron_count(), no_column);
  for (neuron_id neuron = 0; neuron < system.neuron_count(); ++neuron) {
    if (system.is_environment(neuron)) continue;
    column_of[neuron] = matrix.neurons.size();
    matrix.neurons.push_back(neuron);
  }
  for (const neuron_id neuron : matrix.neurons) {
    host.check_stop();
    for (const rule& each : system.rules_of(neuron)) add_row(matrix, system, neuron, each, column_of);
  }
  return matrix;
}

}  // namespace spikemine::snp
