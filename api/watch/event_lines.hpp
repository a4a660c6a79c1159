#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>

#include <spikemine/watch.hpp>

namespace spikemine {

/// Handlers that give each event to `take` as a line of JSON, on the event's own thread.
watch_handlers as_json_lines(const std::function<void(std::string_view)>& take);

/// Lets threads write whole lines to one stream. While one writes, another leaves its line with that one and goes on,
/// so the stream's reader does not hold up the spikes over a long window.
class line_writer {
 public:
  explicit line_writer(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void write(std::string_view line);

 private:
  std::function<void(std::string_view)> write_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  bool is_writing_ = false;
  std::string left_;
};

}  // namespace spikemine
