#pragma once

// A state as text: "2~1,0[3:1],-1@4". docs/snp-semantics.md says what that means.

#include <span>
#include <string>
#include <string_view>

#include "snp/model/network.hpp"

namespace spikemine::snp {

std::string state_text(const network& system, const state& current);

/// Throws `input_error` unless the text is a state of the system.
state parse_state_text(const network& system, std::string_view text);

/// The neurons that hold something or are closed, in order.
std::vector<neuron_id> busy_neurons(const state& current);

/// Some neurons by name: "x=2, y=0[3:1]".
std::string named_counts(const network& system, const state& current, std::span<const neuron_id> neurons);

}  // namespace spikemine::snp
