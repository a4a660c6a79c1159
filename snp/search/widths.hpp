#pragma once

#include <cstdint>
#include <vector>

#include "snp/engine/rule_tables.hpp"

namespace spikemine::snp {

/// Guesses the bits that each neuron's count needs within `max_depth` steps, from a few biased random runs.
/// The spikes along any one synapse are sure to fit, and with anti-spikes so is all that can arrive in a step.
std::vector<std::uint8_t> guess_count_bits(const network& system, const rule_tables& tables, std::uint32_t max_depth,
                                           job& host);

}  // namespace spikemine::snp
