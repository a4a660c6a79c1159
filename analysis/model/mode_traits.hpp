#pragma once

#include <optional>

namespace spikemine::analysis::model {

/// What a well's first shared mode looks like. Most cultures that burst show one of these, so they are no alarms.
struct mode_traits {
  /// The most modes at any frequency.
  int count = 0;
  std::optional<double> rhythm_hz;
  /// Channels follow shared events at unequal delays.
  bool is_staggered = false;
  /// They do so within a few milliseconds, as after a stimulus.
  bool is_locked = false;

  /// Whether the modes could make peaks away from lag 0.
  bool has_timing() const { return rhythm_hz || is_staggered || is_locked; }

  /// Takes in those of another stratum.
  void add(const mode_traits& other) {
    if (other.count > count) count = other.count;
    if (!rhythm_hz) rhythm_hz = other.rhythm_hz;
    is_staggered = is_staggered || other.is_staggered;
    is_locked = is_locked || other.is_locked;
  }
};

}  // namespace spikemine::analysis::model
