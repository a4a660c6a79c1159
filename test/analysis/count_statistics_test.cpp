#include <cmath>

#include "analysis/lags/count_statistics.hpp"
#include "analysis/lags/lag_test.hpp"
#include "core/random.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using namespace analysis;

/// The logarithm of the chance of `from` to `to` successes, term by term.
double log_binomial(int from, int to, int trials, double chance) {
  long double sum = 0;
  for (int k = from; k <= to; ++k) {
    sum +=
        std::exp(static_cast<long double>(std::lgamma(trials + 1) - std::lgamma(k + 1) - std::lgamma(trials - k + 1) +
                                          k * std::log(chance) + (trials - k) * std::log1p(-chance)));
  }
  return static_cast<double>(std::log(sum));
}

TEST_CASE("the p-value is Chernoff's bound, as worked by hand", "[analysis]") {
  // 30 of 70 pairs fall where a fifth should: exp(-70 KL(3/7, 1/5)).
  CHECK(log_tail(30, 10, 4, extreme::peak) == Approx(-9.405312).epsilon(1e-6));
  // None of 40 does: 0.8 to the power of 40.
  CHECK(log_tail(0, 10, 4, extreme::trough) == Approx(40 * std::log(0.8)));
  CHECK(log_tail(10, 10, 4, extreme::peak) == 0);
  CHECK(log_tail(3, 10, 4, extreme::sharp_peak) == 0);
  CHECK(log_tail(30, 10, 4, extreme::trough) == 0);
}

TEST_CASE("the p-value is never below the binomial tail, and never far above it", "[analysis]") {
  for (const int ratio : {1, 4, 20}) {
    for (const int expected : {1, 7, 60}) {
      for (int observed = 0; observed <= 4 * expected + 10; ++observed) {
        if (observed == expected) continue;
        CAPTURE(ratio, expected, observed);
        const int trials = observed + ratio * expected;
        const bool is_peak = observed > expected;
        const double exact =
            log_binomial(is_peak ? observed : 0, is_peak ? trials : observed, trials, 1.0 / (ratio + 1));
        const double bound = log_tail(observed, expected, ratio, is_peak ? extreme::peak : extreme::trough);
        REQUIRE(bound >= exact - 1e-9);
        REQUIRE(bound <= exact + std::log(2.0 * trials) / 2 + 1e-9);
      }
    }
  }
}

TEST_CASE("the dispersion is Pearson's statistic, as worked by hand", "[analysis]") {
  dispersion scatter;
  CHECK(scatter.factor() == 1);
  for (const auto& [a, b] : {std::pair(10, 4), {0, 12}, {2, 8}}) scatter.add(a, b);
  // The ratio is 1/2, so the residuals are 8, -6 and -2, and the Poisson variance is 12 + 24 / 4.
  CHECK(scatter.factor() == Approx(104.0 / 18));
  // With a weight of 1/4, the second factors are 9, -3 and 0.
  CHECK(scatter.factor(0.25) == Approx(90.0 / 15));

  dispersion even;
  for (int clump = 0; clump < 5; ++clump) even.add(3, 6);
  CHECK(even.factor() == 1);
}

TEST_CASE("the dispersion of counts that come several at a time is their number", "[analysis]") {
  const int together = GENERATE(1, 3, 8);
  random_source random(together);
  const auto rare_events = [&](int trials) {
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) count += random.chance(0.01) ? together : 0;
    return count;
  };
  dispersion scatter;
  for (int clump = 0; clump < 4000; ++clump) {
    const int few = rare_events(100);
    scatter.add(few, rare_events(400));
  }
  CHECK(scatter.factor() == Approx(together).epsilon(0.1));
}

TEST_CASE("coincidences in one clump are weaker evidence than the same number apart", "[analysis]") {
  const lag_bins bins(millisecond / 2, millisecond, 25);
  const auto log_p = [&](int clumps, int in_each) {
    std::vector<tick> anchors;
    std::vector<tick> targets;
    for (int clump = 0; clump < clumps; ++clump) {
      for (int i = 0; i < in_each; ++i) {
        anchors.push_back(clump * second + i * 50 * millisecond);
        targets.push_back(anchors.back() + 15 * millisecond);
      }
    }
    return test_window(anchors, targets, bins, {14, 1}, extreme::peak).log_p;
  };
  // Empty flanks predict half a pair in 10 bins: 20 against 0.05, in one place of 21.
  CHECK(log_p(20, 1) == Approx(-(20 * std::log(20.0) + std::log(0.05))).epsilon(1e-4));
  // Five at a time are a fifth of the evidence, and a single clump is no more than one draw among the 21.
  CHECK(log_p(4, 5) == Approx(-20 * std::log(20.0) / 5 - std::log(0.05) / 5).epsilon(1e-4));
  CHECK(log_p(1, 5) >= -std::log(21.0));
}

}  // namespace
}  // namespace spikemine::test
