#pragma once

// The correlogram of two channels.

#include <span>

#include "analysis/lags/lag_bins.hpp"
#include "analysis/model/rules/team.hpp"

namespace spikemine::analysis::model {

/// Lags are in bins. Those up to `near_reach` either way are fitted; those up to `far_reach` give levels and spectra.
inline constexpr int near_reach = 40;
inline constexpr int far_reach = 127;
inline constexpr int near_lags = 2 * near_reach + 1;
inline constexpr int far_lags = 2 * far_reach + 1;

/// Rows are padded to whole vectors. Lag 0 is at `near_reach`, or `far_reach`.
inline constexpr int near_width = 88;
inline constexpr int far_width = 256;
using near_row = std::array<float, near_width>;
using far_row = std::array<float, far_width>;

/// At a positive lag, `second` fires after `first`.
struct channel_pair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  auto operator<=>(const channel_pair&) const = default;
};

constexpr channel_pair in_order(std::uint32_t a, std::uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

/// The spikes of one stratum, channel after channel.
struct trains_view {
  std::span<const tick> times;
  /// Where each channel's begin, and where the last one's end.
  std::span<const std::uint32_t> starts;

  HOST_DEVICE std::span<const tick> of(std::uint32_t channel) const {
    return times.subspan(starts[channel], starts[channel + 1] - starts[channel]);
  }

  void for_each_table(auto visit) {
    visit(times);
    visit(starts);
  }
};

using lag_counters = std::array<std::uint32_t, far_width>;

HOST_DEVICE inline std::size_t first_after(std::span<const tick> times, tick time) {
  std::size_t low = 0;
  for (std::size_t high = times.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (times[middle] <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Counts the pairs of spikes in each of the places of `bins`.
HOST_DEVICE void count_lags(auto team, const trains_view& trains, channel_pair pair, lag_bins bins,
                            lag_counters& counters) {
  const std::span<const tick> anchors = trains.of(pair.first);
  const std::span<const tick> targets = trains.of(pair.second);
  const gap_window reach = bins.reach();
  team.each(far_width, [&](int place) { counters[place] = 0; });
  team.share(anchors.size(), [&](std::size_t begin, std::size_t end) {
    if (begin == end) return;
    std::size_t first = first_after(targets, anchors[begin] + reach.low);
    for (const tick anchor : anchors.subspan(begin, end - begin)) {
      while (first < targets.size() && targets[first] <= anchor + reach.low) ++first;
      for (std::size_t i = first; i < targets.size() && targets[i] <= anchor + reach.high; ++i)
        team.increment(counters[bins.place_of(targets[i] - anchor)]);
    }
  });
}

struct count_task {
  using input = channel_pair;
  using output = far_row;
  using workspace = lag_counters;
  static constexpr int team_size = 128;

  trains_view trains;
  lag_bins far_bins;

  void for_each_table(auto visit) { trains.for_each_table(visit); }

  HOST_DEVICE void operator()(auto team, workspace& counters, const input& pair, output& counts) const {
    count_lags(team, trains, pair, far_bins, counters);
    team.each(far_width, [&](int place) { counts[place] = static_cast<float>(counters[place]); });
  }
};

}  // namespace spikemine::analysis::model
