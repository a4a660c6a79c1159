#pragma once

#include <filesystem>

namespace spikemine::results {

/// Keeps every other run out of a folder, which it makes if need be. The system lifts the lock however the process
/// ends.
class folder_lock {
 public:
  /// Throws `input_error` if another run has the folder, or if it cannot be written to.
  explicit folder_lock(std::filesystem::path folder);
  folder_lock(const folder_lock&) = delete;
  folder_lock& operator=(const folder_lock&) = delete;
  /// Removes the folders that it made, if they are still empty.
  ~folder_lock();

  const std::filesystem::path& path() const { return folder_; }

 private:
  std::filesystem::path folder_;
  /// The innermost folder that was there before.
  std::filesystem::path found_;
  int descriptor_ = -1;
};

/// Throws `input_error` unless `folder` is one that can be written to, or could be made.
void check_folder(const std::filesystem::path& folder);

}  // namespace spikemine::results
