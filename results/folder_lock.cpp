#include "results/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include <spikemine/error.hpp>

#include "core/output_file.hpp"
#include "core/paths.hpp"
#include "core/text.hpp"

namespace spikemine::results {
namespace {

namespace fs = std::filesystem;

fs::path innermost_existing(const fs::path& folder) {
  fs::path existing = full_path(folder);
  std::error_code unreadable;
  while (!fs::exists(existing, unreadable) && existing.has_relative_path()) existing = existing.parent_path();
  return existing;
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure) return;
  const std::string message =
      fmt::format("cannot make the folder {}: {}", printable(folder.string()), failure.message());
  if (failure == std::errc::no_space_on_device) throw limit_error(message + "; free some space or write elsewhere");
  throw input_error(message);
}

}  // namespace

void check_folder(const fs::path& folder) {
  if (folder.empty() || folder == "-") throw input_error("-o must name a folder for the results");
  if (access((innermost_existing(folder) / ".").c_str(), W_OK) == 0) return;
  throw input_error(
      fmt::format("cannot write into {}: {}; give -o a folder", printable(folder.string()), std::strerror(errno)));
}

folder_lock::folder_lock(fs::path folder) : folder_(std::move(folder)) {
  check_folder(folder_);
  found_ = innermost_existing(folder_);
  make_folder(folder_);
  descriptor_ = open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Any other failure is that of a file system without locks, on which the work must still be possible.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw input_error(fmt::format("another run is writing into {}; wait for it to end, or choose another folder",
                                  printable(folder_.string())));
  }
  output_file::remove_abandoned(folder_);
}

folder_lock::~folder_lock() {
  std::error_code no_working_folder;
  fs::path made = fs::absolute(folder_, no_working_folder).lexically_normal();
  if (!made.has_filename()) made = made.parent_path();
  while (made != found_ && rmdir(made.c_str()) == 0) made = made.parent_path();
  // A child process may still have the descriptor, so closing it would not be enough.
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

}  // namespace spikemine::results
