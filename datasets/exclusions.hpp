#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <spikemine/time.hpp>

namespace spikemine::datasets {

/// An interval to leave out of an analysis.
struct exclusion {
  time_interval times;
  /// As written. Empty: the interval applies to all.
  std::string recording;
  std::string well;
  std::uint64_t line = 0;
};

struct exclusion_file {
  /// For messages.
  std::string name;
  std::vector<exclusion> rows;
  /// Which columns and units were taken, as: start in column 2 "time" (s), duration in column 3 "length_ms" (ms).
  std::string columns;
  /// For the caller to pass on. Each starts with `name`.
  std::vector<std::string> warnings;
};

/// A start, and an end or a duration, on each row: in seconds, unless a heading, a title or the cell gives a unit.
/// Without a header, the rows must have just the start and the end. `encoding` is as in `read_options`.
exclusion_file read_exclusions(const std::string& path, const std::string& encoding = {});

}  // namespace spikemine::datasets
