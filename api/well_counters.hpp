#pragma once

#include "analysis/step.hpp"
#include "api/backend.hpp"

namespace spikemine {

/// The all-pairs work of `analyze` on the back end's device. It goes on with the CPU if a GPU that was chosen unasked
/// fails.
analysis::counting_device counters_on(backend& device);

}  // namespace spikemine
