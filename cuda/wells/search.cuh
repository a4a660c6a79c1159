#pragma once

#include <cstddef>
#include <span>

namespace spikemine::gpu {

/// How many of the ascending `values` are at most `bound`.
template <class T>
__device__ std::size_t count_up_to(std::span<const T> values, T bound) {
  std::size_t low = 0;
  for (std::size_t high = values.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    values[middle] <= bound ? low = middle + 1 : high = middle;
  }
  return low;
}

}  // namespace spikemine::gpu
