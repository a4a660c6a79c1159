#pragma once

#include <filesystem>

namespace spikemine {

/// Absolute, and ending in the file's or folder's own name.
inline std::filesystem::path full_path(const std::filesystem::path& path) {
  const std::filesystem::path full = std::filesystem::absolute(path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

}  // namespace spikemine
