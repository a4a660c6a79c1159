#pragma once

#include <optional>
#include <string>
#include <vector>

#include <spikemine/recording.hpp>

namespace spikemine {

/// What to keep of a recording.
struct recording_part {
  /// Whether each channel is kept.
  std::vector<bool> channels;
  /// Those that stay even if none of their channels does.
  std::vector<std::string> wells;
  time_interval times;

  /// Parts that are taken one after another give the same recording, and the same extent, in any order.
  recording of(const recording& whole) const;

  /// The part as it would be had no channel been left out, for what is true of a whole plate. Null if none was.
  static const recording* with_all_channels(const recording& part) { return part.all_channels_.get(); }

  static time_interval chosen_times(const recording& part) { return part.chosen_times_; }

  /// The last trigger that came before a part's times.
  static std::optional<tick> earlier_trigger(const recording& part) { return part.earlier_trigger_; }
};

}  // namespace spikemine
