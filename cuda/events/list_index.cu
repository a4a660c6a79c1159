#include "cuda/events/list_index.hpp"

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/staging.hpp"

namespace spikemine::gpu {
namespace {

/// A thread owns one row.
__global__ void link_rows(const std::uint32_t* channels, const spike_index* spike_of_row, list_index_view index) {
  if (thread_index() >= index.size) return;
  const auto row = static_cast<std::int32_t>(thread_index());
  const spike_index spike = spike_of_row[row];
  const std::uint32_t channel = channels[spike];
  index.rows[row] = {spike, spike};
  index.records[spike] = {channel, row == index.first_row[channel] ? no_spike : spike_of_row[row - 1]};
}

/// `first_spike_from` for a time at an `offset` from that of a spike, and searched for from there.
__device__ spike_index first_spike_near(std::span<const tick> times, spike_index spike, tick offset) {
  const tick time = times[spike] + offset;
  if (offset > 0) return gallop(spike + 1, times.size(), time, [&](spike_index i) { return times[i]; });
  return spike - gallop(0, spike, 1 - time, [&](spike_index back) { return -times[spike - 1 - back]; });
}

/// A thread owns one row, and the spike of the same number.
__global__ void resolve_windows(std::span<const tick> times, const gap_window* gaps, list_index_view index,
                                std::int32_t* longest_reach) {
  if (thread_index() >= times.size()) return;
  const auto i = static_cast<std::int32_t>(thread_index());
  const auto around = [&](spike_index spike, time_offsets offsets) {
    return spike_range{first_spike_near(times, spike, offsets.from), first_spike_near(times, spike, offsets.until)};
  };
  const spike_index spike = index.rows[i].end;
  index.rows[i].start = first_spike_near(times, spike, 0);
  for (std::uint32_t gap = 0; gap < index.gap_count; ++gap) {
    const spike_range successors = around(i, successors_in(gaps[gap]));
    index.successors[index.at(gap, i)] = successors;
    index.predecessors[index.at(gap, i)] = around(spike, predecessors_in(gaps[gap]));
    if (successors.end - i > *longest_reach) atomicMax(longest_reach, successors.end - i);
  }
}

}  // namespace

list_index::list_index(const event_stream& spikes, device& on, thread_pool& threads)
    : first_row_(spikes.first_row, on),
      rows_(spikes.times.size(), on),
      predecessors_(spikes.times.size() * spikes.gaps.size(), on),
      successors_(predecessors_.size(), on),
      records_(spikes.times.size(), on),
      view_{spikes.size(),      spikes.channel_count(), static_cast<std::uint32_t>(spikes.gaps.size()),
            first_row_.data(),  rows_.data(),           predecessors_.data(),
            successors_.data(), records_.data()} {
  // In two steps, so that only half of the stream is on the device at a time.
  constexpr const char* doing = "indexing the spikes";
  launch(doing, link_rows, grid_for(view_.size), on.queue(), upload<std::uint32_t>(spikes.channels, on, threads).data(),
         upload<spike_index>(spikes.spike_of_row, on, threads).data(), view_);
  const device_buffer<tick> times = upload<tick>(spikes.times, on, threads);
  const device_buffer<gap_window> gaps(spikes.gaps, on);
  const device_buffer<std::int32_t> longest_reach(1, on);
  longest_reach.zero();
  launch(doing, resolve_windows, grid_for(view_.size), on.queue(), times.view(), gaps.data(), view_,
         longest_reach.data());
  longest_reach_ = longest_reach.to_host()[0];
}

}  // namespace spikemine::gpu
