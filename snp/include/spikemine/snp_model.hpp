#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spikemine::snp {

using spike_count = std::uint32_t;

/// No neuron may hold more, or be able to receive more in one step.
inline constexpr spike_count max_spikes = (1U << 31) - 1;

/// An index into `model::neuron_names()`.
using neuron_id = std::uint32_t;

/// Rules count from 1, neuron after neuron, like the rows of the transition matrix.
using rule_number = std::uint64_t;

/// Which of the neurons that can fire do so in a step. docs/snp-semantics.md defines each.
enum class firing_mode {
  synchronous,
  asynchronous,
  bounded,
  locally_synchronous,
  sequential,
  max_pseudo_sequential,
  max_sequential,
  min_pseudo_sequential,
  min_sequential
};

/// All that decides what a system can do next.
struct state {
  struct closed_neuron {
    neuron_id neuron = 0;
    /// It sends `pending` spikes, and opens, in the last of this many steps.
    std::uint32_t steps_left = 0;
    spike_count pending = 0;
    /// Whether what it sends are anti-spikes.
    bool anti = false;

    bool operator==(const closed_neuron&) const = default;
  };

  struct waiting_neuron {
    neuron_id neuron = 0;
    /// In so many steps it could have fired, and did not, since its count last changed.
    std::uint32_t steps = 0;

    bool operator==(const waiting_neuron&) const = default;
  };

  /// By neuron; 0 for those that stand for the environment.
  std::vector<spike_count> spikes;
  /// In neuron order.
  std::vector<closed_neuron> closed;
  /// How many steps of the input trains are used up.
  std::uint32_t input_position = 0;
  /// Like `spikes`, but empty unless the system has anti-spikes. No neuron holds both kinds.
  std::vector<spike_count> anti_spikes;
  /// In neuron order; empty unless the mode is `bounded`.
  std::vector<waiting_neuron> waiting;

  bool operator==(const state&) const = default;
};

/// Step k applies `rules[k - 1]` to `states[k - 1]`, and gives `states[k]`.
struct computation {
  std::vector<state> states;
  std::vector<std::vector<rule_number>> rules;
  /// If the last state repeats an earlier one, that one's index.
  std::optional<std::size_t> cycle_start;

  bool operator==(const computation&) const = default;
};

struct network;

/// A Spiking Neural P system, with its starting spikes and its input trains. docs/snp-semantics.md says how it runs.
/// A name or a number that does not fit the system is an `input_error`.
class model {
 public:
  explicit model(network definition);
  model(const model& other);
  model(model&& other) noexcept;
  model& operator=(model other) noexcept;
  ~model();

  /// No two are equal.
  std::span<const std::string> neuron_names() const;
  std::span<const spike_count> initial_spikes() const;
  /// Empty unless the system has anti-spikes, at the start or in a rule.
  std::span<const spike_count> initial_anti_spikes() const;

  firing_mode mode() const;

  /// In neuron order. The train of an output is what it sends, or, if it has no rules, what it receives.
  std::span<const neuron_id> outputs() const;

  /// An output without rules stands for the environment: it has no count, and no column in the matrix.
  bool is_environment(neuron_id neuron) const;

  rule_number rule_count() const;

  /// Each as "neuron: a^2/a -> a; 1".
  std::vector<std::string> describe_rules(std::span<const rule_number> rules) const;

  /// The counts, as "2,0[3:1],1@4": the second neuron sends 1 spike in 3 steps, and 4 steps of input are used up.
  /// Anti-spikes are negative, and "2~1" has waited for 1 step.
  std::string describe_state(const state& current) const;
  state parse_state(std::string_view text) const;

  void set_spikes(std::string_view neuron, spike_count spikes);
  void set_anti_spikes(std::string_view neuron, spike_count anti_spikes);

  /// Only `bounded` takes a bound, of 2 steps or more, and only `locally_synchronous` takes sets of neurons. Either may
  /// be left out if the system has its own.
  void set_mode(firing_mode chosen, std::optional<std::uint32_t> bound = {},
                std::span<const std::vector<std::string>> sets = {});

  /// Replaces the train of an input, or feeds a train to a neuron that had none.
  void set_input(std::string_view name, std::vector<spike_count> train);

  /// Makes these the only outputs.
  void set_outputs(std::span<const std::string> neurons);

  /// For spikemine's own use.
  const network& definition() const { return *network_; }

 private:
  std::unique_ptr<network> network_;
};

}  // namespace spikemine::snp
