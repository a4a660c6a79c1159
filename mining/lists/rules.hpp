#pragma once

// The rules of the lists engine that both devices share. docs/engines.md explains the method.

#include <cstdint>

#include "core/host_device.hpp"
#include "mining/candidates.hpp"
#include "mining/windows.hpp"

namespace spikemine {

/// A spike at which an occurrence can end, with the latest start of such an occurrence. In a list, which is ordered by
/// end, the starts never decrease. Entries that overlap are kept: a longer episode may need them.
struct alignas(8) list_entry {
  spike_index end;
  spike_index start;
};

/// How candidates are counted against a stem's list.
enum class list_method { automatic, table, walk };

/// How far a candidate may fall behind its stem, over any stretch of the stream, and still turn out frequent.
///
/// The occurrences that a candidate has yet to gain each hold one of the stem, and all but the first of those are
/// clear of the stem's occurrences so far. So it can gain at most one more than the stem has left.
HOST_DEVICE constexpr std::int32_t allowed_lag(const family& stem, std::uint32_t min_count) {
  return static_cast<std::int32_t>(stem.count - min_count + 1);
}

/// What the cost of counting some families grows with, on either device.
struct family_totals {
  double stems = 0;
  double candidates = 0;
  /// The sums over the stems of their own counts, of their prefixes', and of the spikes of their last channels.
  double occurrences = 0;
  double prefix_occurrences = 0;
  double rows = 0;
  /// The occurrences that a pass over the whole stream is likely to meet before it gives up on each stem.
  double occurrences_met = 0;
};

/// Estimated from a sample where the families are many.
family_totals totals_of(const episode_tree& tree, std::span<const family> families, std::uint32_t min_count);

}  // namespace spikemine
