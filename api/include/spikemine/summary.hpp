#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <spikemine/recording.hpp>

namespace spikemine {

struct well_summary {
  std::string name;
  /// Those with a spike.
  std::uint64_t channels = 0;
  std::uint64_t spikes = 0;
};

struct recording_summary {
  /// Those with a spike.
  std::uint64_t channels = 0;
  std::uint64_t spikes = 0;
  /// Spikes that repeat both the time and the channel of another.
  std::uint64_t duplicates = 0;
  std::optional<tick> first_spike;
  std::optional<tick> last_spike;
  /// Silent ones too.
  std::vector<well_summary> wells;
  /// The length of `recording::extent`.
  tick duration = 0;

  /// The rate of `count` spikes over the `duration`; nothing if that is 0.
  std::optional<double> rate_hz(std::uint64_t count) const;
};

recording_summary summarise(const recording& spikes);

}  // namespace spikemine
