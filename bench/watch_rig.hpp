#pragma once

#include <future>
#include <string>

#include "api/watch/event_lines.hpp"
#include "api/watch/stream_watcher.hpp"
#include "core/descriptor.hpp"

namespace spikemine::bench {

/// `watch` as the program runs it, with --record, between two pipes whose other ends are here.
class watch_rig {
 public:
  /// `on_window` is called besides, on the mining thread. The spikes of the `past` are pushed first, all at once.
  watch_rig(watch_options options, const execution& device, std::function<void(const watched_window&)> on_window,
            const recording& past = {});
  watch_rig(const watch_rig&) = delete;
  watch_rig& operator=(const watch_rig&) = delete;
  ~watch_rig();

  void send(std::string_view rows);

  /// The next line that it writes; empty after the last. Some thread must keep reading them.
  std::string receive();

  /// Closes its input, and waits for its end.
  watch_totals finish();

  recording recorded() const;

 private:
  struct pipe_ends {
    pipe_ends();
    descriptor reading;
    descriptor writing;
  };

  std::string folder_;
  pipe_ends input_;
  pipe_ends output_;
  line_writer lines_;
  std::string unread_;
  std::optional<stream_watcher> watcher_;
  std::future<void> watching_;
};

}  // namespace spikemine::bench
