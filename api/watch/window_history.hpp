#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <spikemine/watch.hpp>

namespace spikemine {

struct shown_episode {
  std::string well;
  std::string text;
  std::uint64_t count = 0;
  /// In the window before; 0 if it was not frequent there.
  std::uint64_t previous_count = 0;
  /// For one that came or went, the end of that window. For a trigger, the end of its last occurrence.
  tick time = 0;

  /// With its well, if it has one.
  std::string name() const { return well.empty() ? text : well + ": " + text; }
};

/// What the last windows showed. Episodes are shown unless they are single channels, or part of a longer frequent one.
struct window_digest {
  struct point {
    tick time;
    std::uint64_t count;
  };

  time_interval times;
  std::size_t frequent = 0;
  double mining_seconds = 0;
  /// The longest first, and then the most frequent.
  std::vector<shown_episode> leading;
  /// The latest first.
  std::vector<shown_episode> arrived;
  std::vector<shown_episode> gone;
  /// For each of the leading, its counts in the last windows; 0 where it was not frequent.
  std::vector<std::vector<point>> courses;
};

/// Keeps what it takes to digest each window in the light of those before.
class window_history {
 public:
  window_digest add(const watched_window& window);

 private:
  window_digest last_;
  /// Those of the last window, by name: all of two channels or more, and the ones among them that are shown.
  std::unordered_map<std::string, std::uint64_t> counts_;
  std::vector<shown_episode> maximal_;
  std::map<std::string, std::deque<window_digest::point>> courses_;
};

}  // namespace spikemine
