#include "cuda/events/list_work.hpp"
#include "cuda/runtime/launch.cuh"

namespace spikemine::gpu {
namespace {

constexpr unsigned pair_block_size = 256;
/// The channels that a block tallies in one walk, in shared memory. More take further walks.
constexpr std::uint32_t most_pair_channels = 4096;

/// The spikes for which one spike of the stem is the latest start.
struct alignas(16) heir_range {
  spike_range spikes;
  spike_index start;
};

/// A block's walk along one channel, for one gap and a run of channels. Its threads take neighbouring spikes of a
/// window. Only a channel's first spike in the window matters, so no two threads meet at a tally.
class pair_walker {
 public:
  __device__ pair_walker(const list_index_view& index, std::uint32_t first_channel, std::span<walk_tally> tallies)
      : records_(index.records), first_channel_(first_channel), tallies_(tallies.data()), width_(tallies.size()) {}

  /// Takes `loads_in_flight` ranges in turn.
  __device__ void walk(const heir_range* heirs) {
    walk_record firsts[loads_in_flight];
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) firsts[i] = record_at(heirs[i], threadIdx.x);
#pragma unroll
    for (unsigned i = 0; i < loads_in_flight; ++i) {
      const heir_range own = heirs[i];
      visit(firsts[i], own, threadIdx.x);
      for (std::uint32_t offset = pair_block_size + threadIdx.x; offset < own.spikes.end - own.spikes.begin;
           offset += loads_in_flight * pair_block_size) {
        walk_record later[loads_in_flight];
#pragma unroll
        for (unsigned j = 0; j < loads_in_flight; ++j) later[j] = record_at(own, offset + j * pair_block_size);
#pragma unroll
        for (unsigned j = 0; j < loads_in_flight; ++j) visit(later[j], own, offset + j * pair_block_size);
      }
      __syncthreads();
    }
  }

  static constexpr unsigned loads_in_flight = 4;

 private:
  /// Beyond the range, one that `visit` passes over.
  __device__ walk_record record_at(const heir_range& heirs, std::uint32_t offset) const {
    return offset < heirs.spikes.end - heirs.spikes.begin ? records_[heirs.spikes.begin + offset]
                                                          : walk_record{0, heirs.spikes.begin};
  }

  __device__ void visit(walk_record record, const heir_range& heirs, std::uint32_t offset) {
    const std::uint32_t slot = record.channel - first_channel_;
    if (record.previous >= heirs.spikes.begin || slot >= width_) return;
    const walk_tally seen = tallies_[slot];
    if (heirs.start >= seen.floor)
      tallies_[slot] = {static_cast<spike_index>(heirs.spikes.begin + offset + 1), seen.count + 1};
  }

  const walk_record* records_;
  std::uint32_t first_channel_;
  walk_tally* tallies_;
  std::uint32_t width_;
};

__device__ heir_range heirs_of(const list_entry* list, std::int32_t size, std::int32_t i, const spike_range* windows) {
  if (i >= size) return {{0, 0}, no_spike};
  const spike_range window = windows[list[i].end];
  // From where the next entry's window begins, that entry offers a later start.
  return {{window.begin, i + 1 < size ? min(window.end, windows[list[i + 1].end].begin) : window.end}, list[i].start};
}

/// A block owns one channel in one part of the stream.
__global__ void __launch_bounds__(pair_block_size) count_pairs(list_work work, std::uint32_t width) {
  __shared__ heir_range staged[pair_block_size];
  extern __shared__ walk_tally pair_tallies[];
  const family stem = work.families[blockIdx.x];
  const std::int32_t first_row = work.index.first_row[stem.node];
  const auto rows_before = [&](std::uint32_t part) {
    return count_below(work.index.first_row[stem.node + 1] - first_row, work.cut(part),
                       [&](std::int32_t i) { return work.index.rows[first_row + i].end; });
  };
  const std::int32_t passed = rows_before(blockIdx.y);
  const list_entry* list = work.index.rows + first_row + passed;
  const std::int32_t size = rows_before(blockIdx.y + 1) - passed;

  const step* steps = work.steps + stem.first_step;
  for (std::uint32_t first = 0, end = 0; first < stem.size; first = end) {
    end = work.end_of_walk(stem, first, width);
    for (std::uint32_t i = threadIdx.x; i < width; i += pair_block_size) pair_tallies[i] = {};
    pair_walker walker(work.index, steps[first].channel(), {pair_tallies, width});
    const spike_range* windows = work.index.successors + work.index.at(steps[first].gap(), 0);
    for (std::int64_t base = 0; base < size; base += pair_block_size) {
      staged[threadIdx.x] = heirs_of(list, size, std::min<std::int64_t>(base + threadIdx.x, size), windows);
      __syncthreads();
      for (unsigned i = 0; i < pair_block_size && base + i < size; i += pair_walker::loads_in_flight)
        walker.walk(staged + i);
    }
    __syncthreads();
    for (std::uint32_t i = first + threadIdx.x; i < end; i += pair_block_size) {
      const std::uint32_t channel = steps[i].channel();
      const std::int32_t count = pair_tallies[channel - steps[first].channel()].count;
      if (count > 0 && channel != stem.barred_channel) atomicAdd(&work.counts[stem.first_candidate + i], count);
    }
    __syncthreads();
  }
}

}  // namespace

void count_pairs_by_walk(const list_work& work, device& on) {
  const std::uint32_t width = std::min(work.index.channel_count, most_pair_channels);
  launch("counting pairs", count_pairs, {work.families.size(), pair_block_size, width * sizeof(walk_tally), work.parts},
         on.queue(), work, width);
}

}  // namespace spikemine::gpu
