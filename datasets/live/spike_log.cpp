#include "datasets/live/spike_log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cstring>

#include <spikemine/error.hpp>

#include "core/csv.hpp"
#include "core/output_file.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::string_view log_header = "time_s,channel,well\n";
constexpr std::size_t log_page = 4096;

/// How many more characters than one time the next is taken to have, as 10.000000001 after 9.5.
constexpr std::size_t time_growth = 11;

}  // namespace

spike_log::spike_log(const std::string& path) : name_(printable(path)) {
  struct stat found{};
  if (path == "-" || (stat(path.c_str(), &found) == 0 && !S_ISREG(found.st_mode)))
    throw input_error(fmt::format("--record needs a plain file, and {} is none", name_));
  const output_file trial(path);  // it refuses the names that any output refuses, and leaves nothing
  file_ = descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file_.get() < 0) throw input_error(fmt::format("cannot write {}: {}", name_, std::strerror(errno)));
  std::array<char, log_header.size() + 1> start{};
  const ssize_t size = pread(file_.get(), start.data(), start.size(), 0);
  const bool is_in_use = flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (is_in_use || (size > 0 && std::string_view(start.data(), size) != log_header))
    throw input_error(fmt::format("{} exists and will not be overwritten; give --record another name", name_));
  rows_ = log_header;
  write_rows();
}

void spike_log::add_channel(const channel& added) {
  row_ends_.push_back(fmt::format(",{},{}\n", csv_field(added.label), csv_field(added.well)));
  longest_row_end_ = std::max(longest_row_end_, row_ends_.back().size());
}

void spike_log::write(std::span<const tick> times, std::span<const channel_id> ids) {
  for (std::size_t i = 0; i < times.size(); ++i) {
    std::string time = format_time(times[i], second);
    if (time.find('.') == std::string::npos) time += ".0";
    const std::string& row_end = row_ends_[ids[i]];
    const std::size_t length = time.size() + row_end.size();
    std::size_t room = log_page - (written_ + rows_.size()) % log_page;
    if (length > room) {  // far longer than any row before it
      rows_.append(room, '\n');
      room = log_page;
    }
    rows_ += time;
    if (room - length < time.size() + time_growth + longest_row_end_) rows_.append(room - length, '0');
    rows_ += row_end;
  }
  write_rows();
}

void spike_log::write_rows() {
  const std::string rows = std::exchange(rows_, {});
  for (std::size_t done = 0; done < rows.size();) {
    const ssize_t count = pwrite(file_.get(), rows.data() + done, rows.size() - done, written_ + done);
    if (count >= 0) {
      done += count;
    } else if (errno != EINTR) {
      const std::string cause = std::strerror(errno);
      written_ += std::string_view(rows).substr(0, done).rfind('\n') + 1;
      const bool is_whole = ftruncate(file_.get(), written_) == 0;
      throw limit_error(fmt::format("cannot write {}: {}; it has the spikes until now{}", name_, cause,
                                    is_whole ? "" : ", but its last row may be cut"));
    }
  }
  written_ += rows.size();
}

}  // namespace spikemine::datasets
