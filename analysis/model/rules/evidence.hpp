#pragma once

// The evidence for a link: Bayes factors of causal kernels against a pair's background.

#include "analysis/model/rules/background.hpp"

namespace spikemine::analysis::model {

/// A causal kernel is one of the shapes at one of the delays, from 1 bin on. One more row of kernels is for synchrony.
inline constexpr int delay_count = 25;
inline constexpr int kernel_columns = 32;
inline constexpr int kernel_count = (shape_count + 1) * kernel_columns;
/// Kernels lie within the lags from minus this to `near_reach`.
inline constexpr int kernel_lead = 8;
inline constexpr int kernel_lags = kernel_lead + near_reach + 1;
/// A kernel multiplies the mean by up to e to the power of plus or minus 1/16, 1/8, ... 4.
inline constexpr int amplitude_count = 7;
inline constexpr float least_amplitude = 1.F / 16;

using kernel_row = std::array<float, kernel_columns>;
using amplitude_row = std::array<float, amplitude_count>;

/// What a direction of a pair may be, besides nothing. The first two are also the signs of an amplitude.
enum link_class : std::uint8_t { excitation, inhibition, synchrony };
inline constexpr int class_count = 3;

/// The kernels of one shape, or those of synchrony.
struct kernel_family {
  /// By lag, from `-kernel_lead`.
  std::array<kernel_row, kernel_lags> values;
  /// A shape's values by their distance from the delay, over the `extent` in which they are not 0.
  std::array<float, kernel_columns> shape;
  lag_range extent;
};

/// Logarithms of probabilities.
struct kernel_priors {
  /// By sign. Those of the causal kernels add up to 1 for each sign, and those of synchrony over both.
  std::array<std::array<float, kernel_count>, 2> kernels;
  /// By stratum and sign.
  std::array<std::array<amplitude_row, 2>, most_strata> amplitudes;
};

/// The score test of one kernel in one stratum. Without a link, the score is taken to be a centred Poisson count in
/// units of `grain`, which gives it the right variance and skewness.
struct kernel_score {
  float score = 0;
  float variance = 0;
  float grain = 0;

  HOST_DEVICE float mean_count() const { return variance / (grain * grain); }
  /// The count over its mean, less 1.
  HOST_DEVICE float excess() const { return at_least(score * grain / variance, -0.999F); }

  HOST_DEVICE amplitude_row log_likelihoods(int sign) const {
    float exponent = (sign == excitation ? grain : -grain) * least_amplitude;
    // e^x - 1 - x, first from its series and then by doubling x, as a difference would lose all its digits.
    float bend =
        exponent * exponent * (1.F / 2 + exponent * (1.F / 6 + exponent * (1.F / 24 + exponent * (1.F / 120))));
    const float count = mean_count();
    const float gain = excess();
    amplitude_row logs;
    UNROLL_ON_HOST(7)
    for (float& each : logs) {
      each = count * (exponent * gain - bend);
      bend = 2 * bend + (bend + exponent) * (bend + exponent);
      exponent *= 2;
    }
    return logs;
  }

  HOST_DEVICE float log_factor(int sign, const amplitude_row& log_priors) const {
    const amplitude_row logs = log_likelihoods(sign);
    float top = logs[0] + log_priors[0];
    UNROLL_ON_HOST(7)
    for (int i = 1; i < amplitude_count; ++i) top = at_least(top, logs[i] + log_priors[i]);
    float sum = 0;
    UNROLL_ON_HOST(7)
    for (int i = 0; i < amplitude_count; ++i) sum += exp_of(logs[i] + log_priors[i] - top);
    return top + log_of(sum);
  }
};

/// For one class in one direction.
struct class_evidence {
  /// Against no link, averaged over the kernels and amplitudes.
  float log_factor = 0;
  /// The most probable one.
  int kernel = 0;
  std::array<kernel_score, most_strata> scores;
  /// The posterior of each shape and of each delay, given the class. Synchrony has none.
  std::array<float, shape_count> shapes;
  std::array<float, delay_count> delays;
};

using direction_evidence = std::array<class_evidence, class_count>;

/// A team owns one pair. It tests each direction on a fit that masks only the other.
struct evidence_task {
  using input = fitted_pair;
  using output = std::array<direction_evidence, 2>;

  struct score_table {
    std::array<float, kernel_count> score;
    std::array<float, kernel_count> variance;
    std::array<float, kernel_count> grain;

    HOST_DEVICE kernel_score operator[](int kernel) const { return {score[kernel], variance[kernel], grain[kernel]}; }
  };
  struct workspace {
    background_fit fit;
    /// By direction and stratum.
    std::array<std::array<score_table, most_strata>, 2> scores;
    /// A row of the precision, by the lags of the direction from `-kernel_lead`, with room for any kernel's tail.
    std::array<float, 64> precision;
    near_row precision_by_place;
    /// By sign.
    std::array<std::array<float, kernel_count>, 2> posteriors;
    kernel_row column_best;
  };
  static constexpr int team_size = kernel_columns;

  std::array<stratum_view, most_strata> strata;
  int stratum_count = 1;
  std::span<const kernel_family> families;
  /// One.
  std::span<const kernel_priors> priors;

  void for_each_table(auto visit) {
    for (stratum_view& each : strata) each.for_each_table(visit);
    visit(families);
    visit(priors);
  }

  HOST_DEVICE void operator()(auto team, workspace& work, const input& pair, output& found) const {
    for (int stratum = 0; stratum < stratum_count; ++stratum) {
      work.fit.prepare(team, strata[stratum], pair.channels, pair.strata[stratum]);
      for (int direction = 0; direction < 2; ++direction) {
        pair_masks masks = pair.masks;
        masks[direction] = {};
        if (direction == 0 || !pair.masks[0].empty() || !pair.masks[1].empty())
          work.fit.fit(team, strata[stratum], pair.strata[stratum], pair.roughness[stratum], masks);
        score_kernels(team, work, direction, pair.strata[stratum], work.scores[direction][stratum]);
      }
    }
    for (int direction = 0; direction < 2; ++direction) weigh(team, work, direction, found[direction]);
  }

 private:
  static constexpr int causal_kernels = shape_count * kernel_columns;

  /// With w the precision times a kernel k: the score is k' times the fit's, its variance k'w, and its third cumulant
  /// the sum of w^3 (dispersion / mean)^2.
  HOST_DEVICE void score_kernels(auto team, workspace& work, int direction, const pair_counts& own,
                                 score_table& table) const {
    const background_fit& fit = work.fit;
    team.each(kernel_count, [&](int i) { table.score[i] = table.variance[i] = table.grain[i] = 0; });
    team.each(64, [&](int i) { work.precision[i] = 0; });
    for (int row = 0; row < kernel_lags; ++row) {
      const int place = place_of_lag(row - kernel_lead, direction);
      const float score = fit.score[place];
      const float per_cube = own.dispersion * own.dispersion / (fit.mean[place] * fit.mean[place]);
      const auto adding_to = [&](int family) {
        return [&, family, values = families[family].values[row].data()](int column, float w) {
          const int kernel = family * kernel_columns + column;
          table.score[kernel] += values[column] * score;
          table.variance[kernel] += values[column] * w;
          table.grain[kernel] += w * w * per_cube * w;
        };
      };
      fit.precision_at(team, place, [&](int other, float value) { work.precision_by_place[other] = value; });
      team.template mix_rows<kernel_columns>(
          2 * kernel_lead + 1, [&](int i) { return work.precision_by_place[place_of_lag(i - kernel_lead, direction)]; },
          [&](int i) { return families[shape_count].values[i].data(); }, adding_to(shape_count));
      // Causal kernels are cut at lag 0, so the precision stays 0 up to there.
      team.each(near_reach, [&](int i) {
        work.precision[kernel_lead + 1 + i] = work.precision_by_place[place_of_lag(i + 1, direction)];
      });
      for (int family = 0; family < shape_count; ++family) {
        const kernel_family& each = families[family];
        const float* from = &work.precision[kernel_lead + 1 + each.extent.first];
        team.template mix_rows<kernel_columns>(
            each.extent.last - each.extent.first + 1, [&](int i) { return each.shape[i]; },
            [&](int i) { return from + i; }, adding_to(family));
      }
    }
    team.each(shape_count + 1, kernel_columns, [&](int family, int column) {
      const int i = family * kernel_columns + column;
      const float weight = own.dispersion / own.kernel_dispersions[family];
      const float variance = at_least(table.variance[i], 1e-6F);
      table.score[i] *= weight;
      table.variance[i] = variance * weight;
      table.grain[i] = between(table.grain[i] / variance, 0.02F, 1.5F);
    });
  }

  /// The kernel with the highest of `logs`, in the families from `first` up to `end`.
  HOST_DEVICE static int best_of(auto team, workspace& work, const float* logs, int first, int end) {
    team.each(kernel_columns, [&](int column) { work.column_best[column] = logs[first * kernel_columns + column]; });
    for (int family = first + 1; family < end; ++family) {
      team.each(kernel_columns, [&](int column) {
        work.column_best[column] = at_least(work.column_best[column], logs[family * kernel_columns + column]);
      });
    }
    int column = 0;
    for (int i = 1; i < kernel_columns; ++i) column = work.column_best[i] > work.column_best[column] ? i : column;
    int family = first;
    while (family + 1 < end && logs[family * kernel_columns + column] < work.column_best[column]) ++family;
    return family * kernel_columns + column;
  }

  HOST_DEVICE void weigh(auto team, workspace& work, int direction, direction_evidence& found) const {
    const kernel_priors& prior = priors[0];
    for (int sign = 0; sign < 2; ++sign) {
      auto& logs = work.posteriors[sign];
      team.each(kernel_count, [&](int i) { logs[i] = prior.kernels[sign][i]; });
      for (int stratum = 0; stratum < stratum_count; ++stratum) {
        const score_table& table = work.scores[direction][stratum];
        const amplitude_row amplitudes = prior.amplitudes[stratum][sign];
        team.each(kernel_count, [&](int i) { logs[i] += table[i].log_factor(sign, amplitudes); });
      }
      weigh_causal(team, work, logs.data(), found[sign]);
    }
    weigh_synchrony(team, work, found[synchrony]);
    team.each(class_count, stratum_count, [&](int kind, int stratum) {
      found[kind].scores[stratum] = work.scores[direction][stratum][found[kind].kernel];
    });
  }

  /// The causal kernels' `logs` become their posteriors, up to a factor.
  HOST_DEVICE static void weigh_causal(auto team, workspace& work, float* logs, class_evidence& found) {
    const int best = best_of(team, work, logs, 0, shape_count);
    const float top = logs[best];
    team.each(causal_kernels, [&](int i) { logs[i] = exp_of(logs[i] - top); });
    team.template sum_rows<kernel_columns>(
        shape_count, kernel_columns, [&](int family, int column) { return logs[family * kernel_columns + column]; },
        [&](int column, float sum) { work.column_best[column] = sum; });
    const float total = sum_of(delay_count, [&](int column) { return work.column_best[column]; });
    team.each(delay_count, [&](int column) { found.delays[column] = work.column_best[column] / total; });
    team.each(shape_count, [&](int family) {
      found.shapes[family] = sum_of(delay_count, [&](int i) { return logs[family * kernel_columns + i]; }) / total;
    });
    team.once([&] {
      found.kernel = best;
      found.log_factor = top + log_of(total);
    });
  }

  HOST_DEVICE static void weigh_synchrony(auto team, workspace& work, class_evidence& found) {
    const auto& [rises, falls] = work.posteriors;
    const int best_rise = best_of(team, work, rises.data(), shape_count, shape_count + 1);
    const int best_fall = best_of(team, work, falls.data(), shape_count, shape_count + 1);
    const float top = at_least(rises[best_rise], falls[best_fall]);
    team.each(kernel_columns, [&](int i) {
      work.column_best[i] = exp_of(rises[causal_kernels + i] - top) + exp_of(falls[causal_kernels + i] - top);
    });
    team.once([&] {
      found.kernel = rises[best_rise] < top ? best_fall : best_rise;
      found.log_factor = top + log_of(sum_of(kernel_columns, [&](int i) { return work.column_best[i]; }));
    });
  }
};

}  // namespace spikemine::analysis::model
