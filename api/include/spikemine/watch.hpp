#pragma once

// Mining a stream of spikes while it is being made. See docs/watch.md.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/mine.hpp>

namespace spikemine {

struct watch_options {
  /// A window with more than `search.max_episodes` gives a warning instead of its episodes.
  mining_options search;
  tick window = 60 * second;
  /// Windows end at the multiples of this, on the spikes' clock. At least a millisecond.
  tick every = second;
  /// Episodes such as "A (0,5] B", each of whose occurrences is reported.
  std::vector<std::string> episodes;
  /// How far a spike may be behind the newest one before it.
  tick max_lateness = 50 * millisecond;
  /// A new CSV file for every spike that is pushed; empty for none.
  std::string record;
};

struct watched_window {
  time_interval times;
  /// The window's spikes, to whose channels the episodes refer.
  recording spikes;
  /// What `mine` gives for them.
  mining_result mined;
};

struct watched_occurrence {
  std::string episode;
  /// Empty when the spikes are of one culture.
  std::string well;
  /// The times of its first spike and its last.
  tick start = 0;
  tick end = 0;
};

/// Any of them may be empty. They must not call the watcher, and what they throw comes out of a call of it.
struct watch_handlers {
  /// On the watcher's own thread, in order.
  std::function<void(const watched_window&)> on_window;
  /// Within the call that makes the occurrence certain.
  std::function<void(const watched_occurrence&)> on_occurrence;
  /// On either thread, perhaps on both at once.
  std::function<void(std::string_view)> on_warning;
};

/// What `watcher::push` does when mining cannot keep up.
enum class when_behind { skip_windows, wait };

/// Takes spikes as they come, and mines the last window of them on a thread of its own. Call it from one thread at a
/// time.
class watcher {
 public:
  /// Starts the device, which stays warm. The callbacks of `settings` are not used.
  watcher(const watch_options& options, watch_handlers handlers, const execution& settings = {});
  watcher(const watcher&) = delete;
  watcher& operator=(const watcher&) = delete;
  /// Drops the windows that are not mined yet.
  ~watcher();

  /// The number for this channel's spikes, which is the same each time it is asked for.
  channel_id channel(std::string_view label, std::string_view well = {});

  /// Spike i is at `times[i]` on `channels[i]`.
  void push(std::span<const tick> times, std::span<const channel_id> channels,
            when_behind policy = when_behind::skip_windows);

  /// Moves the clock as a spike at `time` would, so that windows and occurrences come in a silence too.
  void advance_to(tick time, when_behind policy = when_behind::skip_windows);

  /// Ends the stream, and returns when every window up to the one with the last spike has been handled.
  void finish();

 private:
  class state;
  std::unique_ptr<state> state_;
};

}  // namespace spikemine
