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

  /// A reader that is slower than the writer never waits, but a file also shows how fast it has grown. This is for the
  /// next `bytes`, which came while the reader was busy.
  void note_growth(off_t bytes, double writing_seconds) {
    const bool is_live = span_seconds_ > 0 && span_seconds_ * bytes / bytes_ <= fastest_live * writing_seconds;
    live_until_ = is_live ? bytes_ + bytes : 0;
  }

  bool is_live_after(off_t bytes, std::span<const tick> times) {
    if (!times.empty()) {
      const tick newest = std::ranges::max(times);
      const double step = std::abs(in_seconds(newest - previous_.value_or(times.front())));
      lead_seconds_ += step;
      span_seconds_ += step;
      previous_ = newest;
    }
    lead_seconds_ = bytes_ < live_until_ ? least_lead : std::clamp(lead_seconds_, least_lead, most_lead);
    bytes_ += bytes;
    return lead_seconds_ < 0;
  }

 private:
  /// Times real time. It leaves room for the reader's own work, and for rows that come out of order.
  static constexpr double fastest_live = 4;
  /// In seconds, and small so that either verdict is soon revised.
  static constexpr double least_lead = -2;
  static constexpr double most_lead = 1;

  std::optional<tick> previous_;
  double lead_seconds_ = 0;
  /// Of all that was read.
  double span_seconds_ = 0;
  off_t bytes_ = 0;
  off_t live_until_ = 0;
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
    if (grows_) look_at_growth();
    const bool is_ready = wait_for(input_);
    const ssize_t count = is_ready ? read(input_.get(), buffer_.data(), buffer_.size()) : -1;
    if (is_ready && count < 0 && errno != EINTR && errno != EAGAIN) fail("read");
    const bool ended = count == 0 && !grows_;
    const ssize_t bytes = std::max<ssize_t>(count, 0);
    rows_->add({buffer_.data(), static_cast<std::size_t>(bytes)}, ended, batch);
    was_at_end_ = count == 0;
    if (was_at_end_ && grows_) await_growth(batch);
    batch.is_live = pace_.is_live_after(bytes, batch.times);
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
    if (input_.get() < 0 || fstat(input_.get(), &seen_) != 0) fail("open");
    if (S_ISDIR(seen_.st_mode))
      throw input_error(
          fmt::format("{} is a folder; for a finished recording, pass --replay 1 or --replay max", name_));
    grows_ = path_ != "-" && S_ISREG(seen_.st_mode) && ending_ == at_end_of_file::wait;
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

  /// Once all that the file was seen to hold has been read, sees what has come since.
  void look_at_growth() {
    const off_t place = lseek(input_.get(), 0, SEEK_CUR);
    if (place < seen_.st_size) return;
    const auto written_at = [](const struct stat& file) { return file.st_mtim.tv_sec + 1e-9 * file.st_mtim.tv_nsec; };
    const double written_before = written_at(seen_);
    if (fstat(input_.get(), &seen_) != 0) fail("follow");
    const double writing_seconds = std::min(since_seen_.lap(), written_at(seen_) - written_before);
    if (!was_at_end_) pace_.note_growth(seen_.st_size - place, writing_seconds);
  }

  void await_growth(live_batch& batch) {
    if (wait_for(changes_) && read(changes_.get(), buffer_.data(), buffer_.size()) < 0 && errno != EINTR)
      fail("follow");
    struct stat now{};
    if (stat(path_.c_str(), &now) != 0) return;
    const off_t place = lseek(input_.get(), 0, SEEK_CUR);
    const bool is_replaced = now.st_ino != seen_.st_ino;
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
  /// The open file, when it was last looked at.
  struct stat seen_{};
  stopwatch since_seen_;
  bool grows_ = false;
  bool was_at_end_ = false;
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
