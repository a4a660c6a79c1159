#include "cuda/events/stem_list.cuh"

namespace spikemine::gpu {
namespace {

/// One walk along a stem's list, for one gap and a run of channels. Lanes take neighbouring spikes of an entry's
/// window. Only a channel's first spike in the window matters, so no two lanes meet at a tally.
class walker {
 public:
  __device__ walker(const list_index_view& index, step first, std::span<walk_tally> tallies)
      : records_(index.records),
        successors_(index.successors + index.at(first.gap(), 0)),
        first_channel_(first.channel()),
        tallies_(tallies.data()),
        width_(tallies.size()) {
    __syncwarp();
    for (std::uint32_t i = lane_index(); i < width_; i += warp_size) tallies_[i] = {};
    __syncwarp();
  }

  /// Walks 32 entries. False if no channel is within `lag` of the stem any more.
  __device__ bool walk(const staged_entries& staged, std::int32_t lag) {
    constexpr unsigned loads_in_flight = 4;
    const list_entry own_entry = staged.entries[lane_index()];
    const spike_range own_window = own_entry.start == no_spike ? spike_range{0, 0} : successors_[own_entry.end];
    // From where the next entry's window begins, that entry offers a later start.
    const spike_index next_begin = __shfl_down_sync(whole_warp, own_window.begin, 1);
    const bool is_last = lane_index() == warp_size - 1 || next_begin == 0;
    const std::int32_t own_length = (is_last ? own_window.end : min(own_window.end, next_begin)) - own_window.begin;

    for (unsigned group = 0; group < warp_size; group += loads_in_flight) {
      spike_index begins[loads_in_flight];
      std::int32_t lengths[loads_in_flight];
      walk_record records[loads_in_flight];
#pragma unroll
      for (unsigned i = 0; i < loads_in_flight; ++i) {
        begins[i] = __shfl_sync(whole_warp, own_window.begin, group + i);
        lengths[i] = __shfl_sync(whole_warp, own_length, group + i);
        records[i] = lane_index() < lengths[i] ? records_[begins[i] + lane_index()] : walk_record{0, begins[i]};
      }
#pragma unroll
      for (unsigned i = 0; i < loads_in_flight; ++i) {
        const list_entry entry = staged.entries[group + i];
        visit(records[i], begins[i], lane_index(), entry.start);
        for (std::uint32_t offset = warp_size + lane_index(); offset < lengths[i]; offset += warp_size) {
          visit(records_[begins[i] + offset], begins[i], offset, entry.start);
        }
        if (entry.start >= stem_.floor) stem_ = {entry.end + 1, stem_.count + 1};
        __syncwarp();
      }
    }
    return __any_sync(whole_warp, best_count_ >= stem_.count - lag) != 0;
  }

  __device__ std::int32_t count_of(std::uint32_t channel) const { return tallies_[channel - first_channel_].count; }

 private:
  __device__ void visit(walk_record record, spike_index window_begin, std::uint32_t offset, spike_index start) {
    const std::uint32_t slot = record.channel - first_channel_;
    if (record.previous >= window_begin || slot >= width_) return;
    const walk_tally seen = tallies_[slot];
    if (start < seen.floor) return;
    tallies_[slot] = {static_cast<spike_index>(window_begin + offset + 1), seen.count + 1};
    best_count_ = max(best_count_, seen.count + 1);
  }

  const walk_record* records_;
  const spike_range* successors_;
  std::uint32_t first_channel_;
  walk_tally* tallies_;
  std::uint32_t width_;
  walk_tally stem_{};
  /// The highest count that this lane has written.
  std::int32_t best_count_ = 0;
};

/// A warp owns one task.
__global__ void __launch_bounds__(warps_per_block* warp_size) count_with_walk(list_work work, std::uint32_t width) {
  __shared__ staged_entries all_staged[warps_per_block];
  extern __shared__ walk_tally all_tallies[];
  staged_entries& staged = all_staged[threadIdx.x / warp_size];
  const std::span<walk_tally> tallies(all_tallies + threadIdx.x / warp_size * width, width);

  for_each_task(work, [&](const family& stem, spike_range part) {
    const step* steps = work.steps + stem.first_step;
    for (std::uint32_t first = 0, end = 0; first < stem.size; first = end) {
      end = work.end_of_walk(stem, first, width);
      walker walk(work.index, steps[first], tallies);
      read_list(merged_list(work, stem, part), staged,
                [&] { return walk.walk(staged, allowed_lag(stem, work.min_count)); });
      for (std::uint32_t i = first + lane_index(); i < end; i += warp_size) {
        const std::uint32_t channel = steps[i].channel();
        const std::int32_t count = channel == stem.barred_channel ? 0 : walk.count_of(channel);
        if (count > 0) atomicAdd(&work.counts[stem.first_candidate + i], count);
      }
    }
  });
}

}  // namespace

void count_by_walk(const list_work& work, device& on) {
  const std::uint32_t width = std::min(work.index.channel_count, most_channels_per_walk);
  launch("walking the windows", count_with_walk,
         resident_grid(count_with_walk, work, warps_per_block * width * sizeof(walk_tally), on), on.queue(), work,
         width);
}

}  // namespace spikemine::gpu
