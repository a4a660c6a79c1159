#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <spikemine/episode.hpp>

namespace spikemine {

/// Finds the occurrences of `for_each_occurrence` spike by spike, each at its last spike. It remembers only the spikes
/// within the lower bound of a gap.
class occurrence_tracker {
 public:
  explicit occurrence_tracker(std::vector<gap_window> gaps) : gaps_(std::move(gaps)), prefixes_(gaps_.size()) {}

  /// Takes a spike of the channel at `position`. Spikes come in order of time, and ties in any order. Gives the start
  /// of the occurrence that it completes, if any.
  std::optional<tick> add(std::size_t position, tick time);

  /// Forgets all spikes.
  void reset() { *this = occurrence_tracker(gaps_); }

 private:
  /// Of the prefix's occurrences with this end, the one that starts last.
  struct prefix_occurrence {
    tick start;
    tick end;
  };

  /// Drops those of a position that a later one replaces for every spike from `now` on.
  void forget_replaced(std::size_t position, tick now);

  std::vector<gap_window> gaps_;
  std::vector<std::deque<prefix_occurrence>> prefixes_;
  tick last_end_ = -max_time - 1;
};

}  // namespace spikemine
