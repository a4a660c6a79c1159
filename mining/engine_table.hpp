#pragma once

#include <span>
#include <string_view>

#include <spikemine/mining_options.hpp>

#include "mining/candidates.hpp"
#include "mining/event_stream.hpp"

namespace spikemine {

/// All that the search, the forecast, the sharing of work and the front ends know of an engine.
struct engine_traits {
  mining_engine engine;
  std::string_view name;
  /// Whether `mining_options::preelim` applies.
  bool has_preelim;
  /// About how long a batch takes one CPU thread.
  double (*cpu_seconds)(const event_stream&, const candidate_batch&);
  /// A number that the GPU's time for a batch grows in step with; null if `cpu_seconds` is one.
  double (*gpu_units)(const event_stream&, const candidate_batch&);
  /// Whether the GPU's fixed cost grows with the stream, however few the candidates are.
  bool gpu_start_is_per_spike;
};

std::span<const engine_traits> all_engines();

/// `mining_engine::automatic` is the first of `all_engines`.
const engine_traits& traits_of(mining_engine engine);

inline std::string_view name_of(mining_engine engine) { return traits_of(engine).name; }

/// Also takes "auto". Throws `input_error` for any other name.
mining_engine engine_named(std::string_view name);

}  // namespace spikemine
