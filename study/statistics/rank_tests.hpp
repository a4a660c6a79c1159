#pragma once

// Tests of ranks, each with Hodges and Lehmann's estimate and the interval of the shifts that it would not reject.
// With so few values that no outcome has p <= 0.05, there is no such interval.

#include <span>
#include <vector>

#include "study/statistics/estimate.hpp"

namespace spikemine::study {

/// Van Elteren's test, which ranks within each stratum. With one stratum it is that of Mann and Whitney.
estimate rank_sum_test(std::span<const stratum> strata);

/// Wilcoxon's test of paired values. Differences of zero count in the estimate, but have no rank.
estimate signed_rank_test(std::vector<double> differences);

}  // namespace spikemine::study
