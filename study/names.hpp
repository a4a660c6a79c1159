#pragma once

// How the tables that users write name recordings and wells.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "study/inputs.hpp"

namespace spikemine::study {

class recording_names {
 public:
  explicit recording_names(std::span<const batch_input> inputs);

  /// The `batch_input::name` of those that `alias` stands for most exactly: as a path or a file's name, with or without
  /// its ending.
  std::vector<std::string> matching(const std::string& alias) const;

 private:
  /// The most exact way first.
  std::vector<std::map<std::string, std::vector<std::string>>> ways_;
};

/// "a01" and "A1" are the same well.
std::string well_key(const std::string& name);

}  // namespace spikemine::study
