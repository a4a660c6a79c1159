#pragma once

// What a pair's correlogram would be without a link: a slow level, and the shared modes on it.

#include "analysis/model/rules/modes.hpp"

namespace spikemine::analysis::model {

/// The shared modes of one stratum.
struct modes_view {
  /// By channel, a spectrum for each mode, in the units of the root of a count.
  std::span<const far_row> loadings;
  int count = 0;
  /// The frequencies from this one on have no mode.
  int band = 0;
  /// From a spectrum to the near lags: a row for each part of it.
  std::span<const near_row> synthesis;

  void for_each_table(auto visit) {
    visit(loadings);
    visit(synthesis);
  }

  /// What the modes add to a pair's correlogram. `spectrum` is overwritten.
  HOST_DEVICE void predict(auto team, channel_pair pair, far_row& spectrum, near_row& added) const {
    constexpr int n = frequencies;
    const far_row* a = loadings.data() + pair.first * count;
    const far_row* b = loadings.data() + pair.second * count;
    const int width = (band + 31) / 32 * 32;
    team.template sum_rows<32>(
        count, width, [&](int m, int f) { return a[m][f] * b[m][f] + a[m][n + f] * b[m][n + f]; },
        [&](int f, float sum) { spectrum[f] = sum; });
    team.template sum_rows<32>(
        count, width, [&](int m, int f) { return a[m][n + f] * b[m][f] - a[m][f] * b[m][n + f]; },
        [&](int f, float sum) { spectrum[n + f] = sum; });
    const auto part = [&](int i) { return i / 2 + i % 2 * n; };
    team.template mix_rows<near_width>(
        2 * band, [&](int i) { return spectrum[part(i)]; }, [&](int i) { return synthesis[part(i)].data(); },
        [&](int lag, float sum) { added[lag] = sum; });
  }
};

/// See `kernel_family`.
inline constexpr int shape_count = 12;

/// A pair in one stratum.
struct pair_counts {
  far_row counts{};
  /// The pairs of spikes that its own links are thought to add, and those that paths along other links add.
  near_row direct{};
  near_row paths{};
  /// The variance of its noise over Poisson's: as the background's fit sees it, and as each family of kernels does.
  float dispersion = 1;
  std::array<float, shape_count + 1> kernel_dispersions{};

  HOST_DEVICE float near(int place) const { return counts[place + far_reach - near_reach]; }
};

struct pair_levels {
  near_row slow;
  /// With the modes.
  near_row shared;
};

struct levels_view {
  /// From the far lags to the slow level at the near ones.
  std::span<const near_row> smoothing;
  modes_view modes;

  void for_each_table(auto visit) {
    visit(smoothing);
    modes.for_each_table(visit);
  }

  /// `scratch` is overwritten. Levels stay above zero, as their logarithms are taken.
  HOST_DEVICE void find(auto team, channel_pair pair, const pair_counts& own, far_row& scratch,
                        pair_levels& levels) const {
    team.each(far_width, [&](int lag) { scratch[lag] = own.counts[lag]; });
    team.each(near_lags, [&](int lag) { scratch[lag + far_reach - near_reach] -= own.direct[lag]; });
    team.template mix_rows<near_width>(
        far_lags, [&](int lag) { return scratch[lag]; }, [&](int lag) { return smoothing[lag].data(); },
        [&](int lag, float sum) { levels.slow[lag] = at_least(sum, 0.02F); });
    modes.predict(team, pair, scratch, levels.shared);
    team.each(near_width, [&](int lag) {
      levels.shared[lag] = at_least(levels.slow[lag] + levels.shared[lag], 0.1F * levels.slow[lag]);
    });
  }
};

}  // namespace spikemine::analysis::model
