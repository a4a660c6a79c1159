#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/runtime/launch.cuh"
#include "snp/engine/system_view.hpp"

namespace spikemine::gpu {

/// How many blocks of a kernel the device holds at once.
template <class Kernel>
std::size_t resident_blocks(Kernel kernel, unsigned threads_per_block, std::size_t shared_bytes, const device& on) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads_per_block, shared_bytes),
        "sizing a launch");
  return static_cast<std::size_t>(blocks) * on.properties().multiprocessors;
}

/// An array for each thread of a kernel: in shared memory if it is short, and otherwise in global memory.
template <class T>
class thread_scratch {
 public:
  thread_scratch(std::uint32_t length, device& on) : bytes_per_thread_(std::size_t{length} * sizeof(T)), device_(on) {
    if (in_shared_memory()) return;
    // At most an eighth of the budget, and few enough elements for a 32-bit index.
    const std::size_t threads = std::min({on.memory().available() / 8, std::size_t{1} << 30}) / bytes_per_thread_;
    global_blocks_ = std::clamp<std::size_t>(threads / threads_per_block(), 1, 32 * on.properties().multiprocessors);
    global_ = device_buffer<T>(global_blocks_ * threads_per_block() * length, on);
  }

  bool in_shared_memory() const { return bytes_per_thread_ * warp_size <= 16 * 1024; }

  /// Of a kernel's two forms, the one that suits.
  template <class Kernel>
  Kernel choose(Kernel for_shared_memory, Kernel for_global_memory) const {
    return in_shared_memory() ? for_shared_memory : for_global_memory;
  }

  /// For a kernel that strides over `items`, and is given `global()`.
  template <class Kernel>
  grid grid_for(Kernel kernel, std::size_t items) const {
    const unsigned threads = threads_per_block();
    const std::size_t shared_bytes = in_shared_memory() ? threads * bytes_per_thread_ : 0;
    const std::size_t most =
        in_shared_memory() ? resident_blocks(kernel, threads, shared_bytes, device_) : global_blocks_;
    return {std::min(most, divide_up(items, threads)), threads, shared_bytes};
  }

  T* global() const { return global_.data(); }

 private:
  unsigned threads_per_block() const { return bytes_per_thread_ <= 256 ? 128 : warp_size; }

  std::size_t bytes_per_thread_;
  device& device_;
  std::size_t global_blocks_ = 0;
  device_buffer<T> global_;
};

/// The calling thread's array of a `thread_scratch`.
template <bool InSharedMemory, class T>
__device__ snp::strided<T> own_scratch(T* global) {
  extern __shared__ std::uint64_t shared_scratch[];
  if constexpr (InSharedMemory) return {reinterpret_cast<T*>(shared_scratch) + threadIdx.x, blockDim.x};
  return {global + thread_index(), gridDim.x * blockDim.x};
}

/// Adds up a value over a whole warp, and adds that to `total`.
__device__ inline void add_from_warp(std::uint64_t& total, std::uint64_t value) {
  for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(whole_warp, value, distance);
  }
  if (lane_index() == 0 && value != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&total), value);
}

}  // namespace spikemine::gpu
