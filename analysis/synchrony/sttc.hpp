#pragma once

// The spike time tiling coefficient of Cutts and Eglen 2014, and its test by circular shifts.

#include <functional>
#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/synchrony/tile_counter.hpp"

namespace spikemine::analysis {

inline constexpr std::uint64_t most_sttc_shifts = 10'000;
/// The graph's measures take a time that grows with the cube of this.
inline constexpr std::size_t most_sttc_channels = 8192;

/// For each pair of the channels that fired, numbered as in `spike_trains`.
struct sttc_matrix {
  std::size_t channels = 0;
  std::uint64_t shifts = 0;
  double alpha = 0;
  /// By `pair_number`: the coefficient, and how many shifts gave as much.
  std::vector<double> values;
  std::vector<std::uint16_t> shifts_as_high;

  /// For two different channels, in either order: (0, 1), (0, 2), (1, 2), (0, 3) and so on.
  static std::size_t pair_number(std::size_t a, std::size_t b) {
    return std::max(a, b) * (std::max(a, b) - 1) / 2 + std::min(a, b);
  }

  double p(std::size_t pair) const { return (1.0 + shifts_as_high[pair]) / (1.0 + static_cast<double>(shifts)); }
  bool is_edge(std::size_t pair) const { return values[pair] > 0 && p(pair) <= alpha; }
};

using tile_counter_maker = std::function<std::unique_ptr<tile_counter>(const tiled_well&)>;

/// The well has at least two channels that fired, and lasts some time.
sttc_matrix find_sttc(const well& culture, const analysis_options& options, const tile_counter_maker& counter_for,
                      job& host);

/// The most that it and the measures of its graph take on the host.
std::uint64_t sttc_bytes(const well& culture);

/// About how long one thread counts.
double sttc_seconds(const well& culture, const analysis_options& options);

}  // namespace spikemine::analysis
