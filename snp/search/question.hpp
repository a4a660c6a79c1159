#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "snp/conditions/compiler.hpp"
#include "snp/conditions/trains.hpp"

namespace spikemine::snp {

/// Cases of one system that share a search. Each state has the number of its own.
struct case_batch {
  /// A row for each case: its variables, the numbers of its trains, and last the length of its input.
  std::vector<std::int64_t> values;
  std::uint32_t row_length = 1;
  std::vector<computed_train> trains;
  /// These start with a row of `counts` in each case.
  std::vector<neuron_id> neurons;
  std::vector<signed_count> counts;

  std::uint32_t size() const { return values.size() / row_length; }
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
  formula goal;
  history past;
  bool halting = false;
  /// The goal lies on a cycle.
  bool nonhalting = false;
  std::optional<number_question> number;
  /// Null for the system as it is.
  const case_batch* cases = nullptr;

  bool empty() const { return goal.code.empty() && !halting && !nonhalting && !number; }
};

/// Reads the text of --find. Throws `input_error` if it is no condition.
question parse_question(std::string_view text, const network& system);

}  // namespace spikemine::snp
