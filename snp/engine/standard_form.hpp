#pragma once

#include <string>

#include "core/job.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

/// In the standard form, no count lets a neuron both forget and fire. Says where a system breaks that; empty if it does
/// not.
std::string standard_form_note(const network& system, job& host);

}  // namespace spikemine::snp
