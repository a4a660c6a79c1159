#include "snp/search/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "snp/model/walk.hpp"
#include "snp/search/question.hpp"

namespace spikemine::snp {
namespace {

void check(bool holds, std::string_view otherwise) {
  if (!holds) throw input_error(fmt::format("the witness does not hold: {}", otherwise));
}

void take_step(walk& path, const computation& witness, std::size_t step) {
  check(!path.halted(), fmt::format("the system halts before step {}", step));
  try {
    path.apply(witness.rules[step - 1]);
  } catch (const input_error& cause) {
    check(false, fmt::format("in step {}, {}", step, cause.what()));
  }
  check(path.current() == witness.states[step], fmt::format("step {} leads to another state than it says", step));
}

bool meets(const question& asked, const walk& path, const computation& witness,
           std::span<const std::uint64_t> memories) {
  if (asked.nonhalting && !witness.cycle_start) return false;
  const auto read = [&](instruction each) -> formula_value {
    if (each.kind == opcode::count) return {count_in(path.current(), each.operand)};
    if (each.kind == opcode::observed) return asked.past.observers[each.operand].value_of(memories[each.operand]);
    if (each.kind == opcode::step) return {std::ssize(witness.rules)};
    return {path.halted() ? 1 : 0};
  };
  return asked.goal.code.empty() || asked.goal.checked(asked.goal.view().evaluate(read)) != 0;
}

}  // namespace

run_result replay_witness(const network& system, const computation& witness, std::string_view claim, const job& host) {
  const question asked = claim.empty() ? question{} : parse_question(claim, system);
  std::vector<std::uint64_t> memories(asked.past.observers.size());
  walk path(system);
  check(witness.states.size() == witness.rules.size() + 1, "it must have one more state than steps");
  check(witness.states[0] == path.current(), "it starts from another state; give the same --set and --input");
  run_result result{.steps = static_cast<std::uint32_t>(witness.rules.size()), .trace = witness};
  result.outputs.resize(system.outputs.size());
  for (std::size_t step = 1; step <= witness.rules.size(); ++step) {
    host.check_stop();
    take_step(path, witness, step);
    for (std::size_t i = 0; i < system.outputs.size(); ++i) {
      result.outputs[i].push_back(path.output_of(system.outputs[i]));
    }
    for (std::size_t i = 0; i < memories.size(); ++i) {
      const observer& each = asked.past.observers[i];
      memories[i] = each.after(memories[i], step, path.spiked(each.neuron), path.output_of(each.neuron));
    }
  }
  if (const auto start = witness.cycle_start) {
    check(*start < witness.rules.size() && witness.states[*start] == path.current(), "its cycle does not close");
    check(std::ranges::any_of(std::span(witness.rules).subspan(*start), [](const auto& used) { return !used.empty(); }),
          "no neuron fires in its cycle");
  }
  check(meets(asked, path, witness, memories), "its end does not meet " + in_quotes(claim));
  result.halted = path.halted();
  result.spikes = path.current().spikes;
  result.anti_spikes = path.current().anti_spikes;
  for (std::size_t i = 0; system.has_anti_spikes() && i < result.outputs.size(); ++i) {
    result.anti_outputs.push_back(take_anti_spikes(result.outputs[i]));
  }
  result.lost_spikes = path.lost_spikes();
  if (result.lost_spikes > 0) host.warn(counted(result.lost_spikes, "spike") + " lost at closed neurons");
  return result;
}

}  // namespace spikemine::snp
