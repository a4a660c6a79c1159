#include "analysis/model/indirect.hpp"

#include <optional>

#include "analysis/lags/followers.hpp"

namespace spikemine::analysis::model {
namespace {

/// How many bins the delays around a triangle of peaks may fail to add up by.
constexpr int slack = 3;

/// A way to a channel along one or two peaks.
struct route {
  std::uint32_t origin = 0;
  /// The peak by which it arrives.
  std::size_t last = 0;
  gap_window delays;
  tick mean_delay = 0;
};

/// By the channel that they lead to, in the order of their origins. Two peaks are joined only if neither `skips`.
std::vector<std::vector<route>> routes_along(std::span<const excitatory_peak> peaks, std::span<const char> skips,
                                             std::span<const std::vector<std::size_t>> from) {
  std::vector<std::vector<route>> routes(from.size());
  for (std::uint32_t origin = 0; origin < from.size(); ++origin) {
    for (const std::size_t first : from[origin]) {
      const auto& [ends, delays, mean_delay] = peaks[first];
      routes[ends.second].push_back({origin, first, delays, mean_delay});
      for (const std::size_t next : from[ends.second]) {
        if (skips[first] || skips[next] || peaks[next].channels.second == origin) continue;
        const gap_window both{delays.low + peaks[next].delays.low, delays.high + peaks[next].delays.high};
        routes[peaks[next].channels.second].push_back({origin, next, both, mean_delay + peaks[next].mean_delay});
      }
    }
  }
  return routes;
}

}  // namespace

std::vector<char> find_indirect(std::span<const excitatory_peak> peaks, std::span<const train> trains, tick bin_width,
                                job& host) {
  std::vector<std::vector<std::size_t>> from(trains.size());
  for (std::size_t i = 0; i < peaks.size(); ++i) from[peaks[i].channels.first].push_back(i);
  const auto runs_through = [&](const excitatory_peak& peak, std::optional<followers>& after, std::uint32_t third,
                                gap_window gap) {
    if (!after) after.emplace(trains[peak.channels.first], trains[peak.channels.second], peak.delays, bin_width);
    return after->run_through(trains[third], gap);
  };
  std::vector<char> skips(peaks.size());
  host.threads().for_each(peaks.size(), [&](std::size_t i, unsigned) {
    std::optional<followers> after;
    skips[i] = std::ranges::any_of(from[peaks[i].channels.first], [&](std::size_t step) {
      return peaks[i].mean_delay - peaks[step].mean_delay >= bin_width &&
             runs_through(peaks[i], after, peaks[step].channels.second, peaks[step].delays);
    });
  });
  const std::vector<std::vector<route>> routes = routes_along(peaks, skips, from);
  std::vector<char> indirect(peaks.size());
  host.threads().for_each(peaks.size(), [&](std::size_t i, unsigned) {
    std::optional<followers> after;
    const auto drives_both = [&](const route& to_source) {
      const auto is_in_time = [&](const route& to_target) {
        const tick miss = to_target.mean_delay - to_source.mean_delay - peaks[i].mean_delay;
        return to_target.last != i && !skips[to_target.last] && std::abs(miss) <= slack * bin_width;
      };
      const auto to_target =
          std::ranges::equal_range(routes[peaks[i].channels.second], to_source.origin, {}, &route::origin);
      return std::ranges::any_of(to_target, is_in_time) &&
             runs_through(peaks[i], after, to_source.origin, {-to_source.delays.high - 1, -to_source.delays.low - 1});
    };
    indirect[i] = skips[i] || std::ranges::any_of(routes[peaks[i].channels.first], drives_both);
  });
  return indirect;
}

}  // namespace spikemine::analysis::model
