#include "cuda/events/channel_ranks.hpp"

#include "cuda/runtime/launch.cuh"

namespace spikemine::gpu {
namespace {

/// A thread owns one word.
__global__ void fill_ranks(list_index_view index, channel_ranks_view ranks) {
  const std::size_t channel = thread_index() / ranks.words_per_channel;
  if (channel >= index.channel_count) return;
  const std::uint32_t first_spike = thread_index() % ranks.words_per_channel * 32;
  const std::int32_t first_row = index.first_row[channel];
  const std::int32_t end_row = index.first_row[channel + 1];
  rank_word word{first_row + count_below(end_row - first_row, static_cast<spike_index>(first_spike),
                                         [&](std::int32_t i) { return index.rows[first_row + i].end; }),
                 0};
  for (std::int32_t row = word.row; row < end_row && index.rows[row].end - first_spike < 32; ++row)
    word.fires |= 1U << (index.rows[row].end - first_spike);
  ranks.words[thread_index()] = word;
}

}  // namespace

channel_ranks::channel_ranks(const list_index_view& index, device& on)
    : words_(bytes_for(index) / sizeof(rank_word), on), view_{words_.data(), words_.size() / index.channel_count} {
  launch("ranking the channels' spikes", fill_ranks, grid_for(words_.size()), on.queue(), index, view_);
}

}  // namespace spikemine::gpu
