#pragma once

// A plain simulator, written from docs/snp-semantics.md. It shares no code with the engines.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <spikemine/snp.hpp>

namespace spikemine::test {

/// It applies at `first` spikes, and every `period` after that unless that is 0. Those are anti-spikes if it consumes
/// a negative count.
struct plain_rule {
  int first = 1;
  int period = 0;
  int consumed = 1;
  int produced = 0;
  int delay = 0;
};

struct plain_synapse {
  int target = 0;
  int weight = 1;
};

struct plain_neuron {
  int spikes = 0;
  std::vector<plain_rule> rules;
  std::vector<plain_synapse> synapses;
};

struct plain_input {
  std::vector<int> train;
  std::vector<plain_synapse> synapses;
};

/// Neuron i is named "n{i}".
struct plain_system {
  std::vector<plain_neuron> neurons;
  std::vector<plain_input> inputs;
  std::vector<int> outputs;
  snp::firing_mode mode = snp::firing_mode::synchronous;
  int bound = 0;
  std::vector<std::set<int>> local_sets;

  bool has_anti_spikes() const;
  bool is_asynchronous() const;
  bool is_environment(int neuron) const;
};

struct system_shape {
  int neurons = 5;
  bool delays = true;
  bool inputs = true;
  int outputs = 1;
  int most_synapses = 3;
  bool weights = true;
  snp::firing_mode mode = snp::firing_mode::synchronous;
  bool anti_spikes = false;
};

/// The shape in a mode, and with anti-spikes or not. Any 18 seeds in a row give all that there are.
system_shape in_some_mode(system_shape shape, int seed);

plain_system random_system(std::uint64_t seed, const system_shape& shape);
snp::model to_model(const plain_system& system);

/// A model from the text of a file. Warnings are added to `warnings`, if given.
snp::model model_from(const std::string& text, std::string* warnings = nullptr);

struct plain_state {
  std::vector<long> spikes;
  std::vector<int> steps_left;
  std::vector<int> pending;
  int position = 0;
  std::vector<int> waited;

  auto operator<=>(const plain_state&) const = default;
};

struct plain_step {
  plain_state next;
  /// Of each neuron.
  std::vector<long> sent;
  std::vector<long> received;
  std::vector<bool> reached;
  long lost = 0;
  std::vector<snp::rule_number> rules;

  bool spiked(const plain_system& system, int neuron) const;
};

plain_state first_state(const plain_system& system);
snp::state to_state(const plain_system& system, const plain_state& plain);

/// What a run has generated, if anything.
std::optional<std::uint32_t> number_of(const plain_system& system, const snp::run_result& run);

/// One for each spiking vector; none if the system has halted. A step in which nothing at all happens is left out.
std::vector<plain_step> all_steps(const plain_system& system, const plain_state& from);

/// With its trace and its firings.
snp::run_result reference_run(const plain_system& system, std::uint32_t steps, std::uint32_t seed,
                              std::uint32_t run = 0);

struct plain_search {
  std::map<plain_state, std::uint32_t> levels;
  /// Of the states that were expanded.
  std::map<plain_state, std::vector<plain_step>> steps;
  /// The counts, `end` and the unused rules.
  snp::explore_result result;
};

plain_search reference_search(const plain_system& system, const snp::search_bounds& bounds);

}  // namespace spikemine::test
