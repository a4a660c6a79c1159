#include "snp/search/host_system.hpp"

#include <algorithm>

#include "snp/search/packed_step.hpp"

namespace spikemine::snp {

host_system::host_system(const state_layout& layout, job& host)
    : layout_(layout),
      cpu_(make_cpu_engine(host)),
      memory_(*cpu_),
      system_(layout.place(memory_)),
      first_rules_(first_rule_numbers(layout.system())) {}

state_survey host_system::survey(const word* state) const {
  const auto no_mark = [](std::uint64_t) {};
  return system_.general ? system_.survey<true>(state, no_mark) : system_.survey<false>(state, no_mark);
}

void host_system::make_successor(const word* state, std::uint64_t choice, std::span<word> next) const {
  const auto no_carry = [](std::uint32_t, word) {};
  if (system_.general) return snp::make_successor<true>(system_, state, choice, {next.data(), 1}, no_carry);
  snp::make_successor<false>(system_, state, choice, {next.data(), 1}, no_carry);
}

void host_system::check_goal(const word* state) const {
  const formula& goal = layout_.asked().goal;
  // Conditions without arithmetic or trains cannot fail, and can have many goals.
  const auto can_fail = [](instruction each) {
    return (each.kind >= opcode::add && each.kind <= opcode::power) || each.kind == opcode::negate ||
           each.kind == opcode::absolute;
  };
  if (!layout_.asked().past.is_unbounded() && std::ranges::none_of(goal.code, can_fail)) return;
  goal.checked(system_.evaluate_goal(state, survey(state).halting));
}

std::vector<signed_count> host_system::outputs_of(const word* state, std::uint64_t choice) {
  const network& system = layout_.system();
  while (train_weights_.size() < system.outputs.size()) {
    train_weights_.push_back(train_weights(system, system.outputs[train_weights_.size()]));
  }
  std::vector<signed_count> shown(system.outputs.size());
  const auto send = [&](source_id source, spike_count spikes) {
    for (std::size_t i = 0; i < shown.size(); ++i)
      shown[i] += static_cast<signed_count>(spikes * train_weights_[i][source]);
  };
  const packed_neurons neurons(system_, state);
  for (std::uint32_t index = 0; index < system_.words; ++index) {
    system_.for_each_busy(index, state[index] & system_.masks[index].timers,
                          [&](neuron_id id) { send(id, neurons.at(id).contents.count_down()); });
  }
  const auto use = [&](packed_neurons::view each, std::uint32_t rule) {
    send(each.id, each.contents.use(system_.rules.actions[each.first_action + rule]));
  };
  spiking_vectors(system_.mode, neurons).pick(choice, use, [](const packed_neurons::view&) {});
  for (std::uint32_t i = 0; i < system_.inputs.count; ++i) {
    send(system_.neuron_count + i, system_.inputs.sent(i, system_.input_position.read(state)));
  }
  return shown;
}

bool host_system::can_idle(const word* state) const {
  const firing_mode mode = system_.mode.kind;
  return is_asynchronous(mode) && mode != firing_mode::bounded && !packed_neurons(system_, state).waiting_shows() &&
         !survey(state).halting;
}

// For a standard system, both kinds of step number the vectors alike.
std::vector<rule_number> host_system::rules_of(const word* state, std::uint64_t choice) const {
  std::vector<rule_number> rules;
  const auto use = [&](const packed_neurons::view& each, std::uint32_t rule) {
    rules.push_back(first_rules_[each.id] + system_.rules.actions[each.first_action + rule].rule);
  };
  const packed_neurons neurons(system_, state);
  spiking_vectors(system_.mode, neurons).pick(choice, use, [](const packed_neurons::view&) {});
  std::ranges::sort(rules);
  return rules;
}

}  // namespace spikemine::snp
