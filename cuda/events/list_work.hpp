#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "cuda/events/channel_ranks.hpp"
#include "cuda/events/list_index.hpp"
#include "cuda/events/stored_lists.hpp"
#include "mining/candidates.hpp"

namespace spikemine::gpu {

/// Some families of a batch, as the counting kernels see them. A task is one family in one part of the stream.
struct list_work {
  list_index_view index;
  list_form form;
  channel_ranks_view ranks;
  std::span<const family> families;
  const step* steps;
  /// As `stored_lists::prefixes`.
  const list_view* prefixes;
  /// Silences that bound the stream's parts. There are many; `parts` says how many parts to make of them.
  std::span<const spike_index> cuts;
  std::uint32_t parts;
  std::uint32_t min_count;
  /// By candidate, and added to. One that turns out too rare may be left with too low a count.
  std::uint32_t* counts;
  /// Starts at 0.
  std::uint32_t* next_task;

  /// Where a part begins.
  HOST_DEVICE spike_index cut(std::uint32_t part) const {
    return cuts[part * static_cast<std::uint32_t>(cuts.size() - 1) / parts];
  }

  /// Where those of a stem's steps end that share the gap of step `first`, and lie within `width` channels of it.
  HOST_DEVICE std::uint32_t end_of_walk(const family& stem, std::uint32_t first, std::uint32_t width) const {
    const step* own = steps + stem.first_step;
    const std::uint32_t last_channel = std::min(own[first].channel() + width, index.channel_count) - 1;
    const std::uint64_t beyond = std::uint64_t{step::to(last_channel, own[first].gap()).code} + 1;
    return count_below(stem.size, beyond, [&](std::int32_t i) { return own[i].code; });
  }
};

/// What a walk keeps for a channel.
struct alignas(8) walk_tally {
  /// The least start that does not overlap the last occurrence.
  spike_index floor;
  std::int32_t count;
};

/// The channels that a warp tallies in one walk, in shared memory. More take further walks.
inline constexpr std::uint32_t most_channels_per_walk = 768;

/// Counts by visiting the spikes in the window after each entry of a stem's list.
void count_by_walk(const list_work& work, device& on);

/// The same for stems of one channel, with a block for each window. It suits windows of more spikes than a warp has
/// lanes.
void count_pairs_by_walk(const list_work& work, device& on);

/// For each spike, gap and channel, the distance in the stream to that channel's first spike in the window.
class successor_table {
 public:
  /// Nothing if distances are too long for it.
  static std::optional<std::uint64_t> bytes_for(const list_index& index);

  successor_table(const event_stream& spikes, const list_index& index, device& on);

  /// Counts up to 63 candidates of a stem at once, with one row of the table for each entry of its list.
  void count(const list_work& work, device& on) const;

 private:
  std::size_t cell_bytes_;
  /// By channel: the column of the step by the first gap.
  device_buffer<std::uint32_t> columns_;
  device_buffer<std::byte> cells_;
};

}  // namespace spikemine::gpu
