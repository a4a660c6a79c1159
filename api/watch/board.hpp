#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "api/watch/stream_watcher.hpp"
#include "api/watch/window_history.hpp"

namespace spikemine {

struct board_summary {
  std::optional<tick> clock;
  double spikes_per_second = 0;
  std::size_t channels = 0;
  /// Null before the first window.
  std::shared_ptr<const window_digest> window;
  std::vector<shown_episode> triggers;
  /// The last few, the latest first.
  std::vector<std::string> warnings;
  std::uint64_t warning_count = 0;
};

/// What the terminal and the page show of a stream. It has a bounded size, and its lock is only held for a copy.
class watch_board {
 public:
  /// `title` names the source.
  watch_board(std::string title, const watch_options& options);

  /// Adds this board to those that the handlers and the extras serve.
  void listen(watch_handlers& handlers, watch_extras& extras);

  board_summary summary() const;
  const std::string& title() const { return title_; }

  /// The text of watch.html, which asks for `state_json` several times a second.
  std::string page() const;
  /// With the occurrences of the episode whose `name` is `chosen` marked in the raster, or else of the first.
  std::string state_json(const std::string& chosen) const;

 private:
  void add(std::span<const datasets::timed_spike> spikes, std::span<const channel> channels, tick clock);
  void add(const watched_window& window);
  void add(const watched_occurrence& found);
  void add(std::string_view warning);

  std::string title_;
  watch_options options_;
  window_history history_;

  mutable std::mutex mutex_;
  board_summary summary_;
  /// The channels that have had a spike, and each of the stream's channels among them.
  std::vector<channel> channels_;
  std::vector<std::optional<channel_id>> shown_as_;
  /// The spikes of the raster, and since when they are all there.
  std::deque<datasets::timed_spike> recent_;
  tick recent_from_ = 0;
};

}  // namespace spikemine
