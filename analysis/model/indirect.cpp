#include "analysis/model/indirect.hpp"

#include <cmath>
#include <optional>

#include "analysis/lags/followers.hpp"
#include "analysis/statistics.hpp"

namespace spikemine::analysis::model {
namespace {

/// How many bins the delays around a triangle of peaks may fail to add up by.
constexpr int slack = 3;

/// A relay also passes on the spikes that it fires by chance, which make no peak. So what runs through it counts in
/// full only where this share of its spikes at that delay are beyond chance. In dense bursts, far fewer are.
constexpr double full_share = 0.4;

/// A way to a channel along one or two peaks.
struct route {
  std::uint32_t origin = 0;
  /// The peak by which it arrives.
  std::size_t last = 0;
  gap_window delays;
  tick mean_delay = 0;
  /// The peak by which it leaves.
  std::size_t first = last;
};

/// By the channel that they lead to, in the order of their origins. Two peaks are joined only if neither `skips`.
std::vector<std::vector<route>> routes_along(std::span<const excitatory_peak> peaks, std::span<const char> skips,
                                             std::span<const std::vector<std::size_t>> from) {
  std::vector<std::vector<route>> routes(from.size());
  for (std::uint32_t origin = 0; origin < from.size(); ++origin) {
    for (const std::size_t first : from[origin]) {
      const auto& [ends, delays, mean_delay, excess] = peaks[first];
      routes[ends.second].push_back({origin, first, delays, mean_delay});
      for (const std::size_t next : from[ends.second]) {
        if (skips[first] || skips[next] || peaks[next].channels.second == origin) continue;
        const gap_window both{delays.low + peaks[next].delays.low, delays.high + peaks[next].delays.high};
        routes[peaks[next].channels.second].push_back({origin, next, both, mean_delay + peaks[next].mean_delay, first});
      }
    }
  }
  return routes;
}

/// Asks the spikes whether a third channel lies behind a peak.
class triangle_tests {
 public:
  triangle_tests(std::span<const excitatory_peak> peaks, std::span<const train> trains, tick bin_width, job& host)
      : peaks_(peaks),
        trains_(trains),
        bin_width_(bin_width),
        from_(trains.size()),
        excesses_(peaks.size()),
        weights_(peaks.size()) {
    for (std::size_t i = 0; i < peaks.size(); ++i) from_[peaks[i].channels.first].push_back(i);
    host.threads().for_each(peaks.size(), [&](std::size_t i, unsigned) {
      const followers after = followers_of(i);
      // Flanks that hold another peak make it seem less than it is.
      excesses_[i] = std::max({after.excess(), peaks[i].excess, 1.0});
      weights_[i] = std::min(excesses_[i] / (full_share * after.inside() + 1), 1.0);
    });
  }

  /// The peaks that leave each channel.
  std::span<const std::vector<std::size_t>> from() const { return from_; }

  bool skips_a_channel(std::size_t peak) const {
    const followers after = followers_of(peak);
    return std::ranges::any_of(from_[peaks_[peak].channels.first], [&](std::size_t step) {
      const bool is_earlier = peaks_[peak].mean_delay - peaks_[step].mean_delay >= bin_width_;
      const std::uint32_t relay = peaks_[step].channels.second;
      return (is_earlier && after.run_through(trains_[relay], peaks_[step].delays, excesses_[peak] / weights_[step])) ||
             std::ranges::any_of(from_[relay], [&](std::size_t next) { return spans_a_chain(peak, step, next); });
    });
  }

  /// `routes` are those of `routes_along`.
  bool has_a_common_source(std::size_t peak, std::span<const std::vector<route>> routes,
                           std::span<const char> skips) const {
    std::optional<followers> after;
    return std::ranges::any_of(routes[peaks_[peak].channels.first], [&](const route& to_source) {
      const auto is_in_time = [&](const route& to_target) {
        return to_target.last != peak && !skips[to_target.last] &&
               adds_up(to_source.mean_delay + peaks_[peak].mean_delay, to_target.mean_delay);
      };
      const auto to_target =
          std::ranges::equal_range(routes[peaks_[peak].channels.second], to_source.origin, {}, &route::origin);
      if (std::ranges::none_of(to_target, is_in_time)) return false;
      if (!after) after = followers_of(peak);
      const double weight = std::min(weights_[to_source.first], weights_[to_source.last]);
      return after->run_through(trains_[to_source.origin], backwards(to_source.delays), excesses_[peak] / weight);
    });
  }

 private:
  static gap_window backwards(gap_window delays) { return {-delays.high - 1, -delays.low - 1}; }

  bool adds_up(tick sum, tick whole) const { return std::abs(sum - whole) <= slack * bin_width_; }

  followers followers_of(std::size_t peak) const {
    const auto [source, target] = peaks_[peak].channels;
    return {trains_[source], trains_[target], peaks_[peak].delays, bin_width_};
  }

  /// Whether the three peaks are one chain that fires as a whole.
  bool spans_a_chain(std::size_t whole, std::size_t step, std::size_t next) const {
    return peaks_[next].channels.second == peaks_[whole].channels.second &&
           adds_up(peaks_[step].mean_delay + peaks_[next].mean_delay, peaks_[whole].mean_delay) &&
           2 * excesses_[next] >= excesses_[whole] &&
           followers_of(next).run_through(trains_[peaks_[step].channels.first], backwards(peaks_[step].delays),
                                          excesses_[next]) &&
           keeps_time_with_relay(peaks_[step], peaks_[next]);
  }

  /// In a chain, a late relay makes the target as late. If one source drives both, it shortens the second delay.
  bool keeps_time_with_relay(const excitatory_peak& step, const excitatory_peak& next) const {
    const auto following = [&](const excitatory_peak& peak, tick time) {
      return within(trains_[peak.channels.second], {time + peak.delays.low + 1, time + peak.delays.high + 1});
    };
    moments first;
    moments second;
    moments whole;
    for (const tick source : trains_[step.channels.first]) {
      for (const tick relay : following(step, source)) {
        for (const tick target : following(next, relay)) {
          first.add(static_cast<double>(relay - source));
          second.add(static_cast<double>(target - relay));
          whole.add(static_cast<double>(target - source));
        }
      }
    }
    // Of the whole delay on the first: 1 in a chain, and 0 with one source.
    const double slope = 0.5 + (std::pow(whole.sd(), 2) - std::pow(second.sd(), 2)) / (2 * std::pow(first.sd(), 2));
    const double error = second.sd() / first.sd() / std::sqrt(first.count());
    return slope > std::max(0.5, 3 * error);
  }

  std::span<const excitatory_peak> peaks_;
  std::span<const train> trains_;
  tick bin_width_;
  std::vector<std::vector<std::size_t>> from_;
  /// These two are by peak. A weight says how fully what runs through it counts.
  std::vector<double> excesses_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<char> find_indirect(std::span<const excitatory_peak> peaks, std::span<const train> trains, tick bin_width,
                                job& host) {
  const triangle_tests tests(peaks, trains, bin_width, host);
  std::vector<char> skips(peaks.size());
  host.threads().for_each(peaks.size(), [&](std::size_t i, unsigned) { skips[i] = tests.skips_a_channel(i); });
  const std::vector<std::vector<route>> routes = routes_along(peaks, skips, tests.from());
  std::vector<char> indirect(peaks.size());
  host.threads().for_each(peaks.size(), [&](std::size_t i, unsigned) {
    indirect[i] = skips[i] || tests.has_a_common_source(i, routes, skips);
  });
  return indirect;
}

}  // namespace spikemine::analysis::model
