#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/thread_pool.hpp"
#include "cuda/runtime/buffer.hpp"

namespace spikemine::gpu {

/// Page-locked memory on the way to the device. The driver copies into its own with one thread, at a fraction of what
/// the bus can carry; here all threads fill one half while the other is sent.
class staging {
 public:
  static constexpr std::size_t half_bytes = 4 << 20;

  /// Queues a copy of `parts`, end to end. They may be changed once this returns.
  void send(std::span<const std::span<const std::byte>> parts, std::byte* to, const stream& queue,
            thread_pool& threads);

 private:
  pinned_buffer<std::byte> memory_{2 * half_bytes};
  std::array<event, 2> sent_;
  std::size_t half_ = 0;
};

/// A copy on the device of `parts`, end to end.
template <class T>
device_buffer<T> upload_joined(std::span<const std::span<const T>> parts, device& on, thread_pool& threads) {
  std::vector<std::span<const std::byte>> bytes;
  std::size_t size = 0;
  for (const std::span<const T> part : parts) {
    bytes.push_back(std::as_bytes(part));
    size += part.size();
  }
  device_buffer<T> joined(size, on);
  on.stage().send(bytes, reinterpret_cast<std::byte*>(joined.data()), on.queue(), threads);
  return joined;
}

/// A copy on the device of an array that may be large.
template <class T>
device_buffer<T> upload(std::span<const T> values, device& on, thread_pool& threads) {
  constexpr std::size_t least_staged_bytes = 512 << 10;
  if (values.size_bytes() < least_staged_bytes) return {values, on};
  return upload_joined<T>({&values, 1}, on, threads);
}

}  // namespace spikemine::gpu
