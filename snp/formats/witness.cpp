#include "snp/formats/witness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "snp/formats/document.hpp"
#include "snp/formats/reading.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::snp {
namespace {

void set_case(document::node stored, model& system) {
  const document::node counts = stored.require("set");
  for (const std::string_view neuron : counts.keys()) {
    const signed_count count =
        checked_signed_count(parse_integer(counts.require(neuron).text("a count"), "a count"), "a count");
    count < 0 ? system.set_anti_spikes(neuron, magnitude(count)) : system.set_spikes(neuron, count);
  }
  const document::node trains = stored.require("input");
  for (const std::string_view name : trains.keys())
    system.set_input(name, parse_train(trains.require(name).text("a train")));
}

stored_witness witness_in(document::node stored, model& system) {
  if (const auto version = stored.require("version").text("the version");
      version == std::to_string(case_witness_format_version)) {
    set_case(stored, system);
  } else if (version != std::to_string(witness_format_version)) {
    throw input_error(fmt::format("the witness has version {}, which needs a newer spikemine", in_quotes(version)));
  }
  if (const auto mode = stored.find("mode"); mode && mode_named(mode->text("the mode")) != system.mode()) {
    throw input_error(fmt::format("the witness is of the {0} mode; give --mode {0}", mode->text("the mode")));
  }
  stored_witness witness;
  if (const auto claim = stored.find("find")) witness.claim = claim->text("find");
  if (const auto start = stored.find("cycle_start")) {
    witness.path.cycle_start = parse_count(start->text("cycle_start"), "cycle_start");
  }
  for (const document::node step : stored.require("steps").items("the steps")) {
    witness.path.states.push_back(system.parse_state(step.require("state").text("a state")));
    std::vector<rule_number>& rules = witness.path.rules.emplace_back();
    for (const document::node number : step.require("rules").items("the rules")) {
      rules.push_back(parse_integer(number.text("a rule"), "a rule"));
    }
    std::ranges::sort(rules);
  }
  if (witness.path.rules.empty() || !witness.path.rules.back().empty()) {
    throw input_error("the steps must end with a state that has no rules");
  }
  witness.path.rules.pop_back();
  return witness;
}

}  // namespace

stored_witness read_witness(std::string_view text, std::string_view name, model& system, const job& host) {
  stored_witness witness;
  in_file(name, [&] {
    constexpr const char* how = "save one with: snp explore MODEL --find CONDITIONS -o witness.json";
    if (!trim(text).starts_with('{')) throw input_error(fmt::format("a witness is JSON; {}", how));
    const document tree = parse_json(text, host.memory_budget());
    const std::optional<document::node> stored =
        tree.root().find("counterexample").value_or(tree.root()).find("witness");
    if (!stored || stored->type() != document::kind::map)
      throw input_error(fmt::format("it holds no witness; {}", how));
    witness = witness_in(*stored, system);
  });
  return witness;
}

}  // namespace spikemine::snp
