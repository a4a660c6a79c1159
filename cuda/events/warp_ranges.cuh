#pragma once

#include "cuda/runtime/launch.cuh"
#include "mining/windows.hpp"

namespace spikemine::gpu {

/// The sum of the values of the lanes up to and with this one.
__device__ inline std::uint32_t sum_through_lane(std::uint32_t value) {
#pragma unroll
  for (unsigned stride = 1; stride < warp_size; stride *= 2) {
    const std::uint32_t before = __shfl_up_sync(whole_warp, value, stride);
    if (lane_index() >= stride) value += before;
  }
  return value;
}

/// The ranges that a warp's lanes hold, one each, as one sequence. The lanes can then share its items out evenly,
/// however the ranges differ in length. All lanes call each function together.
class warp_ranges {
 public:
  struct item {
    /// The lane whose range it is in.
    int owner;
    std::int32_t value;
  };

  warp_ranges() = default;

  /// The ranges must hold fewer than 2^32 items together. One that ends before it begins is empty.
  __device__ explicit warp_ranges(spike_range own)
      : through_(sum_through_lane(max(own.end - own.begin, 0))),
        shift_(own.end - through_),
        size_(__shfl_sync(whole_warp, through_, warp_size - 1)) {}

  __device__ std::uint32_t size() const { return size_; }

  /// From `size` on, it means nothing.
  __device__ item operator[](std::uint32_t place) const {
    int owner = 0;
#pragma unroll
    for (int stride = warp_size / 2; stride > 0; stride /= 2) {
      if (__shfl_sync(whole_warp, through_, owner + stride - 1) <= place) owner += stride;
    }
    return {owner, static_cast<std::int32_t>(place + __shfl_sync(whole_warp, shift_, owner))};
  }

 private:
  /// The items up to the end of this lane's range, and what turns their places into values.
  std::uint32_t through_ = 0;
  std::uint32_t shift_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace spikemine::gpu
