#include "bench/watch_rig.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <filesystem>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>

namespace spikemine::bench {
namespace {

[[noreturn]] void fail_in_rig(std::string_view doing) {
  throw limit_error(fmt::format("the benchmark cannot {}: {}", doing, std::strerror(errno)));
}

void write_to_pipe(const descriptor& end, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(end.get(), text.data(), text.size());
    if (count < 0 && errno != EINTR) fail_in_rig("write to a pipe");
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

}  // namespace

watch_rig::pipe_ends::pipe_ends() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail_in_rig("make a pipe");
  reading = descriptor(ends[0]);
  writing = descriptor(ends[1]);
}

watch_rig::watch_rig(watch_options options, const execution& device,
                     std::function<void(const watched_window&)> on_window, const recording& past)
    : folder_(std::filesystem::temp_directory_path() / "spikemine-bench-XXXXXX"),
      lines_([this](std::string_view text) { write_to_pipe(output_.writing, text); }) {
  if (mkdtemp(folder_.data()) == nullptr) fail_in_rig("make a folder for its record");
  options.record = folder_ + "/record.csv";
  watch_handlers handlers = as_json_lines([this](std::string_view line) { lines_.write(line); });
  handlers.on_window = [write = handlers.on_window, also = std::move(on_window)](const watched_window& window) {
    write(window);
    also(window);
  };
  auto source = datasets::follow_table(fmt::format("/dev/fd/{}", input_.reading.get()), {}, handlers.on_warning);
  try {
    watcher_.emplace(std::move(options), std::move(handlers), device);
    for (const channel& each : past.channels()) watcher_->channel_of(each.label, each.well);
    watcher_->push(past.times(), past.channel_ids(), when_behind::skip_windows);
  } catch (...) {
    std::filesystem::remove_all(folder_);
    throw;
  }
  watching_ = std::async(std::launch::async, [this, source = std::move(source)] {
    std::exception_ptr failure;
    try {
      watcher_->watch(*source);
    } catch (...) {
      failure = std::current_exception();
    }
    output_.writing = descriptor();
    for (std::array<char, 4096> rest{}; read(input_.reading.get(), rest.data(), rest.size()) > 0;) {
    }
    if (failure) std::rethrow_exception(failure);
  });
}

watch_rig::~watch_rig() {
  input_.writing = descriptor();
  for (std::array<char, 4096> rest{}; read(output_.reading.get(), rest.data(), rest.size()) > 0;) {
  }
  if (watching_.valid()) watching_.wait();
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void watch_rig::send(std::string_view rows) { write_to_pipe(input_.writing, rows); }

std::string watch_rig::receive() {
  std::array<char, 64 << 10> buffer;
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    const ssize_t count = read(output_.reading.get(), buffer.data(), buffer.size());
    if (count <= 0) return {};
    unread_.append(buffer.data(), count);
    end = unread_.find('\n', unread_.size() - count);
  }
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

watch_totals watch_rig::finish() {
  input_.writing = descriptor();
  watching_.get();
  return watcher_->totals();
}

recording watch_rig::recorded() const { return read_recording(folder_ + "/record.csv").spikes; }

}  // namespace spikemine::bench
