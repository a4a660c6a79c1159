#pragma once

// Means, and the tests and intervals that are made of them.

#include <span>
#include <vector>

#include "study/statistics/estimate.hpp"

namespace spikemine::study {

/// `undefined` if there are no values.
double mean_of(std::span<const double> values);
double median_of(std::vector<double> values);

/// The sum of the squares about the mean.
double squares_about_mean(std::span<const double> values);

/// Student's test of one shift, with a mean for each stratum and one variance. With one stratum it is the usual one.
estimate t_test(std::span<const stratum> strata);

estimate paired_t_test(std::span<const double> differences);

/// For values that are 0 or 1: the difference of the shares, with the weights of Mantel and Haenszel and the interval
/// of Agresti and Caffo. It has no p.
estimate difference_of_shares(std::span<const stratum> strata);

/// The same for differences that are -1, 0 or 1, with the interval of Agresti and Min.
estimate paired_difference_of_shares(std::span<const double> differences);

/// The p of a one-way analysis of variance. No sample is empty.
double p_of_equal_means(std::span<const std::vector<double>> samples);

/// Benjamini and Hochberg's adjustment, over those p that are defined.
std::vector<double> false_discovery_rates(std::span<const double> p);

}  // namespace spikemine::study
