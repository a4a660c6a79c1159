// The model's rules against plain references.

#include <complex>
#include <numeric>

#include "analysis/model/covariance.hpp"
#include "analysis/model/kernels.hpp"
#include "analysis/model/paths.hpp"
#include "analysis/model/task_runner.hpp"
#include "analysis/model/transforms.hpp"
#include "api/well_counters.hpp"
#include "bench/draws.hpp"
#include "test/support/test.hpp"

namespace spikemine::test::model_rules {
namespace {

using namespace analysis::model;
using numbers = std::vector<double>;

struct tested_runner {
  backend device{device_under_test()};
  std::shared_ptr<task_runner> tasks = counters_on(device).tasks;
};

/// By Gauss and Jordan, for a positive definite matrix.
numbers solved(std::vector<numbers> matrix, numbers right) {
  for (std::size_t pivot = 0; pivot < right.size(); ++pivot) {
    for (std::size_t row = 0; row < right.size(); ++row) {
      const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = pivot; column < right.size(); ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = 0; row < right.size(); ++row) right[row] /= matrix[row][row];
  return right;
}

/// The Gaussian process with its whole covariance matrix, fitted until it no longer moves.
struct dense_fit {
  dense_fit(const pair_counts& pair, const near_row& level, const learned_covariance& well, lag_range mask)
      : mean(near_lags) {
    std::vector prior(near_lags, numbers(near_lags));
    for (const near_row& function : well.basis()) {
      for (int i = 0; i < near_lags * near_lags; ++i)
        prior[i / near_lags][i % near_lags] += function[i / near_lags] * function[i % near_lags];
    }
    numbers process(near_lags);
    for (int step = 0; step < 8; ++step) {
      numbers response(near_lags);
      covariance = prior;
      for (int i = 0; i < near_lags; ++i) {
        mean[i] = level[i] * std::exp(process[i]);
        response[i] = process[i] + (pair.near(i) - mean[i]) / mean[i];
        covariance[i][i] += mask.holds(i - near_reach) ? 1e9 : 1 / mean[i] + 1e-4 + well.leftover()[0][i];
      }
      score = solved(covariance, response);
      for (int i = 0; i < near_lags; ++i)
        process[i] = std::inner_product(score.begin(), score.end(), prior[i].begin(), 0.0);
    }
  }

  numbers mean;
  numbers score;
  std::vector<numbers> covariance;
};

TEST_CASE("the model's own exponential and logarithm are accurate", "[analysis]") {
  for (int i = -390; i <= 390; ++i) {
    const float x = i * 0.1013F;
    CHECK(exp_of(x) == Approx(std::exp(double{x})).epsilon(4e-7));
    CHECK(log_of(std::exp(x)) == Approx(x).margin(5e-6));
  }
  const kernel_score score{.score = 150, .variance = 1e4F, .grain = 0.02F};
  for (int i = 0; i < amplitude_count; ++i) {
    const double amplitude = -std::ldexp(least_amplitude, i);
    const double expected = amplitude * 150 - 1e4 / 4e-4 * (std::expm1(0.02 * amplitude) - 0.02 * amplitude);
    CHECK(score.log_likelihoods(inhibition)[i] == Approx(expected).epsilon(1e-5));
  }
}

TEST_CASE("the model's correlograms count every pair of spikes", "[analysis][backend]") {
  const tick grid = GENERATE(tick{1}, 100 * microsecond, 500 * microsecond, 3 * millisecond);
  random_source random(grid);
  stratum_spikes spikes{.starts = {0}};
  for (const int count : {300, 0, 129, 1}) {
    for (int i = 0; i < count; ++i) spikes.times.push_back(random.between(-second, second) / grid * grid);
    std::sort(spikes.times.begin() + spikes.starts.back(), spikes.times.end());
    spikes.starts.push_back(spikes.times.size());
  }
  const lag_scale scale({}, grid);
  const std::vector<channel_pair> pairs{{0, 0}, {0, 1}, {1, 2}, {0, 2}, {2, 0}, {3, 0}};
  const auto counted = tested_runner().tasks->map(count_task{spikes.view(), scale.bins_within(far_reach)}, pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    far_row expected{};
    for (int lag = -far_reach; lag <= far_reach; ++lag) {
      const auto [low, high] = scale.delays_in({lag, lag}, 0);
      const auto targets = spikes.view().of(pairs[i].second);
      const auto anchors = spikes.view().of(pairs[i].first);
      for (const tick anchor : anchors)
        expected[far_reach + lag] +=
            std::ranges::upper_bound(targets, anchor + high) - std::ranges::upper_bound(targets, anchor + low);
    }
    CHECK(counted[i] == expected);
  }
}

TEST_CASE("a mode is found beside outliers, and noise has none", "[analysis][backend]") {
  constexpr int size = 40;
  bench::draws random(GENERATE(1, 2));
  std::vector<std::complex<double>> loadings(size);
  for (auto& each : loadings) each = std::polar(random.uniform(0.1, 0.2), random.uniform(0, 6.28));
  // Frequency 0 has noise and links, and frequency 1 the mode as well.
  std::vector<far_row> spectra(place_of_pair(0, size));
  std::vector<reference_row> weights(size);
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i < j; ++i) {
      const auto rest = std::complex(random.normal(), random.normal()) * (random.chance(0.03) ? 0.5 : 0.005);
      const auto with_mode = rest + loadings[i] * std::conj(loadings[j]);
      far_row& spectrum = spectra[place_of_pair(i, j)];
      std::tie(spectrum[0], spectrum[frequencies]) = std::pair(rest.real(), rest.imag());
      std::tie(spectrum[1], spectrum[frequencies + 1]) = std::pair(with_mode.real(), with_mode.imag());
      weights[i][j] = weights[j][i] = 1;
    }
  }
  const std::vector<float> scales(size, 1);
  const auto found =
      tested_runner().tasks->map(mode_task{spectra, scales, weights, size * (size - 1), 8, 1.17F}, std::vector{0, 1});
  CHECK(found[0].count == 0);
  REQUIRE(found[1].count == 1);
  const auto loading = [&](int i) {
    return std::complex<double>(found[1].loadings[0].real[i], found[1].loadings[0].imaginary[i]);
  };
  for (int i = 1; i < size; ++i)
    CHECK(std::abs(loading(0) * std::conj(loading(i)) - loadings[0] * std::conj(loadings[i])) < 0.005);
}

TEST_CASE("a pair's background and scores are those of the dense Gaussian process", "[analysis][backend]") {
  const double level = GENERATE(3.0, 2000.0);
  bench::draws random(7);
  fitted_pair pair{.channels = {0, 1}, .masks = {lag_range{4, 9}, {}}};
  pair_counts& own = pair.strata[0];
  own.kernel_dispersions.fill(1);
  for (int lag = -far_reach; lag <= far_reach; ++lag) {
    const double mean = level * (1 + 0.2 * std::exp(-std::abs(lag) / 15.0)) + (lag == 6 ? 8 * std::sqrt(level) : 0);
    random.at_random(mean, 1, [&](double) { ++own.counts[far_reach + lag]; });
  }
  const lag_transforms transforms(std::vector<time_interval>{{0, 1000 * second}}, lag_scale({}, 1));
  const learned_covariance covariance;
  const stratum_view well{{transforms.smoothing, {}}, covariance.basis(), covariance.leftover()};
  const tested_runner runner;
  const pair_background background =
      runner.tasks->map(background_task{well, 0, learned_covariance::covariances()}, {&pair, 1})[0];
  const dense_fit masked(own, background.levels.slow, covariance, pair.masks[0]);
  for (int i = 0; i < near_lags; ++i) CHECK(background.mean[i] == Approx(masked.mean[i]).epsilon(0.005));
  double seen = 0;
  for (int a = 0, place = 0; a < near_lags; ++a) {
    for (int b = 0; b <= a; ++b)
      seen += masked.score[a] * masked.score[b] * learned_covariance::covariances()[place++][0];
  }
  CHECK(background.seen[0] == Approx(seen).epsilon(0.1));

  const kernel_priors priors = kernel_tally().priors();
  const auto evidence = runner.tasks->map(evidence_task{{well}, 1, kernel_families(), {&priors, 1}}, {&pair, 1})[0];
  CHECK(mean_lag_of(evidence[0][excitation].kernel) == Approx(6).margin(0.6));
  CHECK(evidence[0][excitation].log_factor > 5);
  CHECK(evidence[1][excitation].log_factor < 2);
  const dense_fit unmasked(own, background.levels.slow, covariance, {});
  for (const int direction : {0, 1}) {
    const dense_fit& fit = direction == 0 ? unmasked : masked;
    for (const class_evidence& found : evidence[direction]) {
      numbers kernel(near_lags);
      for (int lag = -kernel_lead; lag <= near_reach; ++lag)
        kernel[place_of_lag(lag, direction)] =
            kernel_families()[found.kernel / kernel_columns].values[kernel_lead + lag][found.kernel % kernel_columns];
      const auto along_kernel = [&](const numbers& values) {
        return std::inner_product(kernel.begin(), kernel.end(), values.begin(), 0.0);
      };
      const double variance = along_kernel(solved(fit.covariance, kernel));
      CHECK(found.scores[0].variance == Approx(variance).epsilon(0.1));
      CHECK(found.scores[0].score == Approx(along_kernel(fit.score)).margin(0.1 * std::sqrt(variance)));
    }
  }
}

TEST_CASE("paths follow chains and common input", "[analysis]") {
  // 0 drives 1 after 3 bins and 2 after 10, and 1 drives 3 after 4. Each channel has 100 spikes.
  const stratum_spikes spikes{.starts = {0, 100, 200, 300, 400}};
  const std::vector<near_row> no_echoes(4);
  known_paths paths(spikes, no_echoes);
  const std::vector<channel_pair> links{{0, 1}, {0, 2}, {1, 3}};
  const auto only = [](int lag, float pairs) {
    near_row row{};
    row[near_reach + lag] = pairs;
    return row;
  };
  paths.add(links[0], 0, {3, 3}, only(3, 50));
  paths.add(links[1], 0, {10, 10}, only(10, 25));
  paths.add(links[2], 0, {4, 4}, only(4, 50));
  CHECK(paths.between({0, 3}) == only(7, 25));
  CHECK(paths.between({1, 2}) == only(7, 12.5));
  CHECK(paths.between({0, 1}) == near_row{});
  CHECK(joined_pairs(links, 10) == std::vector<channel_pair>{{0, 1}, {0, 2}, {0, 3}, {1, 3}});
  CHECK(joined_pairs(links, 4) == links);
}

}  // namespace
}  // namespace spikemine::test::model_rules
