#pragma once

// Which pairs get a fit. Lists of pairs are ascending, each with its lower channel first.

#include <deque>
#include <span>
#include <vector>

#include "analysis/model/stratum.hpp"

namespace spikemine::analysis::model {

/// Enough of the pairs among `channels` to teach what a background without links is like.
std::vector<channel_pair> even_sample(std::uint32_t channels);

/// All pairs of a small well. Of a large one, the `sample` and those with a peak or trough in some stratum.
std::vector<channel_pair> screened_pairs(const std::deque<stratum>& strata, std::span<const channel_pair> sample,
                                         job& host);

}  // namespace spikemine::analysis::model
