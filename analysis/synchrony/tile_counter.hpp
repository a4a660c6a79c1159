#pragma once

// The counting behind the spike time tiling coefficient, which is all that differs between devices.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "analysis/well.hpp"

namespace spikemine::analysis {

/// A well's observed time as a circle, from which the excluded times have been cut.
struct tiled_well {
  tiled_well(const spike_trains& spikes, const observed_time& observed, tick window);

  /// Of the circle. Times run from 0 up to this.
  tick length = 0;
  /// All spikes in order of time, and the channel of each.
  std::vector<tick> times;
  std::span<const std::uint32_t> channels;
  /// The times within the window of a spike, channel by channel. A channel's are in order, and do not overlap.
  std::vector<time_interval> tiles;
  /// Channel c has the tiles from `first_tile[c]` to `first_tile[c + 1]`.
  std::vector<std::size_t> first_tile;

  std::size_t channel_count() const { return first_tile.size() - 1; }
  std::span<const time_interval> tiles_of(std::size_t channel) const {
    return std::span(tiles).subspan(first_tile[channel], first_tile[channel + 1] - first_tile[channel]);
  }
};

/// Counts in the well it was built for, which stays resident between calls.
class tile_counter {
 public:
  virtual ~tile_counter() = default;

  /// At [shift][a][b]: how many spikes of b lie in a tile of a, once they have moved on by the shift. A shift is from 0
  /// up to the circle's length.
  virtual std::vector<std::uint32_t> count(std::span<const tick> shifts) = 0;
};

/// On the host's threads.
std::unique_ptr<tile_counter> make_tile_counter(const tiled_well& tiled, job& host);

}  // namespace spikemine::analysis
