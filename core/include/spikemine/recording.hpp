#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <spikemine/time.hpp>

namespace spikemine {

/// An index into `recording::channels()`.
using channel_id = std::uint32_t;

/// A place on the array or the probe.
struct electrode_position {
  double x_um = 0;
  double y_um = 0;

  bool operator==(const electrode_position&) const = default;
};

/// An electrode or a sorted unit.
struct channel {
  /// As written in the file: "06" is not "6".
  std::string label;
  /// The well of a multi-well plate that it lies in; empty when the recording is one culture.
  std::string well;
  std::optional<electrode_position> position;
  /// What a spike sorter or its user called the unit, such as "good", "mua" or "noise"; empty if nobody did.
  std::string quality;

  bool operator==(const channel&) const = default;
};

/// One fact of a plate map, such as that the "treatment" of well A1 is "TTX".
struct well_attribute {
  /// Empty when the recording is one culture.
  std::string well;
  std::string name;
  std::string value;

  bool operator==(const well_attribute&) const = default;
};

/// What a file says of its recording, besides spikes, wells and triggers.
struct recording_notes {
  /// A recording has them in natural order of well, and then by name.
  std::vector<well_attribute> plate_map;
  /// Times that are marked as invalid, or were not observed. A recording has them in order, and none touching another.
  std::vector<time_interval> invalid_times;

  bool operator==(const recording_notes&) const = default;
};

/// Spikes as one stream, ordered by time and then by channel. A spike that was listed twice is kept twice.
class recording {
 public:
  static constexpr std::size_t max_channels = 1U << 24;
  static constexpr std::size_t max_spikes = (1U << 31) - 1;

  recording() = default;

  /// Spike i is at `times[i]` on `channels[channel_ids[i]]`. Both may come in any order: channels are renumbered in
  /// natural order of label and then well, and those that agree in both become one. A channel may have no spike.
  /// `wells` need only name those that have no channel.
  recording(std::vector<channel> channels, std::vector<tick> times, std::vector<channel_id> channel_ids,
            std::vector<std::string> wells = {}, std::vector<tick> triggers = {}, recording_notes notes = {});

  std::span<const channel> channels() const { return channels_; }
  std::span<const tick> times() const { return times_; }
  std::span<const channel_id> channel_ids() const { return channel_ids_; }
  std::size_t size() const { return times_.size(); }

  /// Every well of the plate in natural order, silent ones too; none when the recording is one culture.
  std::span<const std::string> wells() const { return wells_; }

  /// When a stimulus or another outside event was marked, in order.
  std::span<const tick> triggers() const { return triggers_; }

  const recording_notes& notes() const { return notes_; }

  /// The times of the first spike and the last. Channels that a selection left out still count, as a well that is
  /// chosen alone was recorded for as long as its plate.
  time_interval extent() const;

  /// The number of spikes on each channel.
  std::vector<std::size_t> spike_counts() const;

  /// Compares all but the `extent`, which a file of the spikes would not keep.
  bool operator==(const recording& other) const;

 private:
  friend struct recording_part;

  std::vector<channel> channels_;
  std::vector<tick> times_;
  std::vector<channel_id> channel_ids_;
  std::vector<std::string> wells_;
  std::vector<tick> triggers_;
  recording_notes notes_;
  /// If channels were left out: the same times with all of them.
  std::shared_ptr<const recording> all_channels_;
  /// What is left of all time by every choice so far.
  time_interval chosen_times_{-max_time, max_time + 1};
  /// The last trigger before the times that were chosen, as its response may reach into them.
  std::optional<tick> earlier_trigger_;
};

}  // namespace spikemine
