#pragma once

#include <span>
#include <vector>

#include <spikemine/time.hpp>

namespace spikemine {

/// The same times, as intervals in order of which none is empty or touches another.
std::vector<time_interval> merged(std::vector<time_interval> intervals);

/// The parts of `whole` that lie outside the `merged` intervals `gaps`.
std::vector<time_interval> without(time_interval whole, std::span<const time_interval> gaps);

tick total_length(std::span<const time_interval> intervals);

}  // namespace spikemine
