#include "analysis/model/indirect.hpp"

#include <optional>

#include "analysis/lags/followers.hpp"

namespace spikemine::analysis::model {
namespace {

/// How many bins the delays around a triangle of peaks may fail to add up by.
constexpr int slack = 3;

}  // namespace

std::vector<char> find_indirect(std::span<const excitatory_peak> peaks, std::span<const train> trains, tick bin_width,
                                job& host) {
  std::vector<std::vector<std::size_t>> from(trains.size());
  std::vector<std::vector<std::size_t>> into(trains.size());
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    from[peaks[i].channels.first].push_back(i);
    into[peaks[i].channels.second].push_back(i);
  }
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
  std::vector<char> indirect = skips;
  host.threads().for_each(peaks.size(), [&](std::size_t i, unsigned) {
    std::optional<followers> after;
    indirect[i] =
        skips[i] || std::ranges::any_of(into[peaks[i].channels.first], [&](std::size_t step) {
          const std::uint32_t driver = peaks[step].channels.first;
          const auto reaches_target = [&](std::size_t other) {
            const tick miss = peaks[other].mean_delay - peaks[step].mean_delay - peaks[i].mean_delay;
            return peaks[other].channels.second == peaks[i].channels.second && !skips[other] &&
                   std::abs(miss) <= slack * bin_width;
          };
          return std::ranges::any_of(from[driver], reaches_target) &&
                 runs_through(peaks[i], after, driver, {-peaks[step].delays.high - 1, -peaks[step].delays.low - 1});
        });
  });
  return indirect;
}

}  // namespace spikemine::analysis::model
