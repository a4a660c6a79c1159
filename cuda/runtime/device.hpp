#pragma once

#include <cstdint>
#include <memory>

#include "cuda/runtime/card.hpp"
#include "cuda/runtime/memory_pool.hpp"
#include "cuda/runtime/stream.hpp"

namespace spikemine::gpu {

/// What the pool reserves when a device starts, if the budget allows. Work that stays within it never waits for the
/// driver.
inline constexpr std::uint64_t first_reservation = std::uint64_t{2} << 30;

class staging;

/// A started GPU: its main stream and its memory. It outlives the buffers made on it, and serves one job at a time.
class device {
 public:
  explicit device(std::uint64_t memory_limit);
  device(const device&) = delete;
  device& operator=(const device&) = delete;
  ~device();

  const card& properties() const { return card_; }
  const stream& queue() const { return queue_; }
  memory_pool& memory() { return memory_; }
  /// Made when it is first needed.
  staging& stage();

 private:
  card card_;
  stream queue_;
  memory_pool memory_;
  std::unique_ptr<staging> staging_;
};

}  // namespace spikemine::gpu
