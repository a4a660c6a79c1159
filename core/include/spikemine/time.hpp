#pragma once

#include <compare>
#include <cstdint>

namespace spikemine {

/// A time or a duration, in nanoseconds.
using tick = std::int64_t;

inline constexpr tick microsecond = 1'000;
inline constexpr tick millisecond = 1'000'000;
inline constexpr tick second = 1'000'000'000;

/// No time or duration is larger than this in magnitude (73 years), so that sums and differences of a few fit a tick.
inline constexpr tick max_time = tick{1} << 61;

/// The times with `from <= time < to`.
struct time_interval {
  tick from = 0;
  tick to = 0;

  auto operator<=>(const time_interval&) const = default;
};

}  // namespace spikemine
