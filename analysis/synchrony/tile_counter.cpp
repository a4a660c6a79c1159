#include "analysis/synchrony/tile_counter.hpp"

#include "core/arithmetic.hpp"

namespace spikemine::analysis {
namespace {

/// A thread takes one shift and a group of channels whose rows of counts stay in its cache. Their tiles are merged in
/// order of time, so that it passes over the spikes once.
class cpu_tile_counter final : public tile_counter {
 public:
  cpu_tile_counter(const tiled_well& tiled, job& host) : tiled_(tiled), host_(host) {
    constexpr std::size_t counts_in_cache = 8192;
    const std::size_t channels = tiled.channel_count();
    const std::size_t group_size = std::max<std::size_t>(4, counts_in_cache / channels);
    groups_.resize(divide_up(channels, group_size));
    host.threads().for_each(groups_.size(), [&](std::size_t group, unsigned) {
      for (std::size_t channel = group * group_size; channel < std::min(channels, (group + 1) * group_size);
           ++channel) {
        for (const time_interval& each : tiled.tiles_of(channel)) groups_[group].push_back({each, channel * channels});
      }
      std::ranges::sort(groups_[group], {}, [](const tile& each) { return each.times.from; });
    });
  }

  std::vector<std::uint32_t> count(std::span<const tick> shifts) override {
    const std::size_t square = tiled_.channel_count() * tiled_.channel_count();
    std::vector<std::uint32_t> counts(shifts.size() * square);
    host_.threads().for_each(shifts.size() * groups_.size(), [&](std::size_t task, unsigned) {
      const std::size_t turn = task / groups_.size();
      const std::span<const tile> tiles = groups_[task % groups_.size()];
      // The tiles move back instead, and those that leave the circle's start come in again at its end.
      const auto staying =
          std::ranges::lower_bound(tiles, shifts[turn], {}, [](const tile& each) { return each.times.from; });
      add(tiles, -shifts[turn], &counts[turn * square]);
      add({tiles.begin(), staying}, tiled_.length - shifts[turn], &counts[turn * square]);
    });
    return counts;
  }

 private:
  struct tile {
    time_interval times;
    /// Where its channel's row begins.
    std::size_t row = 0;
  };

  void add(std::span<const tile> tiles, tick offset, std::uint32_t* counts) const {
    train rest = tiled_.times;
    for (const auto& [times, row] : tiles) {
      rest = later_than(rest, times.from + offset - 1);
      const std::uint32_t* channel = tiled_.channels.data() + (tiled_.times.size() - rest.size());
      std::uint32_t* const own = counts + row;
      const tick end = times.to + offset;
      for (std::size_t i = 0; i < rest.size() && rest[i] < end; ++i) ++own[channel[i]];
    }
  }

  const tiled_well& tiled_;
  job& host_;
  std::vector<std::vector<tile>> groups_;
};

}  // namespace

tiled_well::tiled_well(const spike_trains& spikes, const observed_time& observed, tick window)
    : channels(spikes.stream().channels), first_tile{0} {
  std::vector<tick> offsets;
  for (const time_interval& part : observed.parts) {
    offsets.push_back(length - part.from);
    length += part.to - part.from;
  }
  times.reserve(channels.size());
  observed.for_each_piece(spikes.stream().times, [&](train piece, const time_interval& part) {
    for (const tick time : piece) times.push_back(time + offsets[&part - observed.parts.data()]);
  });
  tiles.reserve(channels.size());
  for (const train own : spikes.trains()) {
    observed.for_each_piece(own, [&](train piece, const time_interval& part) {
      const tick offset = offsets[&part - observed.parts.data()];
      for (std::size_t i = 0; i < piece.size(); ++i) {
        if (i == 0 || piece[i] - piece[i - 1] > 2 * window)
          tiles.push_back({std::max(piece[i] - window, part.from) + offset});
        tiles.back().to = std::min(piece[i] + window + 1, part.to) + offset;
      }
    });
    first_tile.push_back(tiles.size());
  }
}

std::unique_ptr<tile_counter> make_tile_counter(const tiled_well& tiled, job& host) {
  return std::make_unique<cpu_tile_counter>(tiled, host);
}

}  // namespace spikemine::analysis
