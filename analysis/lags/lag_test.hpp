#pragma once

// The one test behind every finding: do a target's spikes follow some anchors more often, or less, in a window of
// delays than in its flanks? See docs/window-test.md.

#include "analysis/lags/peak_finder.hpp"

namespace spikemine::analysis {

struct evidence {
  std::uint64_t observed = 0;
  double expected = 0;
  /// The natural logarithm of a bound on p.
  double log_p = 0;
  /// The mean delay of the excess, or of the deficit.
  tick delay = 0;
  /// The `shoulder_level` of a sharp peak.
  double on_shoulders = 0;

  double effect() const { return static_cast<double>(observed) / expected; }
};

/// What a finding must reach.
struct threshold {
  double log_p = 0;
  double effect = 1;

  bool passes(const evidence& found) const {
    return found.log_p <= log_p && std::max(found.effect(), 1 / found.effect()) >= effect &&
           static_cast<double>(found.observed) >= effect * found.on_shoulders;
  }
};

/// Spikes within this long of one another may depend on one another.
inline constexpr tick clump_length = 250 * millisecond;

/// The test as if no spikes came in clumps. `test_window` never gives a smaller p.
evidence uncorrected_test(const lag_peak& peak);

/// Whether that reaches `needed`.
bool may_reach(const lag_peak& peak, const threshold& needed);

/// The `best_window` of one pair of trains.
lag_peak best_peak(train anchors, train targets, const lag_bins& bins);

evidence test_window(train anchors, train targets, const lag_bins& bins, lag_window window, extreme kind);

/// Whether what was `found` in a window could come from a rhythm that the two share. That looks the same at the
/// opposite delay, and is nowhere higher than at a delay of zero.
bool could_be_rhythm(train anchors, train targets, const lag_bins& bins, lag_window window, extreme kind,
                     const evidence& found);

}  // namespace spikemine::analysis
