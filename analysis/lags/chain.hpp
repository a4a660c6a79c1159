#pragma once

#include <cstdint>
#include <vector>

#include "analysis/lags/correlograms.hpp"

namespace spikemine::analysis {

/// A sequence in a well's own terms: its stream's channels, and a window of bins between each two.
struct chain {
  std::vector<std::uint32_t> channels;
  std::vector<lag_window> windows;
};

/// Some of a chain's members, as a bit for each.
using members = std::uint64_t;

/// The first `count` members, for a count from 1 to 64.
constexpr members first_members(std::size_t count) { return ~members{0} >> (64 - count); }

/// The spikes of member `pivot` that take part in an occurrence of `part`. The windows on either side of a member that
/// is left out add up.
std::vector<tick> spikes_in(const correlograms& lags, const chain& whole, members part, std::size_t pivot);

/// Fits the window at `gap` again, to the occurrences of the parts before and after it. It stays at the same peak.
void refit_window(const correlograms& lags, chain& whole, std::size_t gap);

/// Tests that `part`, which has the first member, and the rest of the chain do not occur independently. The two meet at
/// the first gap that leads out of `part`.
evidence test_split(const correlograms& lags, const chain& whole, members part);

}  // namespace spikemine::analysis
