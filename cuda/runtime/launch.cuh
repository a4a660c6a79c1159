#pragma once

#include <cstddef>

#include "core/arithmetic.hpp"
#include "cuda/runtime/buffer.hpp"

// A kernel's limit of registers came in CUDA 12.4. Before that, allowing for the largest block holds it to 64.
#ifdef __maxnreg__
#define MOST_REGISTERS(count) __maxnreg__(count)
#else
#define MOST_REGISTERS(count) __launch_bounds__(1024)
#endif

namespace spikemine::gpu {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

struct grid {
  std::size_t blocks = 0;
  unsigned threads_per_block = 256;
  std::size_t shared_bytes = 0;
  /// The grid's second dimension, up to 65,535.
  unsigned rows = 1;
};

/// Enough blocks for `threads` threads.
constexpr grid grid_for(std::size_t threads, unsigned threads_per_block = 256) {
  return {divide_up(threads, threads_per_block), threads_per_block};
}

__device__ inline std::size_t thread_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline unsigned lane_index() { return threadIdx.x % warp_size; }

/// Makes the compiler keep a pointer in registers, where it would otherwise add up its parts again at every use.
template <class T>
__device__ T* held(T* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// Queues a kernel, unless the grid is empty. `doing` completes "the GPU failed while ...".
template <class... Parameters, class... Arguments>
void launch(const char* doing, void (*kernel)(Parameters...), grid shape, const stream& queue,
            const Arguments&... arguments) {
  if (shape.blocks == 0) return;
  if (shape.shared_bytes > 32 * 1024) {  // near the default of 48 KiB, which also covers static shared memory
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shape.shared_bytes), doing);
  }
  kernel<<<dim3(shape.blocks, shape.rows), shape.threads_per_block, shape.shared_bytes, queue.get()>>>(arguments...);
  check(cudaGetLastError(), doing);
}

/// Runs a CUB algorithm, given as `call(scratch, scratch_bytes)`: once to ask its size, and once with the scratch.
template <class Call>
void run_cub(const char* doing, device& on, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), doing);
  const device_buffer<std::byte> scratch(bytes + 1, on);
  check(call(scratch.data(), bytes), doing);
}

}  // namespace spikemine::gpu
