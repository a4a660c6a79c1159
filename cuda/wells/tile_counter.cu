#include "cuda/runtime/launch.cuh"
#include "cuda/wells/counters.hpp"
#include "cuda/wells/search.cuh"

namespace spikemine::gpu {
namespace {

struct tiled_well_view {
  tick length;
  std::span<const tick> times;
  const std::uint32_t* channels;
  const time_interval* tiles;
  const std::size_t* first_tile;
};

/// A block owns one row of counts: one channel's tiles at one shift. A lane finds the spikes in one tile, and the warp
/// then goes through its 32 tiles' spikes together.
__global__ void count_in_tiles(tiled_well_view tiled, const tick* shifts, std::uint32_t* counts) {
  extern __shared__ std::uint32_t tile_row[];
  const unsigned channel_count = gridDim.x;
  for (unsigned channel = threadIdx.x; channel < channel_count; channel += blockDim.x) tile_row[channel] = 0;
  __syncthreads();

  const tick shift = shifts[blockIdx.y];
  const auto add = [&](bool present, time_interval tile, tick offset) {
    const std::uint32_t own_begin = present ? count_up_to(tiled.times, tile.from + offset - 1) : 0;
    const std::uint32_t own_end = present ? count_up_to(tiled.times, tile.to + offset - 1) : 0;
    for (unsigned lanes = __ballot_sync(whole_warp, own_begin < own_end); lanes != 0; lanes &= lanes - 1) {
      const int lane = __ffs(static_cast<int>(lanes)) - 1;
      const std::uint32_t begin = __shfl_sync(whole_warp, own_begin, lane);
      const std::uint32_t end = __shfl_sync(whole_warp, own_end, lane);
      for (std::uint32_t spike = begin + lane_index(); spike < end; spike += warp_size)
        atomicAdd(&tile_row[tiled.channels[spike]], 1U);
    }
  };
  const std::size_t last = tiled.first_tile[blockIdx.x + 1];
  for (std::size_t first = tiled.first_tile[blockIdx.x]; first < last; first += blockDim.x) {
    const bool present = first + threadIdx.x < last;
    const time_interval tile = present ? tiled.tiles[first + threadIdx.x] : time_interval();
    // The tile moves back instead, and what leaves the circle's start comes in again at its end.
    add(present && tile.to > shift, tile, -shift);
    add(present && tile.from < shift, tile, tiled.length - shift);
  }
  __syncthreads();

  std::uint32_t* const own = counts + (std::size_t{blockIdx.y} * channel_count + blockIdx.x) * channel_count;
  for (unsigned channel = threadIdx.x; channel < channel_count; channel += blockDim.x) own[channel] = tile_row[channel];
}

class gpu_tile_counter final : public analysis::tile_counter {
 public:
  gpu_tile_counter(const analysis::tiled_well& tiled, device& on, const job& host)
      : on_(on),
        host_(host),
        length_(tiled.length),
        times_(tiled.times, on),
        channels_(tiled.channels, on),
        tiles_(tiled.tiles, on),
        first_tile_(tiled.first_tile, on) {}

  std::vector<std::uint32_t> count(std::span<const tick> shifts) override {
    host_.check_stop();
    const std::size_t channels = first_tile_.size() - 1;
    const device_buffer<tick> turns(shifts, on_);
    const device_buffer<std::uint32_t> counts(shifts.size() * channels * channels, on_);
    const grid shape{.blocks = channels,
                     .shared_bytes = channels * sizeof(std::uint32_t),
                     .rows = static_cast<unsigned>(shifts.size())};
    launch("counting spikes in tiles", count_in_tiles, shape, on_.queue(),
           tiled_well_view{length_, times_.view(), channels_.data(), tiles_.data(), first_tile_.data()}, turns.data(),
           counts.data());
    return counts.to_host();
  }

 private:
  device& on_;
  const job& host_;
  tick length_;
  device_buffer<tick> times_;
  device_buffer<std::uint32_t> channels_;
  device_buffer<time_interval> tiles_;
  device_buffer<std::size_t> first_tile_;
};

}  // namespace

std::unique_ptr<analysis::tile_counter> make_tile_counter(const analysis::tiled_well& tiled, device& on,
                                                          const job& host) {
  return std::make_unique<gpu_tile_counter>(tiled, on, host);
}

}  // namespace spikemine::gpu
