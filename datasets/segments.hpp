#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/recording.hpp>

// A segment is a trial, a sweep or one of several recordings: a stretch for which the clock starts again.

namespace spikemine::datasets {

class reading;

/// The makings of a recording, in the order that the file has them.
struct unsorted_spikes {
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  std::vector<std::string> wells;
  recording_notes notes;
};

struct segment_labels {
  std::vector<std::string> names;
  /// For each spike, a place in `names`.
  std::vector<std::uint32_t> of_spike;
  /// The places of those to keep. If there are several, they are kept apart.
  std::vector<std::size_t> chosen;
};

/// The places of the segments that --segment asks for. Throws if there are several and it asks for none.
std::vector<std::size_t> chosen_segments(std::span<const std::string> names, std::string_view noun, reading& into);

/// What a well, or the one culture, is called in a segment that is kept apart.
std::string well_in_segment(std::string_view well, std::string_view segment);

/// Warns if the trains run back to their start. With --segment, it gives the stretches between those places instead.
std::optional<segment_labels> find_restarts(const unsorted_spikes& spikes, reading& into);

void apply_segments(const segment_labels& segments, unsorted_spikes& spikes, const reading& into);

/// How a warning ends when segments are laid over one another.
inline constexpr std::string_view segment_advice = "pass --segment apart for a well each, or --segment N to read one";

}  // namespace spikemine::datasets
