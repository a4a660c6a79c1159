#pragma once

// What the functions of <spikemine/snp.hpp> take and give.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>
#include <spikemine/recording.hpp>
#include <spikemine/snp_model.hpp>

namespace spikemine::snp {

/// Which member of a family to build; docs/snp-formats.md lists the families and what each takes.
struct family_options {
  std::optional<std::uint32_t> size;
  /// The numbers to sort or to sum; for "sat", each clause's literals and then a 0, as in DIMACS.
  std::vector<std::int64_t> values;
  std::optional<std::uint32_t> target;
  std::optional<std::uint32_t> clauses;
  std::optional<std::uint32_t> seed;
};

/// M of C' = C + S·M, with a row for each rule and a column for each neuron, as compressed sparse rows.
struct transition_matrix {
  /// The neuron of each column.
  std::vector<neuron_id> neurons;
  std::vector<std::uint64_t> row_starts;
  std::vector<std::uint32_t> columns;
  std::vector<std::int64_t> values;
};

struct run_options {
  /// The most steps of a computation.
  std::uint32_t steps = 10'000;
  /// With the step and the neuron, it decides every choice.
  std::uint32_t seed = 0;
  bool trace = false;
  bool firings = false;
};

struct run_result {
  bool halted = false;
  std::uint32_t steps = 0;
  /// The final counts, as in `state::spikes`.
  std::vector<spike_count> spikes;
  /// A train of `steps` counts for each of `model::outputs()`.
  std::vector<std::vector<spike_count>> outputs;
  /// Spikes that reached a closed neuron.
  std::uint64_t lost_spikes = 0;
  /// Empty unless asked for.
  computation trace;
  /// Empty unless asked for. A neuron that sends spikes in step t has one spike at t milliseconds.
  recording firings;
  /// The part of the compute time that the steps themselves took.
  double stepping_seconds = 0;
  run_report run;
  /// Like `spikes` and `outputs`, but empty unless the system has anti-spikes.
  std::vector<spike_count> anti_spikes;
  std::vector<std::vector<spike_count>> anti_outputs;
};

struct ensemble_result {
  /// How many runs generated each number, in the sense of `numbers`.
  std::map<std::uint32_t, std::uint64_t> numbers;
  std::uint64_t halted = 0;
  /// The final counts, summed over the runs.
  std::vector<std::uint64_t> total_spikes;
  std::uint64_t lost_spikes = 0;
  double stepping_seconds = 0;
  run_report run;
  /// Empty unless the system has anti-spikes.
  std::vector<std::uint64_t> total_anti_spikes;
};

struct search_bounds {
  /// States this many steps from the start are counted, but not followed.
  std::uint32_t max_depth = 100'000;
  /// The search keeps the levels that hold no more states than this together.
  std::optional<std::uint64_t> max_states;
};

/// Why a search ended. Whatever the cause, its counts are exact for the levels that it reports.
enum class search_end { complete, found, max_depth, max_states, memory };

enum class verdict { found, none, unknown };

struct explore_options {
  search_bounds bounds;
  /// A condition of docs/snp-check.md, such as "halting and r != 42"; or "nonhalting".
  std::optional<std::string> find;
  /// Asks for the reachable states that lead to this one in a step.
  std::optional<state> predecessors_of;
  /// Called once the search has ended: for every state, numbered from 0 in the order of the calls; then for every edge,
  /// with one choice of rules that makes it.
  std::function<void(const state&, std::uint32_t level, bool halting)> on_state;
  std::function<void(std::uint64_t from, std::uint64_t to, std::span<const rule_number> rules)> on_edge;
  /// Like `on_edge`, with what each output shows in the step. Steps that differ in that are different edges.
  std::function<void(std::uint64_t from, std::uint64_t to, std::span<const rule_number> rules,
                     std::span<const std::int32_t> outputs)>
      on_labelled_edge;
};

struct predecessor {
  state from;
  std::uint32_t level = 0;
  std::vector<rule_number> rules;

  bool operator==(const predecessor&) const = default;
};

struct explore_result {
  search_end end = search_end::complete;
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  std::uint64_t halting = 0;
  std::vector<std::uint64_t> new_states_per_level;
  /// Empty unless the search is complete.
  std::vector<rule_number> unused_rules;
  /// To `find`, if that was asked.
  std::optional<verdict> answer;
  computation witness;
  /// One for each state and choice of rules.
  std::vector<predecessor> predecessors;
  /// Of the stored states and their hash table.
  std::uint64_t bytes = 0;
  run_report run;
};

struct numbers_options {
  std::uint32_t up_to = 0;
  /// Counts only computations that halt.
  bool require_halting = false;
  /// Counts only computations whose output never spikes a third time. Not for an asynchronous system.
  bool exactly_two = false;
  search_bounds bounds;
  /// Hears of each number as soon as it is found. If the search moves to a GPU, it hears of them again.
  std::function<void(std::uint32_t)> on_number;
  /// Asks for a shortest computation that generates this number.
  std::optional<std::uint32_t> witness_for;
};

struct numbers_result {
  /// Ascending.
  std::vector<std::uint32_t> numbers;
  /// `complete` if no other number up to the bound is generated.
  search_end end = search_end::complete;
  std::uint64_t states = 0;
  run_report run;
  /// Empty unless it was asked for, and its number was found.
  computation witness;
};

/// A claim about a system, for every value of some variables. docs/snp-check.md has the language of its texts.
struct check_options {
  struct variable {
    std::string name;
    std::int64_t first = 0;
    std::int64_t last = 0;
  };

  std::vector<variable> variables;
  /// Starting counts by neuron, such as "2*n".
  std::map<std::string, std::string> spikes;
  /// Trains by input or neuron, such as "binary(a)" or "0110".
  std::map<std::string, std::string> inputs;
  /// Every computation halts, and in a state that meets this.
  std::optional<std::string> expect;
  /// Every state meets this.
  std::optional<std::string> always;
  /// Some state meets this.
  std::optional<std::string> possible;
  /// For each case.
  search_bounds bounds{.max_states = 10'000'000};
};

enum class check_answer { holds, fails, unknown };

struct counterexample {
  /// What fails. `halting` is the part of `expect` that every computation halts.
  enum class part { halting, expect, always, possible };

  part broken = part::expect;
  /// The system in that case.
  model system;
  /// A shortest computation that shows it, and what `replay` is to find in that; both empty for `possible`.
  computation witness;
  std::string find;
};

struct check_result {
  check_answer answer = check_answer::holds;
  std::uint64_t cases = 0;
  /// How many cases met a bound; with a counterexample, of those before it.
  std::uint64_t unknown_cases = 0;
  /// The variables in the least case that fails or, if none does, that met a bound. The first counts most.
  std::vector<std::int64_t> values;
  std::optional<counterexample> failure;
  run_report run;
};

struct language_options {
  std::uint32_t up_to_length = 0;
  /// If there are any, only these are looked for, whatever their length. A word is written like an input train.
  std::vector<std::string> words;
  std::optional<std::uint64_t> max_states;
};

struct language_result {
  /// Shortest first. Each has a digit for each step, or counts between commas if one needs more.
  std::vector<std::string> words;
  /// `complete` if no other of the words that were asked about is generated.
  search_end end = search_end::complete;
  run_report run;
};

struct accepts_options {
  /// An input, or a neuron.
  std::string input;
  /// Tries two spikes 1 to so many steps apart; or else these trains.
  std::uint32_t up_to = 0;
  std::vector<std::vector<spike_count>> trains;
  /// For each.
  search_bounds bounds{.max_states = 10'000'000};
};

/// Both ascending: the distances, or the indices of the trains.
struct accepts_result {
  /// Some computation halts.
  std::vector<std::uint32_t> accepted;
  /// None halts within the bounds.
  std::vector<std::uint32_t> unknown;
  run_report run;
};

}  // namespace spikemine::snp
