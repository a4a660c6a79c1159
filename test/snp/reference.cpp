#include "test/snp/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/random.hpp"
#include "snp/formats/read.hpp"
#include "snp/model/builder.hpp"

namespace spikemine::test {
namespace {

constexpr int no_rule = -1;

std::vector<plain_synapse> random_synapses(random_source& random, const system_shape& shape) {
  std::vector<plain_synapse> synapses(random.between(1, shape.most_synapses));
  for (plain_synapse& each : synapses) {
    each = {static_cast<int>(random.below(shape.neurons)), shape.weights && random.chance(0.2) ? 2 : 1};
  }
  return synapses;
}

plain_rule random_rule(random_source& random, const system_shape& shape) {
  const auto draw = [&](int low, int high) { return static_cast<int>(random.between(low, high)); };
  const int first = random.chance(0.03) ? draw(60, 200) : draw(1, 3);
  return {first, random.chance(0.5) ? 0 : draw(1, 3), random.chance(0.5) ? first : draw(1, 3),
          random.chance(0.2) ? 0 : draw(1, 5) / 5 + 1, shape.delays && random.chance(0.3) ? draw(1, 3) : 0};
}

std::vector<int> applicable(const plain_system& system, const plain_state& now, std::size_t neuron) {
  std::vector<int> found;
  for (int i = 0; now.steps_left[neuron] == 0 && i < std::ssize(system.neurons[neuron].rules); ++i) {
    const plain_rule& each = system.neurons[neuron].rules[i];
    const long count = each.consumed < 0 ? -now.spikes[neuron] : now.spikes[neuron];
    const bool in_guard =
        count == each.first || (each.period > 0 && count > each.first && (count - each.first) % each.period == 0);
    if (in_guard && count >= std::abs(each.consumed)) found.push_back(i);
  }
  return found;
}

bool has_input_left(const plain_system& system, const plain_state& now) {
  return std::ranges::any_of(system.inputs,
                             [&](const plain_input& each) { return now.position < std::ssize(each.train); });
}

bool halted(const plain_system& system, const plain_state& now) {
  for (std::size_t i = 0; i < system.neurons.size(); ++i) {
    if (now.steps_left[i] > 0 || !applicable(system, now, i).empty()) return false;
  }
  return !has_input_left(system, now);
}

std::set<int> able_neurons(const plain_system& system, const plain_state& now) {
  std::set<int> able;
  for (int i = 0; i < std::ssize(system.neurons); ++i) {
    if (!applicable(system, now, i).empty()) able.insert(i);
  }
  return able;
}

/// In a sequential mode, those that may fire.
std::set<int> contenders(const plain_system& system, const plain_state& now, const std::set<int>& able) {
  using enum snp::firing_mode;
  const bool most = system.mode == max_sequential || system.mode == max_pseudo_sequential;
  const auto beats = [&](int a, int b) {
    return most ? std::abs(now.spikes[a]) > std::abs(now.spikes[b]) : std::abs(now.spikes[a]) < std::abs(now.spikes[b]);
  };
  if (system.mode == sequential || able.empty()) return able;
  std::set<int> left = able;
  std::erase_if(left, [&, best = std::ranges::min(able, beats)](int neuron) { return beats(best, neuron); });
  return left;
}

/// With those that the bound or the sets make fire as well.
std::set<int> with_forced(const plain_system& system, const plain_state& now, const std::set<int>& able,
                          std::set<int> firing) {
  for (const int neuron : able) {
    if (system.mode == snp::firing_mode::bounded && now.waited[neuron] == system.bound - 1) firing.insert(neuron);
  }
  for (std::size_t before = 0; before != firing.size();) {
    before = firing.size();
    for (const std::set<int>& set : system.local_sets) {
      if (std::ranges::none_of(set, [&](int neuron) { return firing.contains(neuron); })) continue;
      std::ranges::copy_if(set, std::inserter(firing, firing.end()), [&](int neuron) { return able.contains(neuron); });
    }
  }
  return firing;
}

bool fires_one(snp::firing_mode mode) {
  using enum snp::firing_mode;
  return mode == sequential || mode == max_sequential || mode == min_sequential;
}

bool mode_allows(const plain_system& system, const plain_state& now, const std::set<int>& able,
                 const std::set<int>& firing) {
  if (system.mode == snp::firing_mode::synchronous || able.empty()) return firing == able;
  if (system.is_asynchronous()) return firing == with_forced(system, now, able, firing);
  const std::set<int> allowed = contenders(system, now, able);
  return fires_one(system.mode) ? firing.size() == 1 && allowed.contains(*firing.begin()) : firing == allowed;
}

std::set<int> drawn_neurons(const plain_system& system, const plain_state& now, std::uint64_t key) {
  std::set<int> able = able_neurons(system, now);
  if (system.mode == snp::firing_mode::synchronous || able.empty()) return able;
  if (system.is_asynchronous()) {
    std::set<int> willing = able;
    std::erase_if(willing, [&](int neuron) { return mix(key + neuron) % 2 == 0; });
    return with_forced(system, now, able, willing);
  }
  if (!fires_one(system.mode)) return contenders(system, now, able);
  return {std::ranges::max(contenders(system, now, able), {}, [&](int neuron) {
    auto x = static_cast<std::uint32_t>(mix(key) + neuron);
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
  })};
}

plain_step take_step(const plain_system& system, const plain_state& from, const std::vector<int>& chosen) {
  const std::size_t n = system.neurons.size();
  plain_step step{from, std::vector<long>(n), std::vector<long>(n), std::vector<bool>(n)};
  plain_state& next = step.next;
  snp::rule_number first_rule = 1;
  for (std::size_t i = 0; i < n; first_rule += system.neurons[i++].rules.size()) {
    if (chosen[i] != no_rule) {
      const plain_rule& used = system.neurons[i].rules[chosen[i]];
      step.rules.push_back(first_rule + chosen[i]);
      next.spikes[i] -= used.consumed;
      next.steps_left[i] = used.delay + 1;
      next.pending[i] = used.produced;
    }
    if (next.steps_left[i] == 1) step.sent[i] = std::exchange(next.pending[i], 0);
    if (next.steps_left[i] > 0) --next.steps_left[i];
    for (const plain_synapse& link : system.neurons[i].synapses) {
      step.received[link.target] += step.sent[i] * link.weight;
      if (step.sent[i] != 0) step.reached[link.target] = true;
    }
  }
  for (const plain_input& input : system.inputs) {
    if (from.position >= std::ssize(input.train)) continue;
    for (const plain_synapse& link : input.synapses) {
      step.received[link.target] += input.train[from.position] * link.weight;
      if (input.train[from.position] != 0) step.reached[link.target] = true;
    }
  }
  if (has_input_left(system, from)) ++next.position;
  for (std::size_t i = 0; i < n; ++i) {
    if (system.is_environment(i)) continue;
    if (next.steps_left[i] > 0) step.lost += std::abs(step.received[i]);
    if (next.steps_left[i] == 0) next.spikes[i] += step.received[i];
    if (system.mode != snp::firing_mode::bounded) continue;
    const bool waits = chosen[i] == no_rule && !applicable(system, from, i).empty() && step.received[i] == 0;
    next.waited[i] = waits ? from.waited[i] + 1 : 0;
  }
  return step;
}

}  // namespace

bool plain_system::is_environment(int neuron) const {
  return neurons[neuron].rules.empty() && std::ranges::count(outputs, neuron) > 0;
}

bool plain_step::spiked(const plain_system& system, int neuron) const {
  return system.neurons[neuron].rules.empty() ? reached[neuron] : sent[neuron] != 0;
}

bool plain_system::has_anti_spikes() const {
  const auto is_anti = [](const plain_rule& each) { return each.consumed < 0 || each.produced < 0; };
  return std::ranges::any_of(
      neurons, [&](const plain_neuron& each) { return each.spikes < 0 || std::ranges::any_of(each.rules, is_anti); });
}

bool plain_system::is_asynchronous() const {
  using enum snp::firing_mode;
  return mode == asynchronous || mode == bounded || mode == locally_synchronous;
}

system_shape in_some_mode(system_shape shape, int seed) {
  shape.mode = static_cast<snp::firing_mode>(seed % 9);
  shape.anti_spikes = seed % 18 >= 9;
  return shape;
}

plain_system random_system(std::uint64_t seed, const system_shape& shape) {
  random_source random(seed);
  plain_system system;
  for (int i = 0; i < shape.neurons; ++i) {
    plain_neuron& added = system.neurons.emplace_back(plain_neuron{static_cast<int>(random.below(4))});
    for (auto left = random.chance(0.15) ? 0 : random.between(1, 3); left > 0; --left) {
      added.rules.push_back(random_rule(random, shape));
    }
    added.synapses = random_synapses(random, shape);
    if (i >= shape.neurons - shape.outputs) system.outputs.push_back(i);
    if (system.is_environment(i)) added.spikes = 0;
  }
  for (auto left = shape.inputs ? random.below(3) : 0; left > 0; --left) {
    plain_input& added =
        system.inputs.emplace_back(plain_input{std::vector<int>(random.below(6)), random_synapses(random, shape)});
    for (int& count : added.train) count = static_cast<int>(random.below(3));
  }
  for (plain_neuron& each : system.neurons) {
    if (!shape.anti_spikes) break;
    if (random.chance(0.3)) each.spikes *= -1;
    for (plain_rule& rule : each.rules) {
      if (random.chance(0.35)) rule.consumed *= -1;
      if (random.chance(0.35)) rule.produced *= -1;
    }
  }
  system.mode = shape.mode;
  if (shape.mode == snp::firing_mode::bounded) system.bound = static_cast<int>(random.between(2, 4));
  if (shape.mode == snp::firing_mode::locally_synchronous)
    system.local_sets.resize(random.between(1, 3) + shape.neurons / 20);
  for (std::set<int>& set : system.local_sets) {
    for (auto left = random.between(1, 3); left > 0; --left) set.insert(static_cast<int>(random.below(shape.neurons)));
  }
  return system;
}

snp::model to_model(const plain_system& system) {
  snp::network_builder builder(1U << 30);
  const auto connect = [&](snp::source_id source, const std::vector<plain_synapse>& synapses) {
    for (const plain_synapse& link : synapses) builder.add_synapse(source, link.target, link.weight);
  };
  for (const plain_neuron& each : system.neurons) {
    const snp::neuron_id neuron = builder.add_neuron(fmt::format("n{{{}}}", builder.names().size()));
    builder.set_count(neuron, each.spikes);
    for (const plain_rule& rule : each.rules) {
      const snp::guard_id guard =
          rule.consumed < 0
              ? builder.add_guard(fmt::format("_a{{{}}}(_a{{{}}})*", rule.first, rule.period), snp::guard_syntax::java)
              : builder.add_guard(fmt::format("a^{}(a^{})*", rule.first, rule.period), snp::guard_syntax::powers);
      builder.add_rule(neuron, {guard, rule.consumed, rule.produced, static_cast<std::uint32_t>(rule.delay)});
    }
    connect(neuron, each.synapses);
  }
  for (std::size_t i = 0; i < system.inputs.size(); ++i) {
    const plain_input& each = system.inputs[i];
    connect(builder.add_input(fmt::format("in{}", i), {each.train.begin(), each.train.end()}), each.synapses);
  }
  for (const int output : system.outputs) builder.add_output(output);
  std::vector<std::vector<snp::neuron_id>> sets;
  sets.reserve(system.local_sets.size());
  for (const std::set<int>& set : system.local_sets) sets.emplace_back(set.begin(), set.end());
  builder.set_mode(system.mode, system.bound, sets);
  return snp::model(std::move(builder).finish());
}

snp::model model_from(const std::string& text, std::string* warnings) {
  const job host({.threads = 1, .on_warning = [&](std::string_view message) {
                    if (warnings != nullptr) *warnings += std::string(message) + '\n';
                  }});
  return snp::model(snp::read_network("model", {}, [&](const std::string&) { return text; }, host));
}

plain_state first_state(const plain_system& system) {
  plain_state start{{}, std::vector<int>(system.neurons.size()), std::vector<int>(system.neurons.size())};
  start.waited.resize(system.neurons.size());
  for (const plain_neuron& each : system.neurons) start.spikes.push_back(each.spikes);
  return start;
}

snp::state to_state(const plain_system& system, const plain_state& plain) {
  snp::state converted{.input_position = static_cast<std::uint32_t>(plain.position)};
  const bool has_anti_spikes = system.has_anti_spikes();
  for (snp::neuron_id i = 0; i < plain.spikes.size(); ++i) {
    converted.spikes.push_back(std::max(plain.spikes[i], 0L));
    if (has_anti_spikes) converted.anti_spikes.push_back(std::max(-plain.spikes[i], 0L));
    if (plain.waited[i] > 0) converted.waiting.push_back({i, static_cast<std::uint32_t>(plain.waited[i])});
    if (plain.steps_left[i] == 0) continue;
    converted.closed.push_back({i, static_cast<std::uint32_t>(plain.steps_left[i]),
                                static_cast<snp::spike_count>(std::abs(plain.pending[i])), plain.pending[i] < 0});
  }
  return converted;
}

std::optional<std::uint32_t> number_of(const plain_system& system, const snp::run_result& run) {
  const std::vector<snp::spike_count>& train = run.outputs[0];
  if (system.is_asynchronous())
    return run.halted ? std::optional(std::reduce(train.begin(), train.end())) : std::nullopt;
  std::vector<std::uint32_t> spikes;
  for (std::uint32_t step = 0; step < run.steps; ++step) {
    if (train[step] > 0) spikes.push_back(step);
  }
  return spikes.size() >= 2 ? std::optional(spikes[1] - spikes[0]) : std::nullopt;
}

std::vector<plain_step> all_steps(const plain_system& system, const plain_state& from) {
  if (halted(system, from)) return {};
  const std::set<int> able = able_neurons(system, from);
  std::vector<std::vector<int>> vectors{std::vector(system.neurons.size(), no_rule)};
  for (const int neuron : able) {
    std::vector<std::vector<int>> longer;
    if (system.mode != snp::firing_mode::synchronous) longer = vectors;
    for (const int rule : applicable(system, from, neuron)) {
      for (const std::vector<int>& chosen : vectors) longer.emplace_back(chosen)[neuron] = rule;
    }
    vectors = std::move(longer);
  }
  std::vector<plain_step> steps;
  for (const std::vector<int>& chosen : vectors) {
    std::set<int> firing = able;
    std::erase_if(firing, [&](int neuron) { return chosen[neuron] == no_rule; });
    if (!mode_allows(system, from, able, firing)) continue;
    plain_step step = take_step(system, from, chosen);
    if (!firing.empty() || step.next != from) steps.push_back(std::move(step));
  }
  return steps;
}

snp::run_result reference_run(const plain_system& system, std::uint32_t steps, std::uint32_t seed, std::uint32_t run) {
  plain_state now = first_state(system);
  snp::run_result result{.outputs = std::vector<std::vector<snp::spike_count>>(system.outputs.size()),
                         .trace = {{to_state(system, now)}}};
  if (system.has_anti_spikes()) result.anti_outputs = result.outputs;
  std::vector<tick> times;
  std::vector<channel_id> senders;
  while (result.steps < steps && !halted(system, now)) {
    const std::uint64_t key = mix((std::uint64_t{seed} << 32) + run) + (std::uint64_t{++result.steps} << 32);
    std::vector chosen(system.neurons.size(), no_rule);
    for (const int i : drawn_neurons(system, now, key)) {
      const std::vector<int> rules = applicable(system, now, i);
      chosen[i] = rules[(mix(key + i) >> 32) * rules.size() >> 32];
    }
    const plain_step step = take_step(system, now, chosen);
    now = step.next;
    result.lost_spikes += step.lost;
    result.trace.rules.push_back(step.rules);
    result.trace.states.push_back(to_state(system, now));
    for (std::size_t i = 0; i < system.outputs.size(); ++i) {
      const long shown = (system.is_environment(system.outputs[i]) ? step.received : step.sent)[system.outputs[i]];
      result.outputs[i].push_back(std::max(shown, 0L));
      if (!result.anti_outputs.empty()) result.anti_outputs[i].push_back(std::max(-shown, 0L));
    }
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (step.sent[i] != 0) senders.push_back(i);
    }
    times.resize(senders.size(), result.steps * millisecond);
  }
  std::vector<channel> channels(system.neurons.size());
  for (std::size_t i = 0; i < channels.size(); ++i) channels[i].label = fmt::format("n{{{}}}", i);
  result.firings = recording(channels, times, senders);
  result.halted = halted(system, now);
  result.spikes = result.trace.states.back().spikes;
  result.anti_spikes = result.trace.states.back().anti_spikes;
  return result;
}

plain_search reference_search(const plain_system& system, const snp::search_bounds& bounds) {
  plain_search found;
  snp::explore_result& result = found.result;
  std::set<snp::rule_number> used;
  for (std::set<plain_state> level{first_state(system)}; !level.empty();) {
    const std::uint32_t depth = result.new_states_per_level.size();
    result.new_states_per_level.push_back(level.size());
    result.states += level.size();
    for (const plain_state& each : level) found.levels[each] = depth;
    const auto halting = std::ranges::count_if(level, [&](const plain_state& each) { return halted(system, each); });
    result.halting += halting;
    if (depth == bounds.max_depth && halting < std::ssize(level)) {
      result.end = snp::search_end::max_depth;
      return found;
    }
    std::map<plain_state, std::vector<plain_step>> steps;
    std::set<plain_state> next;
    std::uint64_t edges = 0;
    for (const plain_state& each : level) {
      std::set<plain_state> successors;
      for (const plain_step& step : steps[each] = all_steps(system, each)) {
        successors.insert(step.next);
        used.insert(step.rules.begin(), step.rules.end());
        if (!found.levels.contains(step.next)) next.insert(step.next);
      }
      edges += successors.size();
    }
    if (bounds.max_states && result.states + next.size() > *bounds.max_states) {
      result.end = snp::search_end::max_states;
      return found;
    }
    result.edges += edges;
    found.steps.merge(steps);
    level = std::move(next);
  }
  snp::rule_number number = 0;
  for (const plain_neuron& each : system.neurons) {
    for (std::size_t i = 0; i < each.rules.size(); ++i) {
      if (!used.contains(++number)) result.unused_rules.push_back(number);
    }
  }
  return found;
}

}  // namespace spikemine::test
