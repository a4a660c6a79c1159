#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "bench/draws.hpp"
#include "bench/studies.hpp"
#include "study/statistics/hill.hpp"
#include "study/statistics/means.hpp"
#include "study/statistics/rank_tests.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using sample = std::vector<double>;

/// In ascending order; with many ties if `is_coarse`.
sample drawn_sample(bench::draws& random, std::size_t size, bool is_coarse) {
  sample values(size);
  for (double& each : values) each = is_coarse ? static_cast<double>(random.between(-2, 2)) : random.normal();
  std::ranges::sort(values);
  return values;
}

double mid_rank(double value, const sample& all) {
  double rank = 0.5;
  for (const double other : all) rank += other < value ? 1 : other == value ? 0.5 : 0;
  return rank;
}

/// Twice the share of equally likely `outcomes` that lie in the nearer tail.
double p_among(const sample& outcomes, double observed) {
  double below = 0;
  double above = 0;
  for (const double each : outcomes) {
    below += each <= observed + 1e-9 ? 1 : 0;
    above += each >= observed - 1e-9 ? 1 : 0;
  }
  return std::min(1.0, 2 * std::min(below, above) / static_cast<double>(outcomes.size()));
}

/// Van Elteren's test with the group lowered by `shift`, by trying every way to deal each plate's wells.
double p_by_dealing(std::span<const study::stratum> plates, double shift) {
  sample outcomes{0};
  double observed = 0;
  for (const study::stratum& plate : plates) {
    sample all;
    for (const double each : plate.group) all.push_back(each - shift);
    all.insert(all.end(), plate.control.begin(), plate.control.end());
    const auto score = [&](unsigned chosen) {
      double sum = 0;
      for (std::size_t i = 0; i < all.size(); ++i) sum += (chosen >> i & 1U) != 0 ? mid_rank(all[i], all) : 0;
      return sum / static_cast<double>(all.size() + 1);
    };
    observed += score((1U << plate.group.size()) - 1);
    sample more;
    for (unsigned chosen = 0; chosen < 1U << all.size(); ++chosen) {
      if (std::popcount(chosen) != std::ssize(plate.group)) continue;
      const double own = score(chosen);
      for (const double before : outcomes) more.push_back(before + own);
    }
    outcomes = more;
  }
  return p_among(outcomes, observed);
}

/// Wilcoxon's test of `changes` less `shift`, by trying every choice of signs.
double p_by_signs(const sample& changes, double shift) {
  sample sizes;
  for (const double each : changes) {
    if (each != shift) sizes.push_back(std::abs(each - shift));
  }
  sample outcomes{0};
  for (const double size : sizes) {
    for (const double before : sample(outcomes)) outcomes.push_back(before + mid_rank(size, sizes));
  }
  double observed = 0;
  for (const double each : changes) observed += each > shift ? mid_rank(each - shift, sizes) : 0;
  return p_among(outcomes, observed);
}

/// The interval is the shifts that `p_at` does not reject.
void check_interval(const study::estimate& found, const auto& p_at) {
  constexpr double step = 1e-7;
  if (std::isnan(found.low)) {
    CHECK(p_at(100) > 0.05);
    return;
  }
  CHECK(p_at(found.low - step) <= 0.05);
  CHECK(p_at(found.low + step) > 0.05);
  CHECK(p_at(found.high - step) > 0.05);
  CHECK(p_at(found.high + step) <= 0.05);
}

TEST_CASE("the rank test within plates is that of all ways to deal the wells", "[study]") {
  const int seed = GENERATE(range(0, 30));
  CAPTURE(seed);
  bench::draws random(seed);
  const bool has_ties = seed % 2 == 1;
  const int plate_count = 1 + seed % 3;
  std::vector<sample> sides;
  for (int i = 0; i < 2 * plate_count; ++i)
    sides.push_back(drawn_sample(random, random.between(1, 6 - plate_count), has_ties));
  std::vector<study::stratum> plates;
  for (std::size_t i = 0; i < sides.size(); i += 2) plates.push_back({sides[i], sides[i + 1]});
  const study::estimate found = study::rank_sum_test(plates);
  CHECK(found.p == Approx(p_by_dealing(plates, 0)));
  if (!has_ties) check_interval(found, [&](double shift) { return p_by_dealing(plates, shift); });
}

TEST_CASE("the signed-rank test is that of all choices of signs", "[study]") {
  const int seed = GENERATE(range(0, 20));
  CAPTURE(seed);
  bench::draws random(seed);
  const bool has_ties = seed % 2 == 1;
  const sample changes = drawn_sample(random, 1 + seed / 2, has_ties);
  const study::estimate found = study::signed_rank_test(changes);
  CHECK(found.p == Approx(p_by_signs(changes, 0)));
  if (!has_ties) check_interval(found, [&](double shift) { return p_by_signs(changes, shift); });
}

TEST_CASE("the difference is the median of all pairs", "[study]") {
  const int seed = GENERATE(range(0, 10));
  bench::draws random(seed);
  const sample group = drawn_sample(random, random.between(1, 40), seed % 2 == 1);
  const sample control = drawn_sample(random, random.between(1, 40), seed % 2 == 1);
  sample differences;
  sample averages;
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const double other : control) differences.push_back(group[i] - other);
    for (std::size_t j = i; j < group.size(); ++j) averages.push_back((group[i] + group[j]) / 2);
  }
  CHECK(study::rank_sum_test(std::array{study::stratum{group, control}}).difference == study::median_of(differences));
  CHECK(study::signed_rank_test(group).difference == study::median_of(averages));
}

std::vector<study::dose_response> responses_along(double ec50, double slope, double plateau) {
  std::vector<study::dose_response> points;
  for (const double dose : {0.0, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0}) {
    for (const double noise : {-1.0, 1.0})
      points.push_back({dose, plateau + (100 - plateau) / (1 + std::pow(dose / ec50, slope)) + noise});
  }
  return points;
}

TEST_CASE("a Hill curve is found again, falling or rising", "[study]") {
  const double plateau = GENERATE(10.0, 250.0);
  const double slope = GENERATE(0.7, 2.0);
  const study::hill_fit fit = study::fit_hill(responses_along(0.6, slope, plateau));
  REQUIRE(fit.status == study::fit_status::ok);
  CHECK(fit.ec50 == Approx(0.6).epsilon(1e-3));
  CHECK(fit.slope == Approx(slope).epsilon(1e-2));
  CHECK(fit.plateau == Approx(plateau).epsilon(1e-2));
  CHECK(fit.low < 0.6);
  CHECK(fit.high > 0.6);
}

TEST_CASE("a response that is flat, or beyond the doses, has no EC50", "[study]") {
  CHECK(study::fit_hill(responses_along(1, 1, 100)).status == study::fit_status::flat);
  CHECK(study::fit_hill(responses_along(400, 1, 2)).status == study::fit_status::not_bracketed);
  CHECK(study::fit_hill(responses_along(1e-3, 1, 2)).status == study::fit_status::not_bracketed);
  CHECK(study::fit_hill(std::span<const study::dose_response>(responses_along(0.1, 1, 2)).first(8)).status ==
        study::fit_status::too_few_doses);
}

// `spikemine bench compare` has more studies of each design, and so closer bounds.
TEST_CASE("simulated studies find what is there, and seldom what is not", "[study]") {
  constexpr std::size_t repeats = 100;
  std::uint64_t seed = 0;
  for (const bench::simulated_study& each : bench::simulated_studies()) {
    CAPTURE(each.name);
    const bench::study_score score = bench::score_of(each, repeats, ++seed, {.threads = 2});
    CHECK((each.shift == 0 ? score.found <= 12 : score.found >= 62));
    CHECK(score.covered >= 88);
  }
  const bench::study_score doses = bench::score_of_doses(1, repeats, 1, {.threads = 2});
  CHECK(doses.covered >= 90);
  CHECK(doses.widest_ratio < 4);
  CHECK(bench::score_of_doses(HUGE_VAL, repeats, 1, {.threads = 2}).found <= 2);
}

}  // namespace
}  // namespace spikemine::test
