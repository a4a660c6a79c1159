#pragma once

#include <optional>
#include <string>
#include <vector>

#include <spikemine/study.hpp>

namespace spikemine::cli {

/// Called by every rank, each of which takes the next recording whenever it is free, the largest first. Rank 0 gets all
/// the outcomes.
std::optional<std::vector<std::string>> hand_out(batch& work);

}  // namespace spikemine::cli
