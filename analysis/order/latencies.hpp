#pragma once

#include <vector>

#include "analysis/order/burst_starts.hpp"
#include "analysis/order/estimate.hpp"

namespace spikemine::analysis {

/// For each channel, in ms: when it has fired a quarter of its spikes of the bursts' starts, less when the well has.
std::vector<interval_estimate> latencies_in(const burst_starts& bursts, std::span<const std::uint32_t> group,
                                            job& host);

/// The SD of the true latencies, without what the error of the estimates adds.
double sd_beyond_error(std::span<const interval_estimate> latencies);

}  // namespace spikemine::analysis
