#include "analysis/bursts/mean_burst.hpp"

#include "core/arithmetic.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

/// 1, 2 or 5 times a power of ten milliseconds.
tick round_width(tick least) {
  for (tick decade = millisecond;; decade *= 10) {
    for (const tick width : {decade, 2 * decade, 5 * decade}) {
      if (width >= least) return width;
    }
  }
}

}  // namespace

std::vector<mean_burst_bin> mean_burst_of(const network_bursting& network, const well& culture) {
  if (network.bursts.empty()) return {};
  const auto onset_of = [&](const burst& each) {
    return each.surge ? network.surges[*each.surge].onset : each.spikes.front();
  };
  std::vector<double> lengths;
  for (const burst& each : network.bursts) lengths.push_back(static_cast<double>(each.spikes.back() - onset_of(each)));
  constexpr tick most_bins = 120;
  const tick length = std::clamp<tick>(std::llround(1.25 * quantile(lengths, 0.75)), 50 * millisecond, 60 * second);
  const tick width = round_width(length / most_bins);

  std::vector<mean_burst_bin> bins;
  for (tick start = -divide_up(length / 6, width) * width; start < length; start += width)
    bins.push_back({start + width / 2});
  for (const burst& each : network.bursts) {
    const time_interval part = culture.observed->part_at(each.spikes.front());
    train rest = culture.all_spikes->stream().times;
    for (mean_burst_bin& bin : bins) {
      const tick from = onset_of(each) + bin.time - width / 2;
      if (from < part.from || from + width > part.to) continue;
      rest = later_than(rest, from - 1);
      bin.rate_hz.add(static_cast<double>(within(rest, {from, from + width}).size()) / in_seconds(width));
    }
  }
  return bins;
}

}  // namespace spikemine::analysis
