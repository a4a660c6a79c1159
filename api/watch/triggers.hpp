#pragma once

#include <map>
#include <string>
#include <vector>

#include <spikemine/watch.hpp>

#include "mining/episode_text.hpp"
#include "mining/occurrence_tracker.hpp"

namespace spikemine {

/// Reports the occurrences of given episodes, in each well, from a stream whose channels are not known beforehand.
class triggers {
 public:
  /// Throws `input_error` for a text that is no episode.
  triggers(std::span<const std::string> episodes, std::function<void(const watched_occurrence&)> report);

  /// Channels are numbered from 0, in the order of these calls.
  void add_channel(const channel& added);

  /// Spikes come in order of time.
  void add_spike(tick time, channel_id id);

  void reset();

  /// Each episode once, as `to_string` writes it.
  std::vector<std::string> names() const;
  std::vector<std::string> labels() const;
  tick longest_gap() const;

 private:
  struct tracked {
    watched_occurrence occurrence;
    occurrence_tracker tracker;
  };
  struct place {
    tracked* in;
    std::size_t position;
  };

  std::vector<std::pair<std::string, episode_outline>> episodes_;
  std::function<void(const watched_occurrence&)> report_;
  /// By episode and well.
  std::map<std::pair<std::string, std::string>, tracked> tracked_;
  std::vector<std::vector<place>> places_of_channel_;
};

}  // namespace spikemine
