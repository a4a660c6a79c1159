#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <spikemine/recording.hpp>

#include "core/descriptor.hpp"

namespace spikemine::datasets {

/// A CSV file of spikes in their order of arrival, which is whole at every moment.
///
/// Linux may end a killed process's write between two pages, so no row lies across two: the last row of a page gets
/// zeros behind its time until it fills the page.
class spike_log {
 public:
  /// Throws `input_error` if there is a file with spikes or anything else in it, as an experiment cannot be had again.
  explicit spike_log(const std::string& path);

  /// Channels are numbered from 0, in the order of these calls.
  void add_channel(const channel& added);

  /// The rows are with the system when this returns.
  void write(std::span<const tick> times, std::span<const channel_id> ids);

 private:
  void write_rows();

  std::string name_;
  descriptor file_;
  /// What follows the time, for each channel.
  std::vector<std::string> row_ends_;
  std::size_t longest_row_end_ = 0;
  std::uint64_t written_ = 0;
  std::string rows_;
};

}  // namespace spikemine::datasets
