#include <algorithm>
#include <optional>
#include <tuple>

#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/staging.hpp"
#include "cuda/wells/counters.hpp"
#include "cuda/wells/grouped_stream.hpp"
#include "cuda/wells/search.cuh"

namespace spikemine::gpu {
namespace {

using namespace analysis;
using counter = unsigned long long;

/// Histograms of this size stay in the L2 cache of a large card, where atomic additions are cheap.
constexpr std::uint64_t histogram_bytes = 32 << 20;
/// Bounds the time for which a kernel cannot be interrupted.
constexpr std::size_t most_anchors = 4 << 20;

/// Per train, a row of channels for each place, and one more row in front that stays zero.
struct histograms_view {
  counter* counts;
  std::uint32_t channels;
  int places;

  __device__ counter& at(std::uint32_t train_number, int row, std::uint32_t channel) const {
    return counts[(std::size_t{train_number} * (places + 1) + row) * channels + channel];
  }
};

/// A lane finds the spikes within reach of one anchor; the warp then goes through its 32 anchors' spikes together.
__global__ void count_delays(std::span<const tick> anchors, std::span<const std::size_t> train_ends,
                             std::span<const tick> times, const std::uint32_t* channels, lag_bins bins,
                             histograms_view histograms) {
  const std::size_t own = thread_index();
  const bool present = own < anchors.size();
  const tick own_anchor = present ? anchors[own] : 0;
  const std::uint32_t own_train = count_up_to(train_ends, own);
  const std::uint32_t own_begin = present ? count_up_to(times, own_anchor + bins.reach().low) : 0;
  const std::uint32_t own_end = present ? count_up_to(times, own_anchor + bins.reach().high) : 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const tick anchor = __shfl_sync(whole_warp, own_anchor, lane);
    const std::uint32_t train_number = __shfl_sync(whole_warp, own_train, lane);
    const std::uint32_t begin = __shfl_sync(whole_warp, own_begin, lane);
    const std::uint32_t end = __shfl_sync(whole_warp, own_end, lane);
    for (std::uint32_t spike = begin + lane_index(); spike < end; spike += warp_size)
      atomicAdd(&histograms.at(train_number, bins.place_of(times[spike] - anchor) + 1, channels[spike]), counter{1});
  }
}

/// A thread owns the histogram of one train and one channel, which it turns into running sums.
__global__ void find_peaks(histograms_view histograms, std::uint32_t first_train, std::uint32_t trains,
                           peak_search search, lag_peak* peaks, std::uint32_t* peak_count) {
  const std::uint32_t train_number = thread_index() / histograms.channels;
  const std::uint32_t channel = thread_index() % histograms.channels;
  if (train_number >= trains) return;
  const auto before = [&](int place) -> counter& { return histograms.at(train_number, place, channel); };
  counter sum = 0;
  for (int place = 1; place <= histograms.places; ++place) {
    sum += before(place);
    before(place) = sum;
  }
  if (sum < fewest_in_peak) return;
  for (const extreme kind : extremes()) {
    if (!search.wants(kind)) continue;
    lag_peak best = best_window(search, kind, before);
    best.train = first_train + train_number;
    best.channel = channel;
    if (best.score > 0) peaks[atomicAdd(peak_count, 1)] = best;
  }
}

class gpu_peak_finder final : public peak_finder {
 public:
  gpu_peak_finder(const event_stream& stream, device& on, job& host)
      : on_(on),
        host_(host),
        channel_count_(stream.channel_count()),
        times_(upload<tick>(stream.times, on, host.threads())),
        channels_(upload<std::uint32_t>(stream.channels, on, host.threads())) {
    for (std::uint32_t channel = 0; channel < channel_count_; ++channel)
      longest_channel_ = std::max<std::uint64_t>(longest_channel_, stream.spikes_on(channel));
  }

  std::vector<lag_peak> find(std::span<const train> trains, const peak_search& search) override {
    if (times_.size() == 0 || trains.empty()) return {};
    if (prepare_groups(trains, search.bins)) return groups_->find(trains, search, host_);
    groups_.reset();
    return find_in_device_memory(trains, search);
  }

 private:
  /// Whether the histograms can be kept in shared memory, and there is work for enough blocks. The groups are then
  /// made.
  bool prepare_groups(std::span<const train> trains, const lag_bins& bins) {
    const std::uint32_t width = grouped_stream::width_for(bins);
    const std::uint64_t longest_train = std::ranges::max(trains, {}, &train::size).size();
    if (width == 0 || channel_count_ <= width || longest_train * longest_channel_ >> 32 != 0 ||
        trains.size() * divide_up(channel_count_, width) < on_.properties().multiprocessors)
      return false;
    if (groups_ && groups_->width() == width) return true;
    groups_.reset();
    if (times_.size() * grouped_stream::bytes_per_spike > on_.memory().available() / 2) return false;
    groups_.emplace(times_.view(), channels_.data(), channel_count_, width, on_);
    return true;
  }

  std::vector<lag_peak> find_in_device_memory(std::span<const train> trains, const peak_search& search) {
    std::vector<lag_peak> peaks;
    const std::uint64_t counters_per_train = std::uint64_t{channel_count_} * (search.bins.places() + 1);
    const std::uint64_t room = std::min(histogram_bytes, on_.memory().available() / 4);
    const std::size_t batch_size = std::max<std::size_t>(1, room / (counters_per_train * sizeof(counter)));
    for (std::size_t first = 0; first < trains.size(); first += batch_size) {
      const auto batch = trains.subspan(first, std::min(batch_size, trains.size() - first));
      const device_buffer<counter> counts(batch.size() * counters_per_train, on_);
      counts.zero();
      const histograms_view histograms{counts.data(), channel_count_, search.bins.places()};
      fill(histograms, batch, search.bins);

      const device_buffer<lag_peak> found(batch.size() * channel_count_ * extremes().size(), on_);
      const device_buffer<std::uint32_t> found_count(1, on_);
      found.zero();  // its padding is downloaded too
      found_count.zero();
      launch("finding peaks in correlograms", find_peaks, grid_for(batch.size() * channel_count_, 128), on_.queue(),
             histograms, first, batch.size(), search, found.data(), found_count.data());
      const std::vector<lag_peak> some = download(found.view().first(found_count.to_host()[0]), on_.queue());
      peaks.insert(peaks.end(), some.begin(), some.end());
    }
    std::ranges::sort(peaks, {}, [](const lag_peak& peak) { return std::tuple(peak.train, peak.channel, peak.kind); });
    return peaks;
  }

  /// Sends the trains' times in pieces, each of which may hold parts of many.
  void fill(histograms_view histograms, std::span<const train> trains, const lag_bins& bins) {
    const std::size_t piece = std::clamp<std::size_t>(on_.memory().available() / 4 / sizeof(tick), 1, most_anchors);
    std::vector<std::size_t> ends;
    const auto send = [&] {
      host_.check_stop();
      const device_buffer<tick> anchors(staged_, on_);
      const device_buffer<std::size_t> train_ends(ends, on_);
      launch("counting delays", count_delays, grid_for(staged_.size()), on_.queue(), anchors.view(), train_ends.view(),
             times_.view(), channels_.data(), bins, histograms);
      on_.queue().synchronize();
      staged_.clear();
      std::ranges::fill(ends, 0);
    };
    for (train rest : trains) {
      ends.push_back(staged_.size());
      while (!rest.empty()) {
        const std::size_t taken = std::min(rest.size(), piece - staged_.size());
        staged_.insert(staged_.end(), rest.begin(), rest.begin() + taken);
        rest = rest.subspan(taken);
        ends.back() = staged_.size();
        if (staged_.size() == piece) send();
      }
    }
    send();
  }

  device& on_;
  job& host_;
  std::uint32_t channel_count_;
  std::uint64_t longest_channel_ = 0;
  device_buffer<tick> times_;
  device_buffer<std::uint32_t> channels_;
  std::optional<grouped_stream> groups_;
  std::vector<tick> staged_;
};

}  // namespace

std::unique_ptr<analysis::peak_finder> make_peak_finder(const event_stream& spikes, device& on, job& host) {
  return std::make_unique<gpu_peak_finder>(spikes, on, host);
}

}  // namespace spikemine::gpu
