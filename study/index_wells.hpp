#pragma once

#include "results/index.hpp"

namespace spikemine::study {

/// Tells the index which of its rows are of one plate or one well, and how its last `described` columns divide them.
void describe_wells(results::batch_index& index, std::size_t described);

}  // namespace spikemine::study
