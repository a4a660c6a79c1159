#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/episode.hpp>

namespace spikemine {

/// Reads "LOW:HIGH", in milliseconds unless a unit is given. Throws `input_error` unless it is a valid window.
gap_window parse_gap(std::string_view text, char separator = ':');

/// Throws `input_error` unless `0 <= low < high`.
void check_gap(gap_window gap);

/// Throws `input_error` unless `sequence` is well formed and lies in one well of `spikes`.
void check_episode(const episode& sequence, const recording& spikes);

/// An episode as it is written, before its labels are looked up.
struct episode_outline {
  std::vector<std::string> labels;
  std::vector<gap_window> gaps;
};

episode_outline parse_outline(std::string_view text);

/// Writes many episodes of one recording as text, formatting each label and window once.
class episode_writer {
 public:
  explicit episode_writer(const recording& spikes) : spikes_(&spikes), labels_(spikes.channels().size()) {}

  /// Replaces `text`, whose memory is used again.
  void write(const episode& sequence, std::string& text);

 private:
  const recording* spikes_;
  std::vector<std::string> labels_;
  std::map<gap_window, std::string> gaps_;
};

}  // namespace spikemine
