#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "snp/model/network.hpp"
#include "snp/search/packed.hpp"

namespace spikemine::snp {

/// A neuron's count against another's, or against a constant.
struct comparison {
  neuron_id left = 0;
  relation between = relation::equal;
  std::optional<neuron_id> right;
  std::int64_t constant = 0;
};

/// Times the first two spikes of an output, and a goal is a state that has seen both. In an asynchronous system it
/// counts the output's spikes instead.
struct number_question {
  neuron_id output = 0;
  std::uint32_t largest = 0;
  /// A computation is dropped at this spike: 2, 3, or 0 for none.
  std::uint32_t last_spike = 2;
};

/// What a search looks for. A goal meets every condition.
struct question {
  std::vector<comparison> comparisons;
  /// Each has spiked, as an output would, in some step so far.
  std::vector<neuron_id> fired;
  bool halting = false;
  /// The goal lies on a cycle.
  bool nonhalting = false;
  std::optional<number_question> number;

  bool empty() const { return comparisons.empty() && fired.empty() && !halting && !nonhalting && !number; }
};

/// Reads conditions joined by "and". Throws `input_error` for anything else.
question parse_question(std::string_view text, const network& system);

}  // namespace spikemine::snp
