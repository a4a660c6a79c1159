#pragma once

// The part that a channel which is no reference takes in the shared modes.

#include "analysis/model/rules/modes.hpp"

namespace spikemine::analysis::model {

/// A team owns one channel. At each frequency it regresses the channel's cross-spectra with the references on their
/// loadings, one mode after another, and gives outliers little weight.
struct projection_task {
  using input = std::uint32_t;
  /// A spectrum of loadings for each mode. Like the references', they are divided by the root of the spike count.
  using output = std::array<far_row, most_modes>;
  struct workspace {
    lag_counters counters;
    std::array<far_row, most_references> rest;
    std::array<std::array<float, frequencies>, most_references> weights;
    far_row sums;
  };
  static constexpr int team_size = frequencies;

  trains_view trains;
  lag_bins far_bins;
  std::span<const far_row> transform;
  std::span<const std::uint32_t> references;
  /// By mode, and then by reference.
  std::span<const far_row> loadings;
  /// By mode: `frequency_modes::noise`, or 1 where there is no such mode.
  std::span<const std::array<float, frequencies>> noise;

  void for_each_table(auto visit) {
    trains.for_each_table(visit);
    visit(transform);
    visit(references);
    visit(loadings);
    visit(noise);
  }

  HOST_DEVICE void operator()(auto team, workspace& work, const input& channel, output& found) const {
    const auto spikes = [&](std::uint32_t of) { return at_least(static_cast<float>(trains.of(of).size()), 1); };
    for (int i = 0; i < size(); ++i) {
      count_lags(team, trains, {channel, references[i]}, far_bins, work.counters);
      take_spectrum(team, transform, work.counters, 1 / std::sqrt(spikes(channel) * spikes(references[i])),
                    work.rest[i]);
    }
    for (std::size_t mode = 0; mode < noise.size(); ++mode)
      take_mode(team, work, &loadings[mode * size()], noise[mode], found[mode]);
  }

 private:
  HOST_DEVICE int size() const { return static_cast<int>(references.size()); }

  HOST_DEVICE void take_mode(auto team, workspace& work, const far_row* others,
                             const std::array<float, frequencies>& typical, far_row& own) const {
    constexpr int passes = 3;
    constexpr int n = frequencies;
    const auto left_real = [&](int i, int f) {
      return work.rest[i][f] - (own[f] * others[i][f] + own[n + f] * others[i][n + f]);
    };
    const auto left_imaginary = [&](int i, int f) {
      return work.rest[i][n + f] - (own[n + f] * others[i][f] - own[f] * others[i][n + f]);
    };
    const auto weighted_sum = [&](auto term, auto take) {
      team.template sum_rows<32>(size(), n, [&](int i, int f) { return work.weights[i][f] * term(i, f); }, take);
    };
    team.each(size(), n, [&](int i, int f) { work.weights[i][f] = 1; });
    for (int pass = 0; pass < passes; ++pass) {
      weighted_sum([&](int i, int f) { return others[i][f] * others[i][f] + others[i][n + f] * others[i][n + f]; },
                   [&](int f, float sum) { work.sums[f] = sum + 1e-20F; });
      weighted_sum(
          [&](int i, int f) { return work.rest[i][f] * others[i][f] - work.rest[i][n + f] * others[i][n + f]; },
          [&](int f, float sum) { own[f] = sum / work.sums[f]; });
      weighted_sum(
          [&](int i, int f) { return work.rest[i][n + f] * others[i][f] + work.rest[i][f] * others[i][n + f]; },
          [&](int f, float sum) { own[n + f] = sum / work.sums[f]; });
      team.each(size(), n, [&](int i, int f) {
        const float bound = outlier_bound * outlier_bound * typical[f] * typical[f];
        const float energy = left_real(i, f) * left_real(i, f) + left_imaginary(i, f) * left_imaginary(i, f);
        work.weights[i][f] = bound / at_least(energy, bound);
      });
    }
    team.each(size(), n, [&](int i, int f) {
      work.rest[i][f] = left_real(i, f);
      work.rest[i][n + f] = left_imaginary(i, f);
    });
  }
};

}  // namespace spikemine::analysis::model
