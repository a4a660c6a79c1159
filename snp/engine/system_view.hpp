#pragma once

#include <cstdint>

#include "core/arithmetic.hpp"
#include "snp/engine/engine.hpp"
#include "snp/engine/mode_view.hpp"
#include "snp/engine/rule_tables.hpp"

namespace spikemine::snp {

/// The input trains, end to end.
struct inputs_view {
  std::uint32_t count;
  /// The steps until every train is used up.
  std::uint32_t length;
  const std::uint64_t* starts;
  const spike_count* spikes;

  HOST_DEVICE spike_count sent(std::uint32_t input, std::uint32_t position) const {
    return starts[input] + position < starts[input + 1] ? spikes[starts[input] + position] : 0;
  }
};

/// A `network` and its tables, in a device's memory.
struct system_view {
  std::uint32_t neuron_count;
  const spike_count* initial;
  const std::uint32_t* list_of;
  rule_tables_view rules;
  inputs_view inputs;
  const std::uint32_t* synapse_starts;
  const neuron_id* targets;
  const std::uint32_t* weights;  // null if all are 1
  mode_view mode;
  /// `network::is_general`. Each loop is compiled for both values, so that the modes cost a standard system nothing.
  bool general;

  HOST_DEVICE std::uint32_t source_count() const { return neuron_count + inputs.count; }
  HOST_DEVICE std::uint32_t weight(std::uint32_t synapse) const { return weights != nullptr ? weights[synapse] : 1; }
};

// What is placed must outlive the arena.
rule_tables_view place(const rule_tables& tables, arena& memory);
inputs_view place_inputs(const network& system, arena& memory);
system_view place(const network& system, const rule_tables& tables, arena& memory);

/// One thread's array. On the GPU, the arrays of neighbouring threads interleave.
template <class T>
struct strided {
  T* first;
  std::uint32_t stride;

  HOST_DEVICE T& operator[](std::uint32_t i) const { return first[i * stride]; }
};

}  // namespace spikemine::snp
