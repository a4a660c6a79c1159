#include "analysis/lags/peak_finder.hpp"

#include <numeric>

namespace spikemine::analysis {
namespace {

/// `later_than`, with no branch to mispredict if that is among the first few, as it mostly is on a small array.
train soon_later_than(train times, tick time) {
  constexpr std::size_t few = 32;
  if (times.size() < few || times[few - 1] <= time) return later_than(times, time);
  std::size_t passed = 0;
  for (std::size_t stride = few / 2; stride > 0; stride /= 2)
    passed += stride * (times[passed + stride - 1] <= time ? 1 : 0);
  return times.subspan(passed);
}

/// One thread's histograms: a row of places for each channel, all zero between trains.
class lag_histograms {
 public:
  lag_histograms(const event_stream& stream, const peak_search& search)
      : stream_(stream),
        search_(search),
        counts_(std::size_t{stream.channel_count()} * search.bins.places()),
        touched_(stream.channel_count()) {}

  void add(train anchors, const job& host) {
    const lag_bins bins = search_.bins;
    const std::size_t places = bins.places();
    const gap_window reach = bins.reach();
    const train times = stream_.times;
    const std::uint32_t* channels = stream_.channels.data();
    std::uint64_t* counts = counts_.data();
    std::uint32_t* touched = touched_.data();
    train ahead = times;
    for (std::size_t done = 0; const tick anchor : anchors) {
      if (++done % 4096 == 0) host.check_stop();
      ahead = soon_later_than(ahead, anchor + reach.low);
      const tick last = anchor + reach.high;
      for (std::size_t spike = times.size() - ahead.size(); spike < times.size() && times[spike] <= last; ++spike) {
        const std::uint32_t channel = channels[spike];
        touched[channel] = 1;
        ++counts[channel * places + bins.place_of(times[spike] - anchor)];
      }
    }
  }

  std::vector<lag_peak> take_peaks(std::uint32_t train_number) {
    std::vector<lag_peak> peaks;
    const std::size_t places = search_.bins.places();
    std::vector<std::uint64_t> before(places + 1);
    for (std::uint32_t channel = 0; channel < touched_.size(); ++channel) {
      if (touched_[channel] == 0) continue;
      touched_[channel] = 0;
      const std::span row = std::span(counts_).subspan(channel * places, places);
      std::partial_sum(row.begin(), row.end(), before.begin() + 1);
      std::ranges::fill(row, 0);
      if (before.back() < fewest_in_peak) continue;
      for (const extreme kind : extremes()) {
        if (!search_.wants(kind)) continue;
        lag_peak best = best_window(search_, kind, [&](int place) { return before[place]; });
        best.train = train_number;
        best.channel = channel;
        if (best.score > 0) peaks.push_back(best);
      }
    }
    return peaks;
  }

 private:
  const event_stream& stream_;
  peak_search search_;
  std::vector<std::uint64_t> counts_;
  std::vector<std::uint32_t> touched_;
};

class cpu_peak_finder final : public peak_finder {
 public:
  cpu_peak_finder(const event_stream& stream, job& host) : stream_(stream), host_(host) {}

  std::vector<lag_peak> find(std::span<const train> trains, const peak_search& search) override {
    const unsigned threads = host_.threads().size();
    check_fits(sizeof(std::uint64_t) * stream_.channel_count() * search.bins.places() * threads, "the correlograms",
               host_);
    std::vector<std::unique_ptr<lag_histograms>> histograms(threads);
    std::vector<std::vector<lag_peak>> found(trains.size());
    host_.threads().for_each(trains.size(), [&](std::size_t number, unsigned worker) {
      if (!histograms[worker]) histograms[worker] = std::make_unique<lag_histograms>(stream_, search);
      histograms[worker]->add(trains[number], host_);
      found[number] = histograms[worker]->take_peaks(number);
    });
    std::vector<lag_peak> peaks;
    for (const auto& some : found) peaks.insert(peaks.end(), some.begin(), some.end());
    return peaks;
  }

 private:
  const event_stream& stream_;
  job& host_;
};

}  // namespace

std::unique_ptr<peak_finder> make_peak_finder(const event_stream& stream, job& host) {
  return std::make_unique<cpu_peak_finder>(stream, host);
}

}  // namespace spikemine::analysis
