#include "cuda/events/bit_rows.hpp"

#include <algorithm>

#include "cuda/events/warp_ranges.cuh"
#include "mining/bound/miss_counter.hpp"

namespace spikemine::gpu {
namespace {

constexpr unsigned marking_warps = 8;

/// A thread owns one row.
__global__ void write_ranks(list_index_view index, std::uint32_t* ranks) {
  if (thread_index() >= index.size) return;
  const spike_index spike = index.rows[thread_index()].end;
  ranks[spike] = thread_index() - index.first_row[index.records[spike].channel];
}

/// Calls `mark(rank, spike, sibling)` for each spike on a sibling's channel in the window after an end of the parent.
/// `rank` is that of the end within its channel. The blocks of one column of the grid share the run, and a warp takes
/// one word of the parent's row at a time.
template <class ChannelOf, class Mark>
__device__ void visit_followers(const list_index_view& index, const sibling_run& run, const std::uint32_t* ends,
                                ChannelOf channel_of, Mark mark) {
  constexpr std::uint16_t none = 0xffff;
  __shared__ std::uint16_t sibling_on[sibling_run::most_channels];
  const std::int32_t first_row = index.first_row[run.parent.channel];
  const std::uint32_t rows = index.first_row[run.parent.channel + 1] - first_row;
  if (blockIdx.y * marking_warps * warp_size >= rows) return;
  const std::uint32_t first_channel = channel_of(run.first);
  const std::uint32_t channels = channel_of(run.first + run.size - 1) + 1 - first_channel;
  for (std::uint32_t i = threadIdx.x; i < channels; i += blockDim.x) sibling_on[i] = none;
  __syncthreads();
  for (std::uint32_t i = threadIdx.x; i < run.size; i += blockDim.x)
    sibling_on[channel_of(run.first + i) - first_channel] = i;
  __syncthreads();

  for (std::uint32_t word = blockIdx.y * marking_warps + threadIdx.x / warp_size; word * warp_size < rows;
       word += gridDim.y * marking_warps) {
    const std::uint32_t bits = run.parent.offset == end_row::all_set ? whole_warp : ends[run.parent.offset + word];
    if (bits == 0) continue;
    const std::uint32_t rank = word * warp_size + lane_index();
    const bool is_end = (bits >> lane_index() & 1) != 0 && rank < rows;
    const warp_ranges windows(is_end ? index.successors[index.at(run.gap, index.rows[first_row + rank].end)]
                                     : spike_range{0, 0});
#pragma unroll 2
    for (std::uint32_t done = 0; done < windows.size(); done += warp_size) {
      const auto [owner, spike] = windows[done + lane_index()];
      if (done + lane_index() >= windows.size()) continue;
      const std::uint32_t slot = index.records[spike].channel - first_channel;
      if (slot < channels && sibling_on[slot] != none)
        mark(word * warp_size + owner, spike, run.first + sibling_on[slot]);
    }
  }
}

__global__ void __launch_bounds__(marking_warps* warp_size)
    set_follower_bits(list_index_view index, const sibling_run* runs, const std::uint32_t* pair_channels,
                      follower_view followers) {
  const sibling_run run = runs[blockIdx.x];
  const follower_matrix matrix = followers.matrices[run.parent.channel];
  visit_followers(
      index, run, nullptr, [&](std::uint32_t pair) { return pair_channels[pair]; },
      [&](std::uint32_t rank, spike_index, std::uint32_t pair) {
        const std::uint32_t column = pair - matrix.first_pair;
        std::uint32_t* row = followers.words + 2 * (matrix.offset + std::uint64_t{rank} * matrix.row_words);
        atomicOr(&row[column / 32], 1U << column % 32);
      });
}

__global__ void __launch_bounds__(marking_warps* warp_size)
    set_end_bits(list_index_view index, const sibling_run* runs, const end_row* rows, const std::uint32_t* ranks,
                 std::uint32_t* ends) {
  const sibling_run run = runs[blockIdx.x];
  visit_followers(
      index, run, ends, [&](std::uint32_t row) { return rows[row].channel; },
      [&](std::uint32_t, spike_index spike, std::uint32_t row) {
        atomicOr(&ends[rows[row].offset + ranks[spike] / 32], 1U << ranks[spike] % 32);
      });
}

/// Enough blocks for each run to fill the card several times over.
grid marking_grid(std::size_t runs, const device& on) {
  const std::size_t blocks = 256 * static_cast<std::size_t>(on.properties().multiprocessors);
  return {.blocks = runs,
          .threads_per_block = marking_warps * warp_size,
          .rows = static_cast<unsigned>(std::min<std::size_t>(blocks / (runs + 1) + 1, 256))};
}

using warp_counter = miss_counter<std::uint32_t>;
constexpr unsigned counting_warps = 4;

/// A warp's room for the places of the bits in a word for each lane, after those left over from the words before.
struct alignas(16) staged_ranks {
  std::uint32_t ranks[32 * warp_size + warp_counter::block_rows];
};

/// Adds to `misses` the rows of a strip whose bits are set in `ends`, until no lane has a column left. `first` is this
/// lane's word of the first row.
__device__ void add_rows(warp_counter& misses, std::span<const std::uint32_t> ends, const char* first,
                         std::uint32_t row_bytes, staged_ranks& staged) {
  constexpr std::uint32_t block_rows = warp_counter::block_rows;
  const unsigned lane = lane_index();
  const auto word_at = [&](std::uint32_t base) { return base + lane < ends.size() ? ends[base + lane] : 0; };
  const auto row_at = [&](std::uint32_t place) {
    return __ldg(reinterpret_cast<const std::uint32_t*>(first + std::uint64_t{staged.ranks[place]} * row_bytes));
  };
  std::uint32_t block[block_rows];
  std::uint32_t size = 0;
  std::uint32_t next_bits = word_at(0);
  for (std::uint32_t base = 0; base < ends.size(); base += warp_size) {
    std::uint32_t bits = next_bits;
    next_bits = word_at(base + warp_size);
    const std::uint32_t through = sum_through_lane(__popc(bits));
    __syncwarp();
    for (std::uint32_t place = size + through - __popc(bits); bits != 0; bits &= bits - 1)
      staged.ranks[place++] = 32 * (base + lane) + __ffs(bits) - 1;
    size += __shfl_sync(whole_warp, through, warp_size - 1);
    __syncwarp();
    if (size < block_rows) continue;
    for (std::uint32_t done = 0; done + block_rows <= size; done += block_rows) {
#pragma unroll
      for (std::uint32_t i = 0; i < block_rows; ++i) block[i] = row_at(done + i);
      misses.add(block);
      if (__all_sync(whole_warp, misses.alive() == 0) != 0) return;
    }
    __syncwarp();
    if (lane < size % block_rows) staged.ranks[lane] = staged.ranks[size / block_rows * block_rows + lane];
    size %= block_rows;
  }
  __syncwarp();
#pragma unroll
  for (std::uint32_t i = 0; i < block_rows; ++i) block[i] = i < size ? row_at(i) : whole_warp;
  misses.add(block);
}

/// A warp owns one stem, and a lane 32 columns of its followers.
__global__ void __launch_bounds__(counting_warps* warp_size)
    count_misses(list_index_view index, std::span<const end_row> stems, const std::uint32_t* ends,
                 follower_view followers, std::uint32_t min_count, column_range* all_left) {
  __shared__ staged_ranks all_ranks[counting_warps];
  const std::size_t number = thread_index() / warp_size;
  if (number >= stems.size()) return;
  const end_row stem = stems[number];
  const follower_matrix matrix = followers.matrices[stem.channel];
  const std::uint32_t words = divide_up(index.first_row[stem.channel + 1] - index.first_row[stem.channel], 32U);
  std::uint32_t rows = 0;
#pragma unroll 8
  for (std::uint32_t word = lane_index(); word < words; word += warp_size) rows += __popc(ends[stem.offset + word]);
  for (unsigned stride = 1; stride < warp_size; stride *= 2) rows += __shfl_xor_sync(whole_warp, rows, stride);

  column_range left{0, 0};
  for (std::uint32_t strip = 0; rows >= min_count && 32 * strip < matrix.columns; strip += warp_size) {
    const std::uint32_t columns = matrix.columns - min(matrix.columns, 32 * (strip + lane_index()));
    // A lane with no columns reads the strip's first word.
    const auto* first = held(
        reinterpret_cast<const char*>(followers.words + 2 * matrix.offset + strip + (columns > 0 ? lane_index() : 0)));
    const std::uint32_t row_bytes = matrix.row_words * sizeof(std::uint64_t);
    warp_counter misses(columns >= 32 ? whole_warp : (1U << columns) - 1, rows - min_count);
    add_rows(misses, {ends + stem.offset, words}, first, row_bytes, all_ranks[threadIdx.x / warp_size]);
    const std::uint32_t lanes_alive = __ballot_sync(whole_warp, misses.alive() != 0);
    if (lanes_alive == 0) continue;
    const int low = __ffs(lanes_alive) - 1;
    const int high = highest_bit(lanes_alive);
    const std::uint32_t begin = 32 * (strip + low) + __ffs(__shfl_sync(whole_warp, misses.alive(), low)) - 1;
    const std::uint32_t last = 32 * (strip + high) + highest_bit(__shfl_sync(whole_warp, misses.alive(), high));
    left = {left.end == 0 ? begin : left.begin, last + 1};
  }
  if (lane_index() == 0) all_left[number] = left;
}

}  // namespace

device_buffer<std::uint32_t> rank_spikes(const list_index_view& index, device& on) {
  device_buffer<std::uint32_t> ranks(index.size, on);
  launch("ranking the spikes", write_ranks, grid_for(index.size), on.queue(), index, ranks.data());
  return ranks;
}

void mark_followers(const list_index_view& index, std::span<const sibling_run> runs, const std::uint32_t* pair_channels,
                    follower_view followers, device& on) {
  launch("marking which channels follow", set_follower_bits, marking_grid(runs.size(), on), on.queue(), index,
         runs.data(), pair_channels, followers);
}

void mark_ends(const list_index_view& index, std::span<const sibling_run> runs, const end_row* rows,
               const std::uint32_t* ranks, std::uint32_t* ends, device& on) {
  launch("marking where episodes end", set_end_bits, marking_grid(runs.size(), on), on.queue(), index, runs.data(),
         rows, ranks, ends);
}

void multiply_rows(const list_index_view& index, std::span<const end_row> stems, const std::uint32_t* ends,
                   follower_view followers, std::uint32_t min_count, column_range* left, device& on) {
  launch("bounding the counts", count_misses, grid_for(stems.size() * warp_size, counting_warps * warp_size),
         on.queue(), index, stems, ends, followers, min_count, left);
}

}  // namespace spikemine::gpu
