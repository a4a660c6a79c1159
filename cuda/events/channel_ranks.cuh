#pragma once

#include "cuda/events/stored_lists.hpp"
#include "cuda/runtime/launch.cuh"

namespace spikemine::gpu {

/// The first row of the word's channel at `spike` or later. The word must be that spike's.
__device__ inline std::int32_t row_from(rank_word word, std::uint32_t spike) {
  return word.row + __popc(word.fires & ((1U << spike % 32) - 1));
}

/// The rows of one channel that inherit from entry `i` of a list: those in its window, up to where the next entry's
/// begins. `windows` are by spike.
__device__ inline spike_range heir_rows(const list_entry* entries, std::int32_t size, std::int32_t i,
                                        const spike_range* windows, const rank_word* ranks) {
  const spike_range window = windows[entries[i].end];
  const spike_index next_begin = i + 1 < size ? windows[entries[i + 1].end].begin : window.end;
  const std::uint32_t begin = window.begin;
  const std::uint32_t end = min(window.end, next_begin);
  return {row_from(ranks[begin / 32], begin), row_from(ranks[end / 32], end)};
}

/// Makes a list from its prefix's, which is stored as `list_form::by_row`. A lane takes one row of the last channel,
/// and looks up the entry that it inherits from. Its three reads depend on one another, so each runs a step ahead of
/// the next.
class looked_up_list {
 public:
  /// `rows` are of the last channel, and `windows` their predecessors.
  __device__ looked_up_list(const list_index_view& index, const spike_range* windows, channel_ranks_view ranks,
                            list_view parent, spike_range rows)
      : rows_(index.rows),
        windows_(windows),
        ranks_(ranks.of(parent.channel)),
        parent_(parent.entries),
        parent_first_row_(index.first_row[parent.channel]),
        row_(rows.begin),
        rows_end_(rows.end) {
    next_window_ = window_at(0);
    look_ahead(warp_size);
  }

  __device__ bool has_more() const { return row_ < rows_end_; }

  /// Each lane's entry for the next rows, in order; its start is `no_spike` where there is none.
  __device__ list_entry next_entries() {
    const std::int32_t place = row_from(rank_, window_.end) - 1 - parent_first_row_;
    const spike_index window_begin = window_.begin;
    const bool may_inherit = place >= 0;
    const list_entry offered = may_inherit ? parent_[place] : list_entry{no_spike, no_spike};
    const spike_index end = may_inherit ? rows_[row_ + lane_index()].end : 0;
    look_ahead(2 * warp_size);
    row_ += min(warp_size, rows_end_ - row_);
    return {end, offered.end >= window_begin ? offered.start : no_spike};
  }

 private:
  /// Beyond the rows, one that lies before every spike.
  __device__ spike_range window_at(std::int32_t ahead) const {
    const std::int32_t offset = ahead + lane_index();
    return offset < rows_end_ - row_ ? windows_[row_ + offset] : spike_range{0, 0};
  }

  __device__ void look_ahead(std::int32_t ahead) {
    window_ = next_window_;
    rank_ = ranks_[static_cast<std::uint32_t>(window_.end) / 32];
    next_window_ = window_at(ahead);
  }

  const list_entry* rows_;
  const spike_range* windows_;
  const rank_word* ranks_;
  const list_entry* parent_;
  std::int32_t parent_first_row_;
  std::int32_t row_;
  std::int32_t rows_end_;
  /// Of this lane's next row, and of the one after.
  spike_range window_;
  rank_word rank_;
  spike_range next_window_;
};

}  // namespace spikemine::gpu
