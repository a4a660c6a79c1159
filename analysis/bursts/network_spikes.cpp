#include "analysis/bursts/network_spikes.hpp"

#include "analysis/statistics.hpp"
#include "core/arithmetic.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

/// How far from a peak its width is sought. Peaks nearer than that to an end are dropped.
constexpr std::int64_t flank_bins = 100;

tick whole_seconds_below(tick time) { return time - (time % second + second) % second; }

struct filled_bin {
  std::int64_t number = 0;
  std::uint32_t electrodes = 0;
};

std::vector<filled_bin> filled_bins(const event_stream& stream, tick origin, tick width) {
  std::vector<filled_bin> bins;
  std::vector<std::size_t> counted_in(stream.channel_count());
  for (spike_index i = 0; i < stream.size(); ++i) {
    // In seconds, as sjemea has it: a spike on an edge then falls as it does there, and the published counts come out.
    const auto number =
        static_cast<std::int64_t>((in_seconds(stream.times[i]) - in_seconds(origin)) / in_seconds(width));
    if (bins.empty() || bins.back().number != number) bins.push_back({number});
    if (std::exchange(counted_in[stream.channels[i]], bins.size()) != bins.size()) ++bins.back().electrodes;
  }
  return bins;
}

/// On a large array no bin is ever empty, so the median count ends a network spike there.
double resting_count(std::span<const filled_bin> bins, double all_bins) {
  const double empty = all_bins - static_cast<double>(bins.size());
  if (2 * empty >= all_bins) return 0;
  std::vector<double> counts;
  for (const filled_bin& each : bins) counts.push_back(each.electrodes);
  return quantile(std::move(counts), (all_bins / 2 - empty) / static_cast<double>(bins.size()));
}

/// The bins from `peak` to where the count falls under half, going forwards (1) or back (-1).
double half_width(std::span<const filled_bin> bins, std::int64_t peak, std::int64_t direction) {
  const double half = bins[peak].electrodes / 2.0;
  double last = bins[peak].electrodes;
  for (std::int64_t steps = 1; steps <= flank_bins; ++steps) {
    const std::int64_t at = peak + direction * steps;
    const bool is_filled = at >= 0 && at < std::ssize(bins) && bins[at].number == bins[peak].number + direction * steps;
    const double count = is_filled ? bins[at].electrodes : 0;
    if (count < half) return static_cast<double>(steps - 1) + (last - half) / (last - count);
    last = count;
  }
  return undefined;
}

}  // namespace

std::uint64_t network_spike_threshold(const well& culture, const analysis_options& options) {
  // This meets the published choices: 5 for 16 electrodes, and 10 for 60.
  const std::size_t all = culture.electrode_count();
  return options.network_spike_electrodes.value_or(
      std::max<std::size_t>({2, std::min<std::size_t>(all / 3, 10), all / 6}));
}

std::vector<network_spike> find_network_spikes(const well& culture, const analysis_options& options) {
  const event_stream& stream = culture.all_spikes->stream();
  std::vector<network_spike> found;
  if (stream.size() == 0) return found;
  const tick width = options.network_spike_bin;
  const tick origin = whole_seconds_below(stream.times.front());
  const std::int64_t bin_count = divide_up(-whole_seconds_below(-stream.times.back()) - origin, width);
  const std::vector<filled_bin> bins = filled_bins(stream, origin, width);
  const double rest = culture.is_large() ? resting_count(bins, static_cast<double>(bin_count)) : 0;
  const std::uint64_t threshold = network_spike_threshold(culture, options);

  for (std::int64_t next = 0; next < std::ssize(bins);) {
    std::int64_t peak = next++;
    if (bins[peak].electrodes <= rest) continue;
    for (; next < std::ssize(bins) && bins[next].number == bins[next - 1].number + 1 && bins[next].electrodes > rest;
         ++next) {
      if (bins[next].electrodes > bins[peak].electrodes) peak = next;
    }
    const auto [number, electrodes] = bins[peak];
    if (electrodes <= threshold || number < flank_bins || number + flank_bins + 1 >= bin_count) continue;
    found.push_back({origin + number * width, electrodes,
                     (half_width(bins, peak, -1) + half_width(bins, peak, 1)) * in_seconds(width)});
  }
  return found;
}

}  // namespace spikemine::analysis
