#pragma once

#include <cstdint>

#include "cuda/events/list_index.hpp"

namespace spikemine::gpu {

/// One channel's part in 32 neighbouring spikes of the stream.
struct alignas(8) rank_word {
  /// Its first row at or after them.
  std::int32_t row;
  std::uint32_t fires;
};

struct channel_ranks_view {
  /// By channel and then word. Null if there are none.
  rank_word* words = nullptr;
  std::size_t words_per_channel = 0;

  HOST_DEVICE const rank_word* of(std::uint32_t channel) const { return words + channel * words_per_channel; }
};

/// Says with one read where a place in the stream falls among a channel's rows. A list can then be extended with no
/// search.
class channel_ranks {
 public:
  static std::uint64_t bytes_for(const list_index_view& index) {
    return (index.size / 32 + 1) * sizeof(rank_word) * index.channel_count;
  }

  channel_ranks(const list_index_view& index, device& on);

  const channel_ranks_view& view() const { return view_; }

 private:
  device_buffer<rank_word> words_;
  channel_ranks_view view_;
};

}  // namespace spikemine::gpu
