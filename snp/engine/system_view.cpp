#include "snp/engine/system_view.hpp"

#include <utility>

namespace spikemine::snp {

rule_tables_view place(const rule_tables& tables, arena& memory) {
  return {memory.mirror(tables.tables), memory.mirror(tables.cells), memory.mirror(tables.cell_starts),
          memory.mirror(tables.actions), tables.anti_offset};
}

inputs_view place_inputs(const network& system, arena& memory) {
  if (system.inputs.empty()) return {};
  std::vector<std::uint64_t> starts{0};
  std::vector<spike_count> spikes;
  for (const input& each : system.inputs) {
    spikes.insert(spikes.end(), each.train.begin(), each.train.end());
    starts.push_back(spikes.size());
  }
  return {static_cast<std::uint32_t>(system.inputs.size()), system.input_length(), memory.adopt(std::move(starts)),
          memory.adopt(std::move(spikes))};
}

system_view place(const network& system, const rule_tables& tables, arena& memory) {
  return {.neuron_count = system.neuron_count(),
          .initial = system.has_anti_spikes() ? memory.adopt(initial_counts(system)) : memory.mirror(system.initial),
          .list_of = memory.mirror(system.list_of),
          .rules = place(tables, memory),
          .inputs = place_inputs(system, memory),
          .synapse_starts = memory.mirror(system.synapse_starts),
          .targets = memory.mirror(system.targets),
          .weights = memory.mirror(system.weights),
          .mode = place_mode(system, memory),
          .general = system.is_general()};
}

}  // namespace spikemine::snp
