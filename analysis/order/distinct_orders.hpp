#pragma once

#include <vector>

#include "analysis/order/burst_starts.hpp"

namespace spikemine::analysis {

/// All the bursts as one group, or up to four groups that clearly start in different orders; the largest first.
std::vector<burst_group> distinct_orders(const burst_starts& bursts, std::uint64_t seed, const job& host);

}  // namespace spikemine::analysis
