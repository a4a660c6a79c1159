#pragma once

#include <cstdint>

#include "core/job.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

/// The first steps of run number 0 of a seed, with every state and rule. The engines keep neither, so this walks them.
computation trace_of(const network& system, std::uint32_t seed, std::uint32_t steps, job& host);

}  // namespace spikemine::snp
