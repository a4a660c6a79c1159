#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/snp_model.hpp>

#include "core/host_device.hpp"
#include "snp/model/guard.hpp"

namespace spikemine::snp {

/// Spikes, or anti-spikes if it is negative.
using signed_count = std::int32_t;

HOST_DEVICE constexpr spike_count magnitude(signed_count count) {
  return count < 0 ? -static_cast<spike_count>(count) : static_cast<spike_count>(count);
}

/// An index into `network::guards`.
using guard_id = std::uint32_t;

/// The guard of a rule that applies only when the neuron holds just the spikes that it consumes.
inline constexpr guard_id exact_count = 0;

struct guard {
  count_set counts;
  /// As the user wrote it.
  std::string text;
  guard_syntax syntax = guard_syntax::powers;
  /// Whether it counts anti-spikes.
  bool anti = false;
};

/// E/a^c -> a^p; d. It forgets if it produces nothing.
struct rule {
  guard_id guard = exact_count;
  signed_count consumed = 1;
  signed_count produced = 0;
  std::uint32_t delay = 0;

  bool operator==(const rule&) const = default;
};

struct input {
  std::string name;
  std::vector<spike_count> train;
};

struct synapse {
  neuron_id target = 0;
  std::uint32_t weight = 1;
};

/// What sends spikes: the neurons, and after them the inputs.
using source_id = std::uint32_t;

/// The definition of a system, in the arrays that the engines read. `network_builder` makes one.
///
/// This is the sparse form of M: the row of a rule is its neuron's synapses times the spikes that it produces, less the
/// spikes that it consumes.
struct network {
  std::vector<std::string> names;
  std::vector<spike_count> initial;
  /// Empty unless the system has anti-spikes, at the start or in a rule.
  std::vector<spike_count> initial_anti;

  firing_mode mode = firing_mode::synchronous;
  /// These count only in their own modes. The bound is 0 if there is none, and each set is ascending.
  std::uint32_t bound = 0;
  std::vector<std::vector<neuron_id>> local_sets;

  /// Neurons with equal rules share one list of them. List 0 is empty.
  std::vector<std::uint32_t> list_of;
  std::vector<std::uint32_t> list_starts{0, 0};
  std::vector<rule> rules;
  std::vector<guard> guards = std::vector<guard>(1);

  std::vector<input> inputs;

  /// By source. The targets of one source are distinct and ascending.
  std::vector<std::uint32_t> synapse_starts;
  std::vector<neuron_id> targets;
  /// Positive; empty if all are 1.
  std::vector<std::uint32_t> weights;

  /// Both ascending.
  std::vector<neuron_id> outputs;
  std::vector<neuron_id> environment;

  std::uint32_t neuron_count() const { return names.size(); }
  std::uint32_t source_count() const { return names.size() + inputs.size(); }
  std::uint32_t list_count() const { return list_starts.size() - 1; }

  bool has_anti_spikes() const { return !initial_anti.empty(); }
  /// Whether it needs the engines' general code, which knows every mode and signed counts.
  bool is_general() const { return mode != firing_mode::synchronous || has_anti_spikes(); }

  std::span<const rule> rule_list(std::uint32_t list) const {
    return std::span(rules).subspan(list_starts[list], list_starts[list + 1] - list_starts[list]);
  }
  std::span<const rule> rules_of(neuron_id neuron) const { return rule_list(list_of[neuron]); }

  /// A rule's guard is about the neuron's whole count.
  bool applies(const rule& candidate, signed_count count) const {
    if (candidate.guard == exact_count) return count == candidate.consumed;
    return (count < 0) == (candidate.consumed < 0) && magnitude(count) >= magnitude(candidate.consumed) &&
           guards[candidate.guard].counts.contains(magnitude(count));
  }

  /// Calls `visit(synapse)` for each synapse that leaves a source.
  template <class Visit>
  void for_each_synapse(source_id source, Visit visit) const {
    for (std::uint32_t i = synapse_starts[source]; i < synapse_starts[source + 1]; ++i) {
      visit(synapse{targets[i], weights.empty() ? 1 : weights[i]});
    }
  }

  bool is_environment(neuron_id neuron) const;
  bool is_output(neuron_id neuron) const;

  /// The steps until every train is used up.
  std::uint32_t input_length() const;
};

void sort_and_deduplicate(std::vector<neuron_id>& neurons);

/// Entry `i` of the two arrays in which the public types keep signed counts. The second may be empty.
inline signed_count signed_at(std::span<const spike_count> spikes, std::span<const spike_count> anti, std::size_t i) {
  return static_cast<signed_count>(spikes[i] - (anti.empty() ? 0 : anti[i]));
}

inline signed_count count_in(const state& current, neuron_id neuron) {
  return signed_at(current.spikes, current.anti_spikes, neuron);
}

inline signed_count pending_in(const state::closed_neuron& closed) {
  return static_cast<signed_count>(closed.anti ? -closed.pending : closed.pending);
}

/// The engines keep signed counts modulo 2^32. This leaves their spikes in `counts`, and gives their anti-spikes.
std::vector<spike_count> take_anti_spikes(std::span<spike_count> counts);

/// Signed, modulo 2^32.
std::vector<spike_count> initial_counts(const network& system);

state initial_state(const network& system);

void set_initial_count(network& system, neuron_id neuron, signed_count count);

/// Throws `input_error` if there is none of that name.
neuron_id find_neuron(const network& system, std::string_view name);

/// The output whose spikes make numbers. Throws `input_error` unless there is exactly one.
neuron_id sole_output(const network& system);

/// Adds outputs. Those without rules become part of the environment.
void add_outputs(network& system, std::span<const neuron_id> neurons);

/// For each source, the most spikes or anti-spikes that it can send in one step.
std::vector<spike_count> largest_emissions(const network& system);

/// For each neuron, the most spikes and anti-spikes together that can reach it in one step. Throws like `check_inflow`.
std::vector<spike_count> largest_inflows(const network& system);

/// Throws `limit_error` if a neuron could receive more than `max_spikes` in one step. The engines rely on this.
void check_inflow(const network& system);

/// For each source, bit i is set if its sending makes `watched[i]` spike, as an output would.
std::vector<std::uint32_t> signals_for(const network& system, std::span<const neuron_id> watched);

/// For each source, what each spike that it sends adds to the train of `watched`, taken as an output.
std::vector<std::uint32_t> train_weights(const network& system, neuron_id watched);

/// For each neuron the number of its first rule, and then one past the last rule.
std::vector<rule_number> first_rule_numbers(const network& system);

/// "a^2/a -> a; 1". An anti-spike is "_a".
std::string rule_text(const network& system, const rule& described);

/// The error for a count that passed `max_spikes`.
[[noreturn]] void throw_overflow(const network& system, neuron_id neuron, std::uint64_t step);

}  // namespace spikemine::snp
