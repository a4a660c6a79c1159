#pragma once

// The background of one correlogram. Counts are quasi-Poisson, and the logarithm of their mean is the levels' plus a
// Gaussian process. That process is a sum of `basis_size` functions with standard normal weights, and a small
// independent term in each bin for what those leave out.

#include "analysis/model/rules/levels.hpp"

namespace spikemine::analysis::model {

inline constexpr int basis_size = 32;
/// The first functions let each pair scale what the modes add, and what the paths add. Then come those that all wells
/// have, and then those that were learned from this one.
inline constexpr int own_functions = 2;
inline constexpr int first_learned_function = 7;
/// The learned covariance is a weighted sum of at most this many.
inline constexpr int covariance_count = 24;
inline constexpr int most_strata = 2;

using basis_row = std::array<float, basis_size>;
using covariance_row = std::array<float, covariance_count>;

/// Lags from a source to a target. It is empty if the last is before the first.
struct lag_range {
  int first = 1;
  int last = 0;

  HOST_DEVICE bool holds(int lag) const { return first <= lag && lag <= last; }
  HOST_DEVICE bool empty() const { return last < first; }
};

/// Where a lag is in a `near_row`. Direction 0 leads from a pair's first channel to its second, and 1 leads back.
HOST_DEVICE constexpr int place_of_lag(int lag, int direction) { return near_reach + (direction == 0 ? lag : -lag); }

/// For each direction, the lags that a fit leaves out, since a link may lie there.
using pair_masks = std::array<lag_range, 2>;

struct fitted_pair {
  channel_pair channels;
  pair_masks masks;
  std::array<pair_counts, most_strata> strata;
  /// In each stratum, how many times the well's learned covariance this pair has.
  std::array<float, most_strata> roughness{1, 1};
};

/// What the pairs of one stratum share.
struct stratum_view {
  levels_view levels;
  /// A row for each function. The first `own_functions` are not used.
  std::span<const near_row> basis;
  /// One row: the variance that the learned functions leave in each bin.
  std::span<const near_row> leftover;

  void for_each_table(auto visit) {
    levels.for_each_table(visit);
    visit(basis);
    visit(leftover);
  }
};

/// With the basis B, the weights W of the bins, and R'R = I + B W B', the precision of the working response is
/// W - Z'Z, where Z = R'^-1 B W.
class background_fit {
 public:
  pair_levels levels;
  /// The fitted counts.
  near_row mean;
  near_row weight;
  /// The precision times the working response, less the offset.
  near_row score;

  /// Sets the levels, which all fits of one pair share.
  HOST_DEVICE void prepare(auto team, const stratum_view& well, channel_pair pair, const pair_counts& own) {
    well.levels.find(team, pair, own, scratch_, levels);
    team.each(near_width, [&](int lag) {
      offset_[lag] = log_of(at_least(levels.shared[lag] + own.paths[lag], 0.2F * levels.shared[lag]));
    });
  }

  /// Newton's method for the mode of the posterior.
  HOST_DEVICE void fit(auto team, const stratum_view& well, const pair_counts& own, float roughness, pair_masks masks) {
    constexpr int most_steps = 6;
    constexpr float settled = 0.1F;
    set_basis(team, well, roughness);
    team.each(near_width, [&](int lag) {
      const bool is_masked = masks[0].holds(lag - near_reach) || masks[1].holds(near_reach - lag);
      is_used_[lag] = lag < near_lags && !is_masked ? 1 : 0;
      log_mean_[lag] = offset_[lag];
    });
    for (int step = 0; step < most_steps; ++step) {
      linearise(team, own, well.leftover[0], roughness);
      factorise(team);
      solve(team);
      if (move(team) < settled) break;
    }
    team.each(near_width, [&](int lag) {
      mean[lag] = exp_of(log_mean_[lag]);
      response_[lag] += withheld_[lag];
    });
    solve(team);
    for_process(team, [&](int lag, float process) { score[lag] = weight[lag] * (response_[lag] - process); });
    project(team);
  }

  /// Calls `take(other, value)` for the row of the precision at `place`.
  HOST_DEVICE void precision_at(auto team, int place, auto take) const {
    team.template mix_rows<near_width>(
        basis_size, [&](int i) { return basis_[i][place]; }, [&](int i) { return basis_[i].data(); },
        [&](int other, float sum) { take(other, weight[other] * (other == place ? 1.F : 0.F) - sum); });
  }

 private:
  /// The standard deviations of a pair's own corrections: to the logarithm of what the modes add, and to the paths.
  static constexpr float mode_doubt = 0.2F;
  static constexpr float path_doubt = 0.25F;
  /// No bin is known better than to 1%, however many spikes there are.
  static constexpr float least_variance = 1e-4F;

  HOST_DEVICE void set_basis(auto team, const stratum_view& well, float roughness) {
    const float stretch = std::sqrt(roughness);
    team.each(basis_size, near_width, [&](int function, int lag) {
      basis_[function][lag] = well.basis[function][lag] * (function < first_learned_function ? 1 : stretch);
    });
    team.each(near_width, [&](int lag) {
      const float log_shared = log_of(levels.shared[lag]);
      basis_[0][lag] = mode_doubt * (log_shared - log_of(levels.slow[lag]));
      basis_[1][lag] = path_doubt * at_least(1 - exp_of(log_shared - offset_[lag]), -1);
    });
    team.each(near_lags, basis_size, [&](int lag, int function) { by_lag_[lag][function] = basis_[function][lag]; });
  }

  /// A count pulls on the fit only up to a bound, or a tall peak on an empty correlogram would make the steps diverge.
  HOST_DEVICE void linearise(auto team, const pair_counts& own, const near_row& leftover, float roughness) {
    team.each(near_width, [&](int lag) {
      const float count = exp_of(log_mean_[lag]);
      weight[lag] = is_used_[lag] * count / (own.dispersion + count * (least_variance + roughness * leftover[lag]));
      const float seen = between(own.near(lag), 0, 8 * count + 4);
      response_[lag] = log_mean_[lag] - offset_[lag] + (seen - count) / count;
      withheld_[lag] = (own.near(lag) - seen) / count;
    });
  }

  /// Cholesky's method, a row at a time. The diagonal is kept apart.
  HOST_DEVICE void factorise(auto team) {
    for (int row = 0; row < basis_size; ++row) {
      team.each(near_width, [&](int lag) { scratch_[lag] = weight[lag] * basis_[row][lag]; });
      team.template mix_rows<basis_size>(
          near_lags, [&](int lag) { return scratch_[lag]; }, [&](int lag) { return by_lag_[lag].data(); },
          [&](int i, float sum) { weights_[i] = sum; });
      team.template mix_rows<basis_size>(
          row, [&](int above) { return factor_[above][row]; }, [&](int above) { return factor_[above].data(); },
          [&](int i, float sum) { weights_[i] -= sum; });
      const float inverse = 1 / std::sqrt(1 + at_least(weights_[row], 0));
      team.each(basis_size, [&](int i) { factor_[row][i] = i > row ? weights_[i] * inverse : 0; });
      team.once([&] { inverse_pivot_[row] = inverse; });
    }
  }

  /// Finds the weights of the functions.
  HOST_DEVICE void solve(auto team) {
    team.template mix_rows<basis_size>(
        near_lags, [&](int lag) { return weight[lag] * response_[lag]; }, [&](int lag) { return by_lag_[lag].data(); },
        [&](int i, float sum) { weights_[i] = sum; });
    team.once([&] {
      for (int row = 0; row < basis_size; ++row) {
        const float known = weights_[row] * inverse_pivot_[row];
        weights_[row] = known;
        for (int i = row + 1; i < basis_size; ++i) weights_[i] -= known * factor_[row][i];
      }
      for (int row = basis_size - 1; row >= 0; --row) {
        const float known = weights_[row] * inverse_pivot_[row];
        weights_[row] = known;
        for (int i = 0; i < row; ++i) weights_[i] -= known * factor_[i][row];
      }
    });
  }

  /// Calls `take(lag, value)` with the sum of the functions, as `solve` weighted them.
  HOST_DEVICE void for_process(auto team, auto take) const {
    team.template mix_rows<near_width>(
        basis_size, [&](int i) { return weights_[i]; }, [&](int i) { return basis_[i].data(); }, take);
  }

  /// Steps toward the solution, as far as the exponential allows, and gives the longest step.
  HOST_DEVICE float move(auto team) {
    for_process(team, [&](int lag, float process) {
      const float step = between(offset_[lag] + process - log_mean_[lag], -1.5F, 1);
      log_mean_[lag] = at_least(log_mean_[lag] + step, -7);
      scratch_[lag] = std::abs(step);
    });
    float longest = 0;
    for (int lag = 0; lag < near_lags; ++lag) longest = at_least(longest, scratch_[lag]);
    return longest;
  }

  /// Turns the basis into Z.
  HOST_DEVICE void project(auto team) {
    for (int row = 0; row < basis_size; ++row) {
      team.template mix_rows<near_width>(
          row, [&](int above) { return factor_[above][row]; }, [&](int above) { return basis_[above].data(); },
          [&](int lag, float sum) { basis_[row][lag] = (weight[lag] * basis_[row][lag] - sum) * inverse_pivot_[row]; });
    }
  }

  far_row scratch_;
  near_row offset_;
  near_row is_used_;
  near_row log_mean_;
  near_row response_;
  near_row withheld_;  // from the response, by the bound on counts
  std::array<near_row, basis_size> basis_;
  std::array<basis_row, near_lags> by_lag_;
  std::array<basis_row, basis_size> factor_;
  basis_row inverse_pivot_;
  basis_row weights_;
};

struct pair_background {
  pair_levels levels;
  near_row mean;
  /// For each covariance K: score' K score, and what that would be on average, the trace of K times the precision.
  covariance_row seen;
  covariance_row due;
};

/// A team owns one pair, and fits it in one stratum with both its masks.
struct background_task {
  using input = fitted_pair;
  using output = pair_background;
  struct workspace {
    background_fit fit;
    near_row precision;
  };
  static constexpr int team_size = 32;

  stratum_view well;
  int stratum = 0;
  /// For each two lags a >= b in turn, the covariances' values; doubled where a > b. Empty if nothing is to be learned.
  std::span<const covariance_row> covariances;

  void for_each_table(auto visit) {
    well.for_each_table(visit);
    visit(covariances);
  }

  HOST_DEVICE void operator()(auto team, workspace& work, const input& pair, output& found) const {
    background_fit& fit = work.fit;
    fit.prepare(team, well, pair.channels, pair.strata[stratum]);
    fit.fit(team, well, pair.strata[stratum], pair.roughness[stratum], pair.masks);
    team.each(near_width, [&](int lag) {
      found.levels.slow[lag] = fit.levels.slow[lag];
      found.levels.shared[lag] = fit.levels.shared[lag];
      found.mean[lag] = fit.mean[lag];
    });
    for (int a = 0; a < near_lags && !covariances.empty(); ++a) {
      const covariance_row* row = &covariances[a * (a + 1) / 2];
      const auto values = [&](int b) { return row[b].data(); };
      fit.precision_at(team, a, [&](int b, float value) { work.precision[b] = value; });
      team.template mix_rows<covariance_count>(
          a + 1, [&](int b) { return fit.score[b]; }, values,
          [&](int i, float sum) { found.seen[i] += fit.score[a] * sum; });
      team.template mix_rows<covariance_count>(
          a + 1, [&](int b) { return work.precision[b]; }, values, [&](int i, float sum) { found.due[i] += sum; });
    }
  }
};

}  // namespace spikemine::analysis::model
