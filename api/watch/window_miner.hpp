#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <thread>

#include <spikemine/watch.hpp>

#include "api/backend.hpp"
#include "core/stopwatch.hpp"
#include "datasets/live/spike_orderer.hpp"

namespace spikemine {

/// Spikes in order of time.
using spike_slice = std::vector<datasets::timed_spike>;

/// A window whose spikes are all there, with what came since the one before it.
struct due_window {
  time_interval times;
  /// How often the clock has started again.
  std::uint64_t epoch = 0;
  when_behind policy = when_behind::wait;
  std::vector<channel> new_channels;
  std::list<spike_slice> new_spikes;
  /// Spikes before this were more than the memory holds, and are gone.
  std::optional<tick> kept_from;
  /// The windows right before it that gave way to it.
  std::uint64_t skipped = 0;
  stopwatch waiting;
};

/// Mines windows on a thread of its own. That thread alone holds the spikes of a whole window, so handing one over
/// takes a moment however large it is.
class window_miner {
 public:
  /// The references must outlive it.
  window_miner(const watch_options& options, const watch_handlers& handlers, execution settings);
  window_miner(const window_miner&) = delete;
  window_miner& operator=(const window_miner&) = delete;
  ~window_miner();

  /// The most spikes that a window can have within the memory budget.
  std::size_t most_spikes() const { return most_spikes_; }

  /// Waits for room only if the window's policy says so, and then until a stop at most.
  void add(due_window window);

  /// Waits until all are handled.
  void finish();

  /// Throws what ended the mining, if anything did.
  void check() const;

  /// The windows that were skipped or too large.
  std::uint64_t missed() const { return missed_; }

 private:
  void skip_stale();
  std::optional<due_window> take();
  void run();
  void remember(due_window& window);
  void mine_window(const due_window& window);

  const watch_options& options_;
  const watch_handlers& handlers_;
  std::stop_source stopper_;
  std::stop_callback<std::function<void()>> pass_on_stop_;
  backend device_;
  std::size_t most_spikes_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<due_window> queue_;
  std::size_t queued_spikes_ = 0;
  /// Of the window in hand, until it is reported as slow.
  std::optional<tick> untold_end_;
  stopwatch since_taken_;
  bool is_finishing_ = false;
  /// Set before the thread requests a stop.
  std::exception_ptr failure_;
  std::atomic<bool> has_failed_ = false;
  std::atomic<std::uint64_t> missed_ = 0;

  // The mining thread's own.
  std::vector<channel> channels_;
  std::list<spike_slice> spikes_;
  std::size_t spike_count_ = 0;
  std::uint64_t epoch_ = 0;
  std::optional<tick> kept_from_;

  std::thread thread_;
};

}  // namespace spikemine
