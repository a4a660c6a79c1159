#include "cuda/runtime/staging.hpp"

#include <algorithm>

namespace spikemine::gpu {

void staging::send(std::span<const std::span<const std::byte>> parts, std::byte* to, const stream& queue,
                   thread_pool& threads) {
  constexpr std::size_t longest_slice = 128 << 10;
  struct slice {
    std::span<const std::byte> bytes;
    std::size_t offset;
  };
  std::vector<slice> slices;
  std::size_t filled = 0;
  const auto send_half = [&] {
    std::byte* const staged = memory_.view().data() + half_ * half_bytes;
    sent_[half_].synchronize();
    threads.for_each(slices.size(),
                     [&](std::size_t i, unsigned) { std::ranges::copy(slices[i].bytes, staged + slices[i].offset); });
    copy(staged, std::span(to, filled), queue);
    sent_[half_].record(queue);
    half_ = 1 - half_;
    to += std::exchange(filled, 0);
    slices.clear();
  };
  for (std::span<const std::byte> rest : parts) {
    while (!rest.empty()) {
      const std::size_t taken = std::min({rest.size(), longest_slice, half_bytes - filled});
      slices.push_back({rest.first(taken), filled});
      rest = rest.subspan(taken);
      filled += taken;
      if (filled == half_bytes) send_half();
    }
  }
  if (filled > 0) send_half();
}

}  // namespace spikemine::gpu
