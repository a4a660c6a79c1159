#pragma once

#include <set>

#include <spikemine/watch.hpp>

#include "api/watch/triggers.hpp"
#include "api/watch/window_miner.hpp"
#include "datasets/live/live_source.hpp"
#include "datasets/live/spike_log.hpp"

namespace spikemine {

/// The front ends' default: a window with more is of no use to anyone while the experiment runs.
inline constexpr std::uint64_t most_watched_episodes = 100'000;

/// What the program asks of a watcher beyond the public interface.
struct watch_extras {
  /// Its `units` are not looked at.
  selection keep;
  /// Gets the spikes that count, in order of time, with every channel so far and the time up to which all are there.
  std::function<void(std::span<const datasets::timed_spike>, std::span<const channel>, tick)> on_spikes;
};

struct watch_totals {
  std::uint64_t spikes = 0;
  std::uint64_t spikes_left_out = 0;
  std::uint64_t windows_missed = 0;
};

/// The path of a spike, all on the caller's thread: into the record, into order, past the triggers, and to the miner.
class stream_watcher {
 public:
  stream_watcher(watch_options options, watch_handlers handlers, const execution& settings, watch_extras extras = {});

  // As in `watcher`.
  channel_id channel_of(std::string_view label, std::string_view well);
  void push(std::span<const tick> times, std::span<const channel_id> ids, when_behind policy);
  void advance_to(tick time, when_behind policy);
  void finish();

  /// Pushes all of `source` and finishes. After a stop it throws `interrupted`, having reported all but the windows.
  void watch(datasets::live_source& source);

  watch_totals totals() const { return {received_, order_.left_out(), miner_.missed()}; }

 private:
  void check_open() const;
  void take(datasets::timed_spike spike);
  void after_input();
  void close_windows_until(tick time);
  void close_window();
  void end_epoch();
  void report_unseen();

  watch_options options_;
  watch_handlers handlers_;
  watch_extras extras_;
  time_interval kept_times_;
  triggers triggers_;
  /// A longer silence is a jump of the clock.
  tick longest_step_;
  window_miner miner_;
  datasets::spike_orderer order_;
  std::optional<datasets::spike_log> log_;

  datasets::live_channels numbers_;
  std::vector<channel> channels_;
  std::vector<bool> is_kept_;
  /// The labels and wells that were asked for and have not come.
  std::set<std::string> unseen_labels_;
  std::set<std::string> unseen_wells_;

  /// The next window. It has no times before the first spike of a clock.
  due_window next_;
  std::optional<tick> first_spike_;
  tick last_spike_ = 0;
  spike_slice slice_;
  spike_slice untold_;
  when_behind policy_ = when_behind::wait;
  std::uint64_t received_ = 0;
  bool is_finished_ = false;
};

}  // namespace spikemine
