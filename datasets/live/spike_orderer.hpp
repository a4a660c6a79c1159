#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include <spikemine/recording.hpp>

#include "core/stopwatch.hpp"
#include "datasets/live/complaints.hpp"

namespace spikemine::datasets {

struct timed_spike {
  tick time;
  channel_id channel;

  bool operator>(const timed_spike& other) const { return time > other.time; }
};

/// Puts a stream in order of time. Its clock is the newest time so far, and a spike may be up to `max_lateness` behind
/// that. It tells later spikes from a clock that starts again, and a wild time from a clock that jumps.
class spike_orderer {
 public:
  struct settings {
    tick max_lateness = 0;
    /// A longer step forward is a jump. At least `max_lateness`.
    tick longest_step = 0;
    /// More spikes than this are never kept waiting.
    std::size_t most_waiting = 0;
    /// Gets each spike once no earlier one can come.
    std::function<void(timed_spike)> on_spike;
    /// Called between the last spike of one clock and the first of the next.
    std::function<void()> on_restart;
    warning_sink warn;
  };

  explicit spike_orderer(settings chosen);

  void add(timed_spike spike);

  /// Moves the clock forward without a spike.
  void advance_to(tick time);

  /// If the next spike is late, the clock has started again.
  void expect_restart() { expects_restart_ = true; }

  /// Reports and decides what has waited long enough. Call it several times a second.
  void poll();

  /// Hands on all that waits.
  void finish();

  /// All spikes before this have been handed on.
  tick complete_until() const { return complete_until_; }

  /// The spikes that were late, or had a wild time.
  std::uint64_t left_out() const { return late_.total() + wild_.total(); }

 private:
  void accept(timed_spike spike);
  void move_clock(tick time);
  void release_until(tick time);
  void take_late(timed_spike spike);
  void report_late(tick time, std::uint64_t count);
  void give_up_on_behind();
  void jump();
  void restart();

  settings settings_;
  complaints late_;
  complaints wild_;
  complaints jumps_;
  complaints restarts_;
  complaints stalls_;
  std::optional<tick> clock_;
  tick complete_until_ = -max_time;
  std::priority_queue<timed_spike, std::vector<timed_spike>, std::greater<>> waiting_;
  /// A spike beyond the longest step, until the next one shows whether the clock went with it.
  std::optional<timed_spike> ahead_;
  /// An unbroken run of late spikes, which may turn out to be the start of a new clock.
  std::vector<timed_spike> behind_;
  stopwatch since_behind_;
  bool is_behind_told_ = false;
  bool expects_restart_ = false;
  std::uint64_t received_ = 0;
};

}  // namespace spikemine::datasets
