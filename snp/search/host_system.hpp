#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "snp/search/layout.hpp"

namespace spikemine::snp {

/// A layout's system on the host, for a look at single states. The layout must outlive it.
class host_system {
 public:
  host_system(const state_layout& layout, job& host);

  std::uint32_t words() const { return system_.words; }
  state_survey survey(const word* state) const;
  /// Whatever the question says about halting.
  bool passes_tests(const word* state) const { return system_.is_goal(state, true); }

  /// Whether it has a step in which nothing happens, which is none of its successors.
  bool can_idle(const word* state) const;

  /// For a state that was listed as a goal. Throws `input_error` if that was for a fault of the condition.
  void check_goal(const word* state) const;

  /// `next` has room for two states. The search must have made this successor, so that it fits.
  void make_successor(const word* state, std::uint64_t choice, std::span<word> next) const;

  /// The spiking vector with that number, in ascending order.
  std::vector<rule_number> rules_of(const word* state, std::uint64_t choice) const;

  /// What each output shows in the step with that spiking vector.
  std::vector<signed_count> outputs_of(const word* state, std::uint64_t choice);

 private:
  const state_layout& layout_;
  std::unique_ptr<engine> cpu_;
  arena memory_;
  packed_system system_;
  std::vector<rule_number> first_rules_;
  std::vector<std::vector<std::uint32_t>> train_weights_;  // by output; made when first needed
};

}  // namespace spikemine::snp
