#pragma once

// A quick look at a pair of a large array, to tell whether it is worth a fit.

#include "analysis/model/rules/levels.hpp"

namespace spikemine::analysis::model {

/// A team owns one pair. It gives the most standard deviations by which a window of 1 to 8 bins departs from what the
/// shared modes and its flanks predict.
struct screen_task {
  using input = channel_pair;
  using output = float;
  struct workspace {
    lag_counters counters;
    far_row spectrum;
    near_row added;
    /// Running sums of the counts, and of what the modes add.
    near_row counts_before;
    near_row added_before;
    std::array<float, 64> best;
  };
  static constexpr int team_size = 32;

  trains_view trains;
  lag_bins near_bins;
  modes_view modes;

  void for_each_table(auto visit) {
    trains.for_each_table(visit);
    modes.for_each_table(visit);
  }

  HOST_DEVICE void operator()(auto team, workspace& work, const input& pair, output& deviations) const {
    constexpr int flank = 10;
    constexpr int places = 64;
    count_lags(team, trains, pair, near_bins, work.counters);
    modes.predict(team, pair, work.spectrum, work.added);
    team.once([&] {
      work.counts_before[0] = work.added_before[0] = 0;
      for (int lag = 0; lag < near_lags; ++lag) {
        work.counts_before[lag + 1] = work.counts_before[lag] + static_cast<float>(work.counters[lag]);
        work.added_before[lag + 1] = work.added_before[lag] + work.added[lag];
      }
    });
    team.each(places, [&](int i) { work.best[i] = 0; });
    for (const int width : window_widths()) {
      const float share = static_cast<float>(width) / (2 * flank);
      const float scale = 2 / std::sqrt(1 + share);
      team.each(near_lags - 2 * flank - width + 1, [&](int i) {
        const auto inside = [&](const near_row& before) { return before[i + flank + width] - before[i + flank]; };
        const auto beside = [&](const near_row& before) {
          return before[i + 2 * flank + width] - before[i] - inside(before);
        };
        const float expected =
            inside(work.added_before) + (beside(work.counts_before) - beside(work.added_before)) * share;
        // Anscombe's transform, under which a Poisson count has a standard deviation of a half.
        const float distance =
            std::sqrt(inside(work.counts_before) + 0.375F) - std::sqrt(at_least(expected, 0) + 0.375F);
        work.best[i] = at_least(work.best[i], std::abs(distance) * scale);
      });
    }
    team.once([&] {
      deviations = 0;
      for (const float each : work.best) deviations = at_least(deviations, each);
    });
  }
};

}  // namespace spikemine::analysis::model
