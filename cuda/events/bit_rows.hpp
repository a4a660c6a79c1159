#pragma once

// The kernels of the bound. Here a word has 32 bits.

#include <cstdint>
#include <span>

#include "cuda/events/list_index.hpp"
#include "mining/bound/bound.hpp"

namespace spikemine::gpu {

/// A bit for each spike of an episode's last channel, set where an occurrence can end.
struct alignas(8) end_row {
  /// The `offset` of a single channel, which ends at every spike.
  static constexpr std::uint32_t all_set = 0xffffffff;

  std::uint32_t channel;
  /// In words.
  std::uint32_t offset;
};

/// Episodes that are one step longer than `parent`, by one gap, as a range of some array that has their channels.
struct sibling_run {
  /// From the first of them, their channels span fewer than this.
  static constexpr std::uint32_t most_channels = 8192;

  end_row parent;
  std::uint32_t gap;
  std::uint32_t first;
  std::uint32_t size;
};

/// For each spike, how many of its channel come before it.
device_buffer<std::uint32_t> rank_spikes(const list_index_view& index, device& on);

struct follower_view {
  /// By channel.
  const follower_matrix* matrices;
  std::uint32_t* words;
};

/// Sets the bits of the followers' matrices, which start as zeros. `runs` are of single channels and the frequent
/// pairs, whose second channels are `pair_channels`.
void mark_followers(const list_index_view& index, std::span<const sibling_run> runs, const std::uint32_t* pair_channels,
                    follower_view followers, device& on);

/// Sets the bits of `rows`, which start as zeros in `ends`, from those of their parents.
void mark_ends(const list_index_view& index, std::span<const sibling_run> runs, const end_row* rows,
               const std::uint32_t* ranks, std::uint32_t* ends, device& on);

/// `bit_matrices::multiply` for the stems with these rows.
void multiply_rows(const list_index_view& index, std::span<const end_row> stems, const std::uint32_t* ends,
                   follower_view followers, std::uint32_t min_count, column_range* left, device& on);

}  // namespace spikemine::gpu
