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

  /// `next` has room for two states. The search must have made this successor, so that it fits.
  void make_successor(const word* state, std::uint64_t choice, std::span<word> next) const;

  /// The spiking vector with that number, in ascending order.
  std::vector<rule_number> rules_of(const word* state, std::uint64_t choice) const;

 private:
  std::unique_ptr<engine> cpu_;
  arena memory_;
  packed_system system_;
  std::vector<rule_number> first_rules_;
};

}  // namespace spikemine::snp
