#include "core/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine {
namespace {

constexpr std::size_t buffer_bytes = 1 << 16;
constexpr std::string_view temporary_prefix = ".spikemine-";

struct unfinished_files {
  std::mutex lock;
  std::set<std::string> paths;
};

unfinished_files& unfinished() {
  static auto* const files = new unfinished_files;  // never destroyed: a signal may come while the process exits
  return *files;
}

/// The open descriptor that a path stands for. It may lead to a file, which must then be added to and not replaced.
std::optional<int> descriptor_named(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (!path.starts_with("/dev/fd/") && !path.starts_with("/proc/self/fd/")) return std::nullopt;
  int descriptor = -1;
  std::from_chars(path.data() + path.rfind('/') + 1, path.data() + path.size(), descriptor);
  return descriptor;
}

/// All that is written is plain text, which the programs for these endings would call a damaged file.
void check_ending(const std::string& path) {
  constexpr std::array endings{".xlsx", ".xlsm", ".xls",  ".ods",     ".docx",    ".pdf",  ".png", ".jpg", ".gz",
                               ".bz2",  ".xz",   ".zst",  ".zip",     ".h5",      ".hdf5", ".nwb", ".mat", ".npy",
                               ".npz",  ".nex",  ".nex5", ".parquet", ".feather", ".pkl",  ".rds"};
  const std::string ending = lower_case(std::filesystem::path(path).extension().string());
  if (std::ranges::find(endings, ending) == endings.end()) return;
  throw input_error(
      fmt::format("cannot write {}: results are plain text, such as CSV or JSON, and not {}; name the file .csv, or "
                  "after the format that it gets",
                  printable(path), ending));
}

}  // namespace

output_file::output_file(std::string path) : path_(std::move(path)) {
  struct stat existing{};
  const bool exists = path_ != "-" && stat(path_.c_str(), &existing) == 0;
  if (const auto open_already = descriptor_named(path_)) {
    descriptor_ = dup(*open_already);
  } else if (path_.empty() || (exists && !S_ISREG(existing.st_mode))) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    check_ending(path_);
    if (exists && access(path_.c_str(), W_OK) != 0) fail(errno);
    const std::filesystem::path destination = exists ? std::filesystem::canonical(path_).string() : path_;
    destination_ = destination;
    static std::atomic<unsigned> serial = 0;
    const std::scoped_lock guard(unfinished().lock);
    do {
      temporary_ = destination.parent_path() / fmt::format("{}{}-{}.part", temporary_prefix, getpid(), serial++);
      descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? existing.st_mode : 0666);
    } while (descriptor_ < 0 && errno == EEXIST);
    if (descriptor_ >= 0) unfinished().paths.insert(temporary_);
  }
  if (descriptor_ < 0) fail(errno);
}

output_file::~output_file() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_.empty()) return;
  const std::scoped_lock guard(unfinished().lock);
  unlink(temporary_.c_str());
  unfinished().paths.erase(temporary_);
}

void output_file::write(std::string_view text) {
  if (buffer_.size() + text.size() > buffer_bytes) flush();
  if (text.size() > buffer_bytes) {
    write_through(text);
  } else {
    buffer_ += text;
  }
}

void output_file::flush() {
  write_through(buffer_);
  buffer_.clear();
}

void output_file::commit() {
  flush();
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);  // network file systems report a full disk here
  if (temporary_.empty()) return;
  const std::scoped_lock guard(unfinished().lock);
  if (rename(temporary_.c_str(), destination_.c_str()) != 0) fail(errno);
  unfinished().paths.erase(std::exchange(temporary_, {}));
}

bool output_file::is_terminal() const { return isatty(descriptor_) != 0; }

void output_file::abandon_all() {
  unfinished().lock.lock();  // never released
  for (const std::string& path : unfinished().paths) unlink(path.c_str());
}

void output_file::remove_abandoned(const std::string& folder) {
  std::error_code best_effort;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder, best_effort)) {
    const std::string name = path.filename();
    if (!name.starts_with(temporary_prefix) || !name.ends_with(".part")) continue;
    pid_t writer = 0;
    std::from_chars(name.data() + temporary_prefix.size(), name.data() + name.size(), writer);
    if (writer > 0 && !std::filesystem::exists(fmt::format("/proc/{}/exe", writer), best_effort)) unlink(path.c_str());
  }
}

void output_file::write_through(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

void output_file::fail(int cause) const {
  const std::string message =
      fmt::format("cannot write {}: {}", path_ == "-" ? "to standard output" : printable(path_), std::strerror(cause));
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
    throw limit_error(message + "; free some space or write elsewhere");
  }
  throw input_error(message + (cause == ENOENT ? "; create its folder first" : ""));
}

void check_not_input(const std::string& output, std::span<const std::string> inputs) {
  std::error_code missing;
  const bool is_replaced =
      std::filesystem::is_regular_file(output, missing) || std::filesystem::is_directory(output, missing);
  if (output == "-" || !is_replaced) return;
  for (const std::string& input : inputs) {
    if (!std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, missing)) continue;
    throw input_error(
        fmt::format("{} is an input and will not be overwritten; choose another name", printable(output)));
  }
}

}  // namespace spikemine
