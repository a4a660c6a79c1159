// A table in a pipe, or in a file that another program is still writing.

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <spikemine/error.hpp>

#include "core/descriptor.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/live/live_rows.hpp"

namespace spikemine::datasets {
namespace {

/// Tells a live stream from a backlog, which a pipe does not say. A live one keeps its reader waiting for about as long
/// as its spikes span.
class pace_gauge {
 public:
  void note_wait(double seconds) {
    if (previous_) lead_seconds_ -= fastest_live * seconds;
  }

  bool is_live_after(std::span<const tick> times) {
    if (!times.empty()) {
      const tick newest = std::ranges::max(times);
      lead_seconds_ += std::abs(in_seconds(newest - previous_.value_or(times.front())));
      previous_ = newest;
    }
    lead_seconds_ = std::clamp(lead_seconds_, -2.0, 1.0);  // either verdict is soon revised
    return lead_seconds_ < 0;
  }

 private:
  /// Times real time. It leaves room for the reader's own work, and for rows that come out of order.
  static constexpr double fastest_live = 4;

  std::optional<tick> previous_;
  double lead_seconds_ = 0;
};

class followed_table final : public live_source {
 public:
  followed_table(std::string path, read_options options, warning_sink warn, at_end_of_file ending)
      : path_(std::move(path)),
        name_(path_ == "-" ? "standard input" : printable(path_)),
        options_(std::move(options)),
        warn_(std::move(warn)),
        ending_(ending),
        bad_rows_("bad row", warn_) {
    open_input();
  }

  bool next(live_batch& batch) override {
    bad_rows_.poll();
    const bool is_ready = wait_for(input_);
    const ssize_t count = is_ready ? read(input_.get(), buffer_.data(), buffer_.size()) : -1;
    if (is_ready && count < 0 && errno != EINTR && errno != EAGAIN) fail("read");
    const bool ended = count == 0 && !grows_;
    rows_->add({buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))}, ended, batch);
    if (count == 0 && grows_) await_growth(batch);
    batch.is_live = pace_.is_live_after(batch.times);
    return !ended;
  }

  void flush_warnings() override { bad_rows_.flush(); }

 private:
  [[noreturn]] void fail(std::string_view doing) const {
    throw input_error(fmt::format("cannot {} {}: {}", doing, name_, std::strerror(errno)));
  }

  void open_input() {
    // Without O_NONBLOCK, a named pipe would not open until it has a writer.
    input_ = descriptor(path_ == "-" ? dup(STDIN_FILENO) : open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (input_.get() < 0 || fstat(input_.get(), &opened_) != 0) fail("open");
    if (S_ISDIR(opened_.st_mode))
      throw input_error(
          fmt::format("{} is a folder; for a finished recording, pass --replay 1 or --replay max", name_));
    grows_ = path_ != "-" && S_ISREG(opened_.st_mode) && ending_ == at_end_of_file::wait;
    if (grows_) {
      // Only a hint: a network file system gives no notice, and is looked at after each wait.
      changes_ = descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
      inotify_add_watch(changes_.get(), path_.c_str(), IN_MODIFY);
    }
    rows_.emplace(name_, options_, channels_, bad_rows_, warn_);
  }

  bool wait_for(const descriptor& awaited) {
    pollfd wanted{.fd = awaited.get(), .events = POLLIN};
    if (poll(&wanted, 1, 0) > 0) return true;
    const stopwatch watch;
    const bool is_ready = poll(&wanted, 1, longest_wait.count()) > 0;
    pace_.note_wait(watch.seconds());
    return is_ready;
  }

  void await_growth(live_batch& batch) {
    if (wait_for(changes_) && read(changes_.get(), buffer_.data(), buffer_.size()) < 0 && errno != EINTR)
      fail("follow");
    struct stat now{};
    if (stat(path_.c_str(), &now) != 0) return;
    const off_t place = lseek(input_.get(), 0, SEEK_CUR);
    const bool is_replaced = now.st_ino != opened_.st_ino;
    if (!is_replaced && now.st_size >= place) return;
    if (is_replaced && fstat(input_.get(), &now) == 0 && now.st_size > place) return;  // the old file's last rows first
    warn_(fmt::format("{} was {}, and is read again from its start", name_, is_replaced ? "replaced" : "cut short"));
    open_input();
    batch.after_break = true;
  }

  std::string path_;
  std::string name_;
  read_options options_;
  warning_sink warn_;
  at_end_of_file ending_;
  complaints bad_rows_;
  live_channels channels_;
  descriptor input_;
  descriptor changes_;
  struct stat opened_{};
  bool grows_ = false;
  std::optional<live_rows> rows_;
  pace_gauge pace_;
  std::array<char, 64 << 10> buffer_;
};

}  // namespace

std::unique_ptr<live_source> follow_table(const std::string& path, const read_options& options, warning_sink warn,
                                          at_end_of_file ending) {
  std::vector<std::string_view> taken{"columns", "time-unit", "encoding"};
  if (options.format == "delimited") taken.emplace_back("input-format");
  refuse_unused_options(options, "a table that is still being written", taken);
  check_encoding(options.encoding);
  scale_chosen_in(options);
  return std::make_unique<followed_table>(path, options, std::move(warn), ending);
}

}  // namespace spikemine::datasets
