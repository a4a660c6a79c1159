#pragma once

// The resolution of a recording's clock. A grid that the bins of delays cut unevenly would show as peaks.

#include <optional>
#include <span>

#include <spikemine/time.hpp>

namespace spikemine::analysis {

/// The step of the grid that the ascending `times` lie on, though they may be rounded and a few may stray; 1 if none
/// shows.
tick grid_of(std::span<const tick> times);

/// The same for one well. Its plate has more spikes to show a grid, so `plate_grid` stands unless they contradict it.
tick grid_of(std::span<const tick> times, tick plate_grid);

/// Times that were written with few digits.
struct coarse_digits {
  /// A power of ten.
  tick resolution = 0;
  /// The magnitude from which times have it; 0 if all do. With a fixed number of significant digits, late ones do.
  tick from = 0;
};

/// The first stretch of the ascending `times` whose last written digit is worth more than `finest_delay`.
std::optional<coarse_digits> coarse_digits_in(std::span<const tick> times, tick finest_delay);

}  // namespace spikemine::analysis
