#include "snp/search/host_system.hpp"

#include <algorithm>

#include "snp/search/packed_step.hpp"

namespace spikemine::snp {

host_system::host_system(const state_layout& layout, job& host)
    : cpu_(make_cpu_engine(host)),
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
