#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/stopwatch.hpp"

namespace spikemine::datasets {

using warning_sink = std::function<void(std::string_view)>;

/// Counts faults of one kind in a stream. It reports the first few one by one and then once a second, so that a flood
/// of them neither hides the results nor slows the stream.
class complaints {
 public:
  /// `noun` is what is counted, such as "bad row".
  complaints(std::string noun, warning_sink warn) : noun_(std::move(noun)), warn_(std::move(warn)) {}

  void add(std::string message, std::uint64_t count = 1);

  /// Reports what was held back, if that is due. Call it several times a second.
  void poll();
  void flush();

  std::uint64_t total() const { return total_; }

 private:
  std::string noun_;
  warning_sink warn_;
  std::string unreported_;
  std::uint64_t total_ = 0;
  std::uint64_t reports_ = 0;
  stopwatch since_report_;
};

}  // namespace spikemine::datasets
