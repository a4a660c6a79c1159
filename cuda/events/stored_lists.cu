#include "cuda/events/stored_lists.hpp"

#include <algorithm>
#include <cub/block/block_scan.cuh>

#include "cuda/events/channel_ranks.cuh"
#include "cuda/runtime/launch.cuh"

namespace spikemine::gpu {
namespace {

/// Within the pool's first reservation; growing the pool takes longer than a few more rounds of kernels.
constexpr std::uint64_t largest_arena = first_reservation / 4 * 3;

constexpr unsigned list_block_size = 512;
constexpr int rows_per_thread = 4;

struct list_order {
  std::uint32_t node;
  std::uint32_t prefix;
  step last;
  /// In the arena, where there is room for an entry at every spike of the last channel.
  std::uint64_t offset;
};

/// A thread owns one channel.
__global__ void list_channels(list_index_view index, list_view* lists) {
  const std::size_t channel = thread_index();
  if (channel >= index.channel_count) return;
  lists[channel] = {index.rows + index.first_row[channel], index.first_row[channel + 1] - index.first_row[channel],
                    static_cast<std::uint32_t>(channel)};
}

/// A block owns one list. A thread takes a few neighbouring spikes of the last channel, and finds the entry that each
/// inherits from: the last before the end of its window, if that lies in the window.
__global__ void __launch_bounds__(list_block_size)
    extend_lists(list_index_view index, const list_order* orders, const list_view* prefixes, list_entry* arena,
                 list_view* lists) {
  using block_scan = cub::BlockScan<std::int32_t, list_block_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ block_scan::TempStorage scratch;
  const list_order order = orders[blockIdx.x];
  const list_view parent = prefixes[order.prefix];
  const std::int32_t first_row = index.first_row[order.last.channel()];
  const std::int64_t row_count = index.first_row[order.last.channel() + 1] - first_row;
  const spike_range* windows = index.predecessors + index.at(order.last.gap(), first_row);
  list_entry* list = arena + order.offset;

  std::int32_t size = 0;
  for (std::int64_t base = 0; base < row_count; base += list_block_size * rows_per_thread) {
    const std::int64_t row = base + threadIdx.x * rows_per_thread;
    spike_index starts[rows_per_thread];
    std::int32_t kept = 0;
    std::int32_t passed = 0;
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
      starts[i] = no_spike;
      if (row + i >= row_count) continue;
      const spike_range window = windows[row + i];
      const auto end_of = [&](std::int32_t entry) { return parent.entries[entry].end; };
      passed = i == 0 ? count_below(parent.size, window.end, end_of) : gallop(passed, parent.size, window.end, end_of);
      if (passed == 0 || end_of(passed - 1) < window.begin) continue;
      starts[i] = parent.entries[passed - 1].start;
      ++kept;
    }
    std::int32_t before = 0;
    std::int32_t added = 0;
    block_scan(scratch).ExclusiveSum(kept, before, added);
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
      if (starts[i] != no_spike) list[size + before++] = {index.rows[first_row + row + i].end, starts[i]};
    }
    size += added;
    __syncthreads();
  }
  if (threadIdx.x == 0) lists[order.node] = {list, size, order.last.channel()};
}

/// The same from the other side: a thread takes a few neighbouring entries of the prefix's list, and writes their
/// heirs.
__global__ void __launch_bounds__(list_block_size)
    inherit_lists(list_index_view index, channel_ranks_view ranks, const list_order* orders, const list_view* prefixes,
                  list_entry* arena, list_view* lists) {
  using block_scan = cub::BlockScan<std::int32_t, list_block_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ block_scan::TempStorage scratch;
  const list_order order = orders[blockIdx.x];
  const list_view parent = prefixes[order.prefix];
  const spike_range* windows = index.successors + index.at(order.last.gap(), 0);
  list_entry* list = arena + order.offset;

  std::int32_t size = 0;
  for (std::int64_t base = 0; base < parent.size; base += list_block_size * rows_per_thread) {
    const std::int64_t first = base + threadIdx.x * rows_per_thread;
    spike_range heirs[rows_per_thread];
    std::int32_t kept = 0;
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
      heirs[i] = first + i < parent.size
                     ? heir_rows(parent.entries, parent.size, first + i, windows, ranks.of(order.last.channel()))
                     : spike_range{0, 0};
      kept += heirs[i].end - heirs[i].begin;
    }
    std::int32_t before = 0;
    std::int32_t added = 0;
    block_scan(scratch).ExclusiveSum(kept, before, added);
#pragma unroll
    for (int i = 0; i < rows_per_thread; ++i) {
      for (std::int32_t row = heirs[i].begin; row < heirs[i].end; ++row)
        list[size + before++] = {index.rows[row].end, parent.entries[first + i].start};
    }
    size += added;
    __syncthreads();
  }
  if (threadIdx.x == 0) lists[order.node] = {list, size, order.last.channel()};
}

/// A warp owns one list, which it stores as `list_form::by_row`.
__global__ void look_up_lists(list_index_view index, channel_ranks_view ranks, std::span<const list_order> orders,
                              const list_view* prefixes, list_entry* arena, list_view* lists) {
  if (thread_index() / warp_size >= orders.size()) return;
  const list_order order = orders[thread_index() / warp_size];
  const spike_range rows{index.first_row[order.last.channel()], index.first_row[order.last.channel() + 1]};
  const std::uint32_t size = rows.end - rows.begin;
  list_entry* list = arena + order.offset;
  looked_up_list made(index, index.predecessors + index.at(order.last.gap(), 0), ranks, prefixes[order.prefix], rows);
  const auto from_lane = [](list_entry entry, int lane) {
    return list_entry{__shfl_sync(whole_warp, entry.end, lane), __shfl_sync(whole_warp, entry.start, lane)};
  };
  list_entry latest{no_spike, no_spike};
  for (std::uint32_t row = lane_index(); made.has_more(); row += warp_size) {
    const list_entry own = made.next_entries();
    const unsigned so_far = __ballot_sync(whole_warp, own.start != no_spike) & whole_warp >> (31 - lane_index());
    const list_entry last = from_lane(own, 31 - __clz(so_far | 1));
    if (so_far != 0) latest = last;
    if (row < size) list[row] = latest;
    latest = from_lane(latest, warp_size - 1);
  }
  if (lane_index() == 0) lists[order.node] = {list, rows.end - rows.begin, order.last.channel()};
}

}  // namespace

stored_lists::stored_lists(const candidate_batch& batch, const event_stream& spikes, const list_index& index,
                           list_form form, channel_ranks_view ranks, device& on)
    : tree_(batch.tree), spikes_(spikes), index_(index), form_(form), ranks_(ranks), on_(on) {
  for (std::size_t level = 0; level + 1 < tree_.size(); ++level) levels_.emplace_back(tree_[level].size(), on);
  if (levels_.empty()) return;
  launch("listing the channels", list_channels, grid_for(spikes.channel_count()), on.queue(), index.view(),
         levels_[0].data());
}

std::size_t stored_lists::build_for(std::span<const family> families) {
  if (levels_.size() < 2) return families.size();
  arena_ = {};
  const std::uint64_t room = std::min(largest_arena, on_.memory().available() / 4 * 3) / sizeof(list_entry);

  // Families come in the tree's order, so a list that is needed again is always the last one ordered at its level.
  std::vector<std::vector<list_order>> orders(levels_.size());
  std::uint64_t used = 0;
  std::size_t taken = 0;
  for (; taken < families.size(); ++taken) {
    if (taken > 0 && families[taken].prefix == families[taken - 1].prefix) continue;
    const auto for_missing_lists = [&](auto visit) {
      std::uint32_t node = families[taken].prefix;
      for (std::size_t level = levels_.size() - 1; level > 0; node = tree_[level--][node].prefix) {
        if (!orders[level].empty() && orders[level].back().node == node) return;
        visit(level, node, spikes_.spikes_on(tree_[level][node].last.channel()));
      }
    };
    std::uint64_t needed = used;
    for_missing_lists([&](std::size_t, std::uint32_t, std::int32_t entries) { needed += entries; });
    if (needed > room && taken > 0) break;
    for_missing_lists([&](std::size_t level, std::uint32_t node, std::int32_t entries) {
      orders[level].push_back({node, tree_[level][node].prefix, tree_[level][node].last, used});
      used += entries;
    });
  }

  arena_ = device_buffer<list_entry>(used, on_);
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const device_buffer<list_order> uploaded(orders[level], on_);
    constexpr const char* doing = "building occurrence lists";
    const grid shape{uploaded.size(), list_block_size};
    if (form_ == list_form::by_row) {
      launch(doing, look_up_lists, grid_for(uploaded.size() * warp_size, 128), on_.queue(), index_.view(), ranks_,
             std::span<const list_order>(uploaded.view()), levels_[level - 1].data(), arena_.data(),
             levels_[level].data());
    } else if (form_ == list_form::inherited && level > 1) {  // a pair's prefix is a whole channel
      launch(doing, inherit_lists, shape, on_.queue(), index_.view(), ranks_, uploaded.data(),
             levels_[level - 1].data(), arena_.data(), levels_[level].data());
    } else {
      launch(doing, extend_lists, shape, on_.queue(), index_.view(), uploaded.data(), levels_[level - 1].data(),
             arena_.data(), levels_[level].data());
    }
  }
  return taken;
}

}  // namespace spikemine::gpu
