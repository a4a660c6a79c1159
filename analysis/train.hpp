#pragma once

#include <algorithm>
#include <span>

#include <spikemine/time.hpp>

namespace spikemine::analysis {

/// Times in ascending order.
using train = std::span<const tick>;

/// The first of `times` that is later than `time`. It is quick when that is near the front.
inline train later_than(train times, tick time) {
  std::size_t bound = 1;
  while (bound <= times.size() && times[bound - 1] <= time) bound *= 2;
  const train doubtful = times.first(std::min(bound - 1, times.size())).subspan(bound / 2);
  return {std::ranges::upper_bound(doubtful, time), times.end()};
}

/// Those from `range.from` up to, and not at, `range.to`.
inline train within(train times, time_interval range) {
  const train rest = later_than(times, range.from - 1);
  return rest.first(rest.size() - later_than(rest, range.to - 1).size());
}

}  // namespace spikemine::analysis
