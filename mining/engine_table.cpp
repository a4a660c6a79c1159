#include "mining/engine_table.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <string>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "mining/lists/lists.hpp"
#include "mining/scan/scanner.hpp"

namespace spikemine {
namespace {

/// An automaton meets only its own channels' spikes on the CPU, but every spike on the GPU.
double automaton_steps(const event_stream& stream, const candidate_batch& batch) {
  return static_cast<double>(stream.size()) * batch.size() * (batch.stem_size() + 1);
}

constexpr std::array engine_rows{
    engine_traits{mining_engine::lists, "lists", false, estimate_list_seconds, nullptr, false},
    engine_traits{mining_engine::ptpe, "ptpe", true, estimate_scan_seconds, automaton_steps, true},
    engine_traits{mining_engine::mtpe, "mtpe", true, estimate_scan_seconds, automaton_steps, false},
    engine_traits{mining_engine::hybrid, "hybrid", true, estimate_scan_seconds, automaton_steps, false},
};

}  // namespace

std::span<const engine_traits> all_engines() { return engine_rows; }

const engine_traits& traits_of(mining_engine engine) {
  for (const engine_traits& each : engine_rows) {
    if (each.engine == engine || engine == mining_engine::automatic) return each;
  }
  throw std::logic_error("an engine has no row in the table of engines");
}

mining_engine engine_named(std::string_view name) {
  if (name == "auto") return mining_engine::automatic;
  std::string names = "auto";
  for (const engine_traits& each : engine_rows) {
    if (each.name == name) return each.engine;
    names += fmt::format(", {}", each.name);
  }
  throw input_error(fmt::format("engine is {}, but must be one of {}", in_quotes(name), names));
}

}  // namespace spikemine
