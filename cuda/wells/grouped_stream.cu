#include "cuda/wells/grouped_stream.hpp"

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/staging.hpp"
#include "cuda/wells/search.cuh"

namespace spikemine::gpu {
namespace {

using namespace analysis;

/// Four blocks' histograms then fit in a multiprocessor of an H200, and one block's in any card.
constexpr std::uint32_t most_histogram_bytes = 54 << 10;
constexpr std::uint32_t widest_group = 96;
/// A thread for each channel of a group and each kind of peak.
constexpr unsigned group_block_size = widest_group * extremes().size();
/// Bounds the time for which a kernel cannot be interrupted.
constexpr std::size_t most_batch_anchors = 1 << 20;

__device__ std::uint32_t& first_of_cell(const grouped_view& groups, std::uint32_t channel, std::size_t spike) {
  return groups.firsts[std::size_t{channel / groups.width} * groups.stretches + spike / groups.stretch_spikes];
}

/// A thread owns one spike.
__global__ void count_cells(std::size_t size, const std::uint32_t* channels, grouped_view groups) {
  if (thread_index() < size) atomicAdd(&first_of_cell(groups, channels[thread_index()], thread_index()), 1);
}

/// A thread owns one spike. Each cell is filled from its end, which leaves `firsts` at its beginning.
__global__ void fill_cells(std::span<const tick> times, const std::uint32_t* channels, grouped_view groups) {
  const std::size_t spike = thread_index();
  if (spike >= times.size()) return;
  const std::uint32_t place = atomicSub(&first_of_cell(groups, channels[spike], spike), 1) - 1;
  groups.times[place] = times[spike];
  groups.members[place] = channels[spike] % groups.width;
}

/// The stretches that hold the spikes within reach of an anchor.
struct alignas(8) stretch_range {
  std::uint32_t begin;
  std::uint32_t end;
};

/// A thread owns one anchor.
__global__ void locate_anchors(std::span<const tick> anchors, std::span<const tick> times, gap_window reach,
                               std::uint32_t stretch_spikes, stretch_range* stretches) {
  if (thread_index() >= anchors.size()) return;
  const std::uint32_t begin = count_up_to(times, anchors[thread_index()] + reach.low);
  const std::uint32_t end = count_up_to(times, anchors[thread_index()] + reach.high);
  stretches[thread_index()] = {begin / stretch_spikes, divide_up(end, stretch_spikes)};
}

struct train_batch {
  std::uint32_t first_train;
  std::uint32_t trains;
  /// By train, and for the end.
  const std::uint32_t* first_anchor;
  const tick* anchors;
  const stretch_range* stretches;
};

/// Adds the delays after one train to the histograms of one group, which have a row of channels for each place after
/// a first row that stays zero. A lane finds the spikes near one anchor; the warp then goes through them together.
__device__ void count_group(const train_batch& batch, std::uint32_t train_number, const grouped_view& groups,
                            std::uint32_t group, const lag_bins& bins, std::uint32_t* histograms) {
  const std::uint32_t* firsts = groups.firsts + std::size_t{group} * groups.stretches;
  const gap_window reach = bins.reach();
  const std::uint32_t end_anchor = batch.first_anchor[train_number + 1];
  // Neighbouring anchors go to different warps, which so get equal shares of a burst.
  constexpr unsigned warps = group_block_size / warp_size;
  for (std::uint32_t base = batch.first_anchor[train_number] + threadIdx.x / warp_size; base < end_anchor;
       base += group_block_size) {
    const std::uint32_t own = base + lane_index() * warps;
    const tick own_anchor = own < end_anchor ? batch.anchors[own] : 0;
    const stretch_range near = own < end_anchor ? batch.stretches[own] : stretch_range{0, 0};
    const std::uint32_t own_begin = firsts[near.begin];
    const std::uint32_t own_end = firsts[near.end];
    for (unsigned lane = 0; lane < warp_size && base + lane * warps < end_anchor; ++lane) {
      const tick anchor = __shfl_sync(whole_warp, own_anchor, lane);
      const std::uint32_t begin = __shfl_sync(whole_warp, own_begin, lane);
      const std::uint32_t end = __shfl_sync(whole_warp, own_end, lane);
#pragma unroll 4
      for (std::uint32_t spike = begin + lane_index(); spike < end; spike += warp_size) {
        const tick delay = __ldg(&groups.times[spike]) - anchor;
        const std::uint32_t member = __ldg(&groups.members[spike]);
        if (delay > reach.low && delay <= reach.high)
          atomicAdd(&histograms[(bins.place_of(delay) + 1) * groups.width + member], 1);
      }
    }
  }
}

/// A block owns one train and one group. `peaks` starts as zeros, and has a place for each train, channel and kind.
__global__ void __launch_bounds__(group_block_size)
    correlate_groups(train_batch batch, grouped_view groups, peak_search search, lag_peak* peaks) {
  extern __shared__ std::uint32_t group_histograms[];
  const std::uint32_t train_number = blockIdx.x % batch.trains;
  const std::uint32_t group = blockIdx.x / batch.trains;
  const int places = search.bins.places();
  for (std::uint32_t i = threadIdx.x; i < (places + 1) * groups.width; i += group_block_size) group_histograms[i] = 0;
  __syncthreads();
  count_group(batch, train_number, groups, group, search.bins, group_histograms);
  __syncthreads();

  const std::uint32_t member = threadIdx.x % groups.width;
  const auto before = [&](int place) -> std::uint32_t& { return group_histograms[place * groups.width + member]; };
  if (threadIdx.x < groups.width) {
    for (int place = 1; place <= places; ++place) before(place) += before(place - 1);
  }
  __syncthreads();
  const std::uint32_t channel = group * groups.width + member;
  if (before(places) < fewest_in_peak) return;
#pragma unroll
  for (unsigned i = 0; i < extremes().size(); ++i) {
    if (i != threadIdx.x / groups.width || !search.wants(extremes()[i])) continue;
    lag_peak best = best_window(search, extremes()[i], before);
    best.train = batch.first_train + train_number;
    best.channel = channel;
    if (best.score > 0) peaks[(std::size_t{train_number} * groups.channels + channel) * extremes().size() + i] = best;
  }
}

struct has_score {
  HOST_DEVICE bool operator()(const lag_peak& peak) const { return peak.score > 0; }
};

}  // namespace

std::uint32_t grouped_stream::width_for(const lag_bins& bins) {
  const std::uint32_t fitting = most_histogram_bytes / sizeof(std::uint32_t) / (bins.places() + 1);
  return std::min(fitting / warp_size * warp_size, widest_group);
}

grouped_stream::grouped_stream(std::span<const tick> times, const std::uint32_t* channels, std::uint32_t channel_count,
                               std::uint32_t width, device& on)
    : on_(on), stream_times_(times), times_(times.size(), on), members_(times.size(), on) {
  // An anchor meets about this many spikes of a group that are out of its reach.
  constexpr std::uint32_t spikes_per_cell = 4;
  const std::uint32_t groups = divide_up(channel_count, width);
  const std::uint32_t stretch_spikes = spikes_per_cell * groups;
  const std::uint32_t stretches = divide_up(times.size(), stretch_spikes);
  firsts_ = device_buffer<std::uint32_t>(std::size_t{groups} * stretches + 1, on);
  view_ = {channel_count, width, stretch_spikes, stretches, firsts_.data(), times_.data(), members_.data()};
  constexpr const char* doing = "grouping the spikes";
  firsts_.zero();
  launch(doing, count_cells, grid_for(times.size()), on.queue(), times.size(), channels, view_);
  run_cub(doing, on, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, firsts_.data(), firsts_.data(),
                                         static_cast<int>(firsts_.size()), on.queue().get());
  });
  launch(doing, fill_cells, grid_for(times.size()), on.queue(), times, channels, view_);
}

std::vector<lag_peak> grouped_stream::find(std::span<const train> trains, const peak_search& search, job& host) const {
  const std::uint64_t room = std::min<std::uint64_t>(on_.memory().available() / 2, 256 << 20);
  const std::uint64_t peak_bytes = 2 * extremes().size() * sizeof(lag_peak) * view_.channels;
  std::vector<lag_peak> peaks;
  for (std::size_t first = 0, end = 0; first < trains.size(); first = end) {
    host.check_stop();
    std::size_t anchors = trains[end++].size();
    for (; end < trains.size() && anchors < most_batch_anchors; ++end) {
      anchors += trains[end].size();
      if ((end + 1 - first) * peak_bytes + anchors * (sizeof(tick) + sizeof(stretch_range)) > room) break;
    }
    const std::vector<lag_peak> some = find_some(trains.subspan(first, end - first), first, search, host);
    if (peaks.size() + some.size() > peaks.capacity()) {
      // Room that is never written costs no memory, and saves copying all that came before.
      peaks.reserve((peaks.size() + some.size()) * trains.size() / end * 3 / 2);
      advise_huge_pages(peaks.data(), peaks.capacity() * sizeof(lag_peak));
    }
    peaks.insert(peaks.end(), some.begin(), some.end());
  }
  return peaks;
}

std::vector<lag_peak> grouped_stream::find_some(std::span<const train> trains, std::uint32_t first_train,
                                                const peak_search& search, job& host) const {
  std::vector<std::uint32_t> first_anchor{0};
  for (const train each : trains) first_anchor.push_back(first_anchor.back() + each.size());
  const device_buffer<std::uint32_t> bounds(first_anchor, on_);
  const device_buffer<tick> anchors = upload_joined(trains, on_, host.threads());
  const device_buffer<stretch_range> stretches(anchors.size(), on_);
  launch("locating spikes", locate_anchors, grid_for(anchors.size()), on_.queue(), anchors.view(), stream_times_,
         search.bins.reach(), view_.stretch_spikes, stretches.data());

  const device_buffer<lag_peak> all(trains.size() * view_.channels * extremes().size(), on_);
  all.zero();
  const train_batch batch{first_train, static_cast<std::uint32_t>(trains.size()), bounds.data(), anchors.data(),
                          stretches.data()};
  const grid shape{trains.size() * divide_up(view_.channels, view_.width), group_block_size,
                   (search.bins.places() + 1) * sizeof(std::uint32_t) * view_.width};
  launch("finding peaks in correlograms", correlate_groups, shape, on_.queue(), batch, view_, search, all.data());

  const device_buffer<lag_peak> found(all.size(), on_);
  const device_buffer<std::uint32_t> found_count(1, on_);
  run_cub("selecting the peaks", on_, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, all.data(), found.data(), found_count.data(),
                                 static_cast<int>(all.size()), has_score{}, on_.queue().get());
  });
  return download(found.view().first(found_count.to_host()[0]), on_.queue());
}

}  // namespace spikemine::gpu
