#pragma once

// What the two counting kernels share: taking tasks, and making a stem's list as it is read.

#include <limits>

#include "cuda/events/channel_ranks.cuh"
#include "cuda/events/list_work.hpp"
#include "cuda/events/warp_ranges.cuh"
#include "cuda/runtime/launch.cuh"

namespace spikemine::gpu {

inline constexpr unsigned warps_per_block = 4;

/// A warp's room for the entries that it has made and not yet counted.
struct alignas(16) staged_entries {
  list_entry entries[2 * warp_size];
};

/// As many blocks as the card runs at once, or as there are tasks for.
template <class Kernel>
grid resident_grid(Kernel kernel, const list_work& work, std::size_t shared_bytes, const device& on) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, warps_per_block * warp_size, shared_bytes),
        "sizing a kernel");
  const std::size_t resident = blocks * on.properties().multiprocessors;
  return {std::min(resident, divide_up(work.families.size() * work.parts, warps_per_block)),
          warps_per_block * warp_size, shared_bytes};
}

/// The warp takes tasks until none is left, and calls `count(stem, part)` for each. Tasks differ a thousandfold in
/// length, so they are not tied to blocks.
template <class Count>
__device__ void for_each_task(const list_work& work, Count count) {
  while (true) {
    const std::uint32_t task = __shfl_sync(whole_warp, lane_index() == 0 ? atomicAdd(work.next_task, 1) : 0, 0);
    if (task >= work.families.size() * work.parts) return;
    const auto families = static_cast<std::uint32_t>(work.families.size());
    count(work.families[task % families], spike_range{work.cut(task / families), work.cut(task / families + 1)});
  }
}

/// Merges the list of a stem's prefix with the spikes of its last channel, a warp's width of each at a time.
class merged_list {
 public:
  __device__ merged_list(const list_work& work, const family& stem, spike_range part)
      : rows_(work.index.rows), windows_(work.index.predecessors + work.index.at(stem.last.gap(), 0)) {
    const std::int32_t first = work.index.first_row[stem.last.channel()];
    const std::int32_t size = work.index.first_row[stem.last.channel() + 1] - first;
    row_ = first;
    rows_end_ = first + size;
    if (work.prefixes != nullptr) parent_ = work.prefixes[stem.prefix];
    if (work.parts == 1) return;
    // Three searches at once, on three lanes.
    const list_view searched = lane_index() == 2 ? parent_ : list_view{rows_ + first, size, stem.last.channel()};
    const std::int32_t found = count_below(searched.size, lane_index() == 1 ? part.end : part.begin,
                                           [&](std::int32_t i) { return searched.entries[i].end; });
    row_ = first + __shfl_sync(whole_warp, found, 0);
    rows_end_ = first + __shfl_sync(whole_warp, found, 1);
    passed_ = __shfl_sync(whole_warp, found, 2);
  }

  __device__ bool has_more() const { return row_ < rows_end_; }

  /// Each lane's entry for the next rows, in order; its start is `no_spike` where there is none.
  __device__ list_entry next_entries() {
    constexpr spike_index beyond = std::numeric_limits<spike_index>::max();
    const int lane = lane_index();
    const bool has_row = lane < rows_end_ - row_;
    const list_entry row = has_row ? rows_[row_ + lane] : list_entry{0, no_spike};
    if (parent_.entries == nullptr) {
      row_ += min(warp_size, rows_end_ - row_);
      return row;
    }
    const spike_range window = has_row ? windows_[row_ + lane] : spike_range{beyond, 0};
    const list_entry offered =
        lane < parent_.size - passed_ ? parent_.entries[passed_ + lane] : list_entry{beyond, no_spike};

    // Each row finds the last of the 32 entries that ends before its window does. If that is the very last, a later one
    // may be better, and the row waits for the next step.
    int last = 0;
#pragma unroll
    for (int stride = warp_size / 2; stride > 0; stride /= 2) {
      if (__shfl_sync(whole_warp, offered.end, last + stride) < window.end) last += stride;
    }
    const spike_index end = __shfl_sync(whole_warp, offered.end, last);
    const spike_index start = __shfl_sync(whole_warp, offered.start, last);
    const bool settled = has_row && last < warp_size - 1;
    row_ += __popc(__ballot_sync(whole_warp, settled));
    const int furthest = __shfl_sync(whole_warp, has_row ? last : warp_size - 1, warp_size - 1);
    passed_ += min(furthest, parent_.size - passed_);
    return {row.end, settled && end >= window.begin && end < window.end ? start : no_spike};
  }

 private:
  const list_entry* rows_;
  const spike_range* windows_;
  list_view parent_{};
  std::int32_t row_;
  std::int32_t rows_end_;
  /// The entries of the parent that no row left can inherit from.
  std::int32_t passed_ = 0;
};

/// The same list, from the rows that each entry of the prefix's list passes its start on to. It needs `channel_ranks`.
class inherited_list {
 public:
  __device__ inherited_list(const list_work& work, const family& stem, spike_range part)
      : rows_(work.index.rows),
        windows_(work.index.successors + work.index.at(stem.last.gap(), 0)),
        ranks_(work.ranks.of(stem.last.channel())),
        parent_(work.prefixes[stem.prefix]) {
    if (work.parts == 1) return;
    // Two searches at once, on two lanes.
    const std::int32_t found = count_below(parent_.size, lane_index() == 0 ? part.begin : part.end,
                                           [&](std::int32_t i) { return parent_.entries[i].end; });
    const std::int32_t first = __shfl_sync(whole_warp, found, 0);
    parent_.entries += first;
    parent_.size = __shfl_sync(whole_warp, found, 1) - first;
  }

  __device__ bool has_more() const { return taken_ < heirs_.size() || parent_.size > 0; }

  /// Each lane's next entry, in order; its start is `no_spike` where there is none.
  __device__ list_entry next_entries() {
    const int lane = lane_index();
    if (taken_ >= heirs_.size()) {
      const bool has_entry = lane < parent_.size;
      start_ = has_entry ? parent_.entries[lane].start : no_spike;
      heirs_ =
          warp_ranges(has_entry ? heir_rows(parent_.entries, parent_.size, lane, windows_, ranks_) : spike_range{0, 0});
      const std::int32_t passed = min(parent_.size, static_cast<std::int32_t>(warp_size));
      parent_.entries += passed;
      parent_.size -= passed;
      taken_ = 0;
    }
    const std::uint32_t place = taken_ + lane;
    taken_ += warp_size;
    const auto [owner, row] = heirs_[place];
    const spike_index start = __shfl_sync(whole_warp, start_, owner);
    return place < heirs_.size() ? list_entry{rows_[row].end, start} : list_entry{0, no_spike};
  }

 private:
  const list_entry* rows_;
  const spike_range* windows_;
  const rank_word* ranks_;
  /// What is left of it.
  list_view parent_;
  /// Of the 32 entries taken from it last: this lane's start, their heirs, and how many of those have been handed on.
  spike_index start_ = no_spike;
  warp_ranges heirs_;
  std::uint32_t taken_ = 0;
};

/// The same list, from a prefix's that is stored as `list_form::by_row`.
class row_list : public looked_up_list {
 public:
  __device__ row_list(const list_work& work, const family& stem, spike_range part)
      : looked_up_list(work.index, work.index.predecessors + work.index.at(stem.last.gap(), 0), work.ranks,
                       work.prefixes[stem.prefix], rows_in(work.ranks.of(stem.last.channel()), part)) {}

 private:
  __device__ static spike_range rows_in(const rank_word* ranks, spike_range part) {
    return {row_from(ranks[part.begin / 32], part.begin), row_from(ranks[part.end / 32], part.end)};
  }
};

/// Calls `count()` for each 32 entries of the list, which are then the first in `staged`, until it returns false. The
/// last call's are filled up with entries that start before any floor.
template <class List, class Count>
__device__ void read_list(List list, staged_entries& staged, Count count) {
  const unsigned lane = lane_index();
  unsigned size = 0;
  while (list.has_more() || size > 0) {
    while (size < warp_size && list.has_more()) {
      const list_entry entry = list.next_entries();
      const unsigned made = __ballot_sync(whole_warp, entry.start != no_spike);
      if (entry.start != no_spike) staged.entries[size + __popc(made & ((1U << lane) - 1))] = entry;
      size += __popc(made);
    }
    if (size == 0) return;
    if (lane >= size) staged.entries[lane] = {0, no_spike};
    __syncwarp();
    const bool goes_on = count();
    __syncwarp();
    if (!goes_on) return;
    size -= min(size, warp_size);
    if (lane < size) staged.entries[lane] = staged.entries[warp_size + lane];
    __syncwarp();
  }
}

}  // namespace spikemine::gpu
