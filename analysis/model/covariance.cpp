#include "analysis/model/covariance.hpp"

#include <Eigen/Eigenvalues>

#include <cassert>
#include <cmath>
#include <numbers>

namespace spikemine::analysis::model {
namespace {

using Eigen::MatrixXd;

double bell(double x, double sd) { return std::exp(-0.5 * x * x / (sd * sd)); }

/// `value(a, b)` for each two of the near lags.
MatrixXd over_lags(auto value) {
  return MatrixXd::NullaryExpr(near_lags, near_lags, [&](Eigen::Index a, Eigen::Index b) {
    return value(static_cast<double>(a - near_reach), static_cast<double>(b - near_reach));
  });
}

struct component {
  MatrixXd covariance;
  double first_weight = 0;
};

/// Only broad ones have much weight at first, so that the first round can see links through them.
std::vector<component> make_components() {
  constexpr double slight = 1e-4;
  constexpr double broad = 3e-3;
  std::vector<component> all;
  for (const double length : {1, 2, 4, 8, 16}) {
    const double first_weight = length >= 8 ? broad : slight;
    all.push_back({over_lags([&](double a, double b) { return bell(a - b, length); }), first_weight});
    for (const double reach : {6, 15}) {
      const auto near_zero = [&](double a, double b) { return bell(a - b, length) * bell(a, reach) * bell(b, reach); };
      if (reach > length) all.push_back({over_lags(near_zero), first_weight});
    }
  }
  for (const double decay : {2, 5, 15}) {
    const auto cusp = [&](double a, double b) { return std::exp(-(std::abs(a) + std::abs(b)) / decay); };
    all.push_back({over_lags(cusp), decay == 15 ? broad : slight});
  }
  for (int per_thousand_bins = 30; per_thousand_bins <= 120; per_thousand_bins += 15) {
    const double turn = 2e-3 * std::numbers::pi * per_thousand_bins;
    all.push_back({over_lags([&](double a, double b) { return bell(a - b, 30) * std::cos(turn * (a - b)); }), slight});
  }
  assert(all.size() <= covariance_count);
  return all;
}

const std::vector<component>& components() {
  static const std::vector<component> all = make_components();
  return all;
}

/// Fills `functions` with the leading principal components, scaled by their standard deviations.
void set_principal_components(const MatrixXd& covariance, std::span<near_row> functions) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(covariance);
  for (int column = near_lags - 1; near_row& function : functions) {
    const double sd = std::sqrt(std::max(solver.eigenvalues()[column], 0.0));
    for (int lag = 0; lag < near_lags; ++lag) {
      const double value = sd * solver.eigenvectors()(lag, column);
      function[lag] = std::abs(value) < 1e-7 ? 0 : value;  // its products would be denormal numbers, which are slow
    }
    --column;
  }
}

/// A pair's own level and slope, and a little slow curvature.
std::vector<near_row> fixed_basis() {
  std::vector<near_row> basis(basis_size);
  const auto covariance = [](double a, double b) {
    return 1 + 0.1 * a * b / (near_reach * near_reach) + 0.003 * bell(a - b, 30);
  };
  set_principal_components(over_lags(covariance),
                           std::span(basis).first(first_learned_function).subspan(own_functions));
  return basis;
}

}  // namespace

learned_covariance::learned_covariance() {
  static const std::vector<near_row> fixed = fixed_basis();
  basis_ = fixed;
  std::ranges::transform(components(), weights_.begin(), &component::first_weight);
  find_basis();
}

std::span<const covariance_row> learned_covariance::covariances() {
  static const std::vector<covariance_row> rows = [] {
    std::vector<covariance_row> all;
    for (int a = 0; a < near_lags; ++a) {
      for (int b = 0; b <= a; ++b) {
        std::ranges::transform(components(), all.emplace_back().begin(), [&](const component& each) {
          return std::abs(each.covariance(a, b)) < 1e-7 ? 0 : each.covariance(a, b) * (a == b ? 1 : 2);
        });
      }
    }
    return all;
  }();
  return rows;
}

float learned_covariance::add(const pair_background& fit, float roughness, double pairs) {
  // The prior of a pair's roughness counts for this many degrees of freedom.
  constexpr double prior = 4;
  double seen = 0;
  double due = 0;
  for (int i = 0; i < covariance_count; ++i) {
    seen_[i] += pairs * roughness * fit.seen[i];
    due_[i] += pairs * roughness * fit.due[i];
    seen += weights_[i] * fit.seen[i];
    due += weights_[i] * fit.due[i];
  }
  return std::clamp((prior + roughness * roughness * seen) / (prior + roughness * std::max(due, 0.0)), 0.25, 100.0);
}

void learned_covariance::update() {
  for (std::size_t i = 0; i < components().size(); ++i) {
    // Squared, the step gets there in the few updates that are made.
    const double ratio = due_[i] > 0 ? std::clamp(seen_[i] / due_[i], 0.3, 3.0) : 1;
    weights_[i] = std::clamp(weights_[i] * ratio * ratio, 1e-7, 3.0);
  }
  seen_ = due_ = {};
  find_basis();
}

void learned_covariance::find_basis() {
  MatrixXd sum = MatrixXd::Zero(near_lags, near_lags);
  for (std::size_t i = 0; i < components().size(); ++i) sum += weights_[i] * components()[i].covariance;
  const std::span learned = std::span(basis_).subspan(first_learned_function);
  set_principal_components(sum, learned);
  for (int lag = 0; lag < near_lags; ++lag) {
    double left = sum(lag, lag);
    for (const near_row& function : learned) left -= function[lag] * function[lag];
    leftover_[lag] = std::max(left, 0.0);
  }
}

}  // namespace spikemine::analysis::model
