#pragma once

#include <cstdint>

#include "cuda/runtime/buffer.hpp"
#include "mining/event_stream.hpp"
#include "mining/lists/rules.hpp"

namespace spikemine::gpu {

/// What the window walk reads of a spike.
struct alignas(8) walk_record {
  std::uint32_t channel;
  /// The channel's spike before this one.
  spike_index previous;
};

struct list_index_view {
  spike_index size;
  std::uint32_t channel_count;
  std::uint32_t gap_count;
  const std::int32_t* first_row;
  /// By row: the lists of the single channels, end to end.
  list_entry* rows;
  /// By gap and then row.
  spike_range* predecessors;
  /// By gap and then spike.
  spike_range* successors;
  /// By spike.
  walk_record* records;

  HOST_DEVICE std::size_t at(std::uint32_t gap, std::int32_t i) const { return std::size_t{gap} * size + i; }
};

/// A stream on the GPU with its gap windows resolved, for the lists engine.
class list_index {
 public:
  list_index(const event_stream& spikes, device& on, thread_pool& threads);

  const list_index_view& view() const { return view_; }

  /// The most places in the stream from a spike to the end of one of its windows.
  std::int32_t longest_reach() const { return longest_reach_; }

 private:
  device_buffer<std::int32_t> first_row_;
  device_buffer<list_entry> rows_;
  device_buffer<spike_range> predecessors_;
  device_buffer<spike_range> successors_;
  device_buffer<walk_record> records_;
  list_index_view view_;
  std::int32_t longest_reach_;
};

}  // namespace spikemine::gpu
