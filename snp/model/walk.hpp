#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "snp/model/network.hpp"

namespace spikemine::snp {

/// Follows one computation straight from the definition, naming every rule. The engines drop that detail for speed;
/// traces, witnesses and replays need it. It shares no step with them, and so checks them.
class walk {
 public:
  /// At the start of the system, which must outlive the walk.
  explicit walk(const network& system);

  const state& current() const { return current_; }
  bool halted() const;

  /// Ascending; empty for a closed neuron.
  std::vector<rule_number> applicable(neuron_id neuron) const;
  /// The steps for which a neuron has waited, in the bounded mode.
  std::uint32_t waited(neuron_id neuron) const;

  /// Takes a step. Throws `input_error` unless `rules`, which are ascending, are a spiking vector for the current state
  /// that the mode allows.
  void apply(std::span<const rule_number> rules);

  /// What a neuron showed in the last step, if taken as an output.
  signed_count output_of(neuron_id neuron) const {
    return system_.rules_of(neuron).empty() ? received_[neuron] : sent_[neuron];
  }

  /// Whether it sent anything in the last step or, if it has no rules, was sent anything.
  bool spiked(neuron_id neuron) const {
    return system_.rules_of(neuron).empty() ? reached_[neuron] : sent_[neuron] != 0;
  }

  std::uint64_t lost_spikes() const { return lost_spikes_; }

 private:
  /// What a neuron does in a step.
  enum class part : std::uint8_t { unable, waits, fires };

  std::vector<part> parts_in(std::span<const rule_number> rules) const;
  void check_mode(const std::vector<part>& parts) const;
  void check_sequential(const std::vector<part>& parts) const;
  neuron_id owner_of(rule_number number) const;
  void fire(std::span<const rule_number> rules);
  void deliver();
  void count_waits(const std::vector<part>& parts);
  void set_count(neuron_id neuron, std::int64_t count);

  const network& system_;
  std::vector<rule_number> first_rules_;
  state current_;
  std::vector<signed_count> sent_;
  std::vector<signed_count> received_;
  std::vector<bool> reached_;
  std::uint64_t steps_ = 0;
  std::uint64_t lost_spikes_ = 0;
};

}  // namespace spikemine::snp
