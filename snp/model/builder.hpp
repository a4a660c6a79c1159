#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "snp/model/guard.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

/// The most neurons of a system, and the most synapses, and the most rules once equal lists are shared.
inline constexpr std::uint64_t max_elements = 1'000'000'000;

/// Throws `input_error` if an input train would be too long.
void check_train_length(std::uint64_t steps);

/// `value` as a count. Throws `input_error`, naming it as `what`, if it is negative or above `max_spikes`.
spike_count checked_count(std::int64_t value, std::string_view what);

/// The same for spikes or anti-spikes.
signed_count checked_signed_count(std::int64_t value, std::string_view what);

/// Collects the parts of a system in any order. Its `input_error`s do not say where; a reader adds that.
class network_builder {
 public:
  /// Throws `limit_error` as soon as the parts would take more than this.
  explicit network_builder(std::uint64_t memory_budget) : memory_left_(memory_budget) {}

  /// Throws `limit_error` now if that many more parts would not fit.
  void check_room(double neurons, double rules, double synapses) const;

  /// In Java's syntax it may be over `_a`, the anti-spike, in place of `a`.
  guard_id add_guard(std::string_view text, guard_syntax syntax);

  /// A list of rules to give to many neurons.
  std::uint32_t add_rule_list(std::span<const rule> rules);

  neuron_id add_neuron(std::string name, spike_count spikes = 0, std::uint32_t rule_list = 0);
  std::span<const std::string> names() const { return system_.names; }
  signed_count count_of(neuron_id neuron) const { return signed_at(system_.initial, system_.initial_anti, neuron); }
  void set_count(neuron_id neuron, signed_count count) { set_initial_count(system_, neuron, count); }

  /// For a neuron that was given no list.
  void add_rule(neuron_id neuron, rule added);

  /// The result serves only as the source of synapses.
  source_id add_input(std::string name, std::vector<spike_count> train);

  /// Synapses between the same pair add up.
  void add_synapse(source_id source, neuron_id target, std::uint32_t weight = 1);

  /// Has synapses between the same pair be one instead. `finish` tells `on_repeat` the names of each such pair.
  using repeat_handler = std::function<void(std::string_view source, std::string_view target)>;
  void merge_repeated_synapses(repeat_handler on_repeat) { on_repeat_ = std::move(on_repeat); }

  void set_mode(firing_mode mode, std::uint32_t bound, std::vector<std::vector<neuron_id>> local_sets);

  void add_output(neuron_id neuron) { outputs_.push_back(neuron); }

  network finish() &&;

 private:
  struct link {
    source_id source;
    neuron_id target;
    std::uint32_t weight;
  };

  void spend(std::uint64_t bytes, std::size_t count, const char* elements);
  void finish_synapses();

  network system_;
  std::uint64_t memory_left_;
  std::unordered_map<std::string, guard_id> guard_ids_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> lists_by_hash_;
  std::vector<std::vector<rule>> loose_rules_;
  std::vector<link> links_;
  std::vector<neuron_id> outputs_;
  repeat_handler on_repeat_;
};

}  // namespace spikemine::snp
