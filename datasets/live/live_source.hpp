#pragma once

// Spikes that are read while they are being made.

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/recording_file.hpp>

#include "datasets/channel_table.hpp"
#include "datasets/live/complaints.hpp"

namespace spikemine::datasets {

/// The longest line or message, in bytes.
inline constexpr std::size_t longest_live_input = 64 << 10;

/// No call of `live_source::next` waits longer, so that its caller notices a stop.
inline constexpr std::chrono::milliseconds longest_wait{50};

/// What arrived together, in the order of arrival.
struct live_batch {
  /// A source numbers its channels from 0, in the order in which they appear here.
  std::vector<channel> new_channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  /// The source's clock after these spikes, if it has one apart from them.
  std::optional<tick> clock;
  /// False for input that was already there, and so can wait.
  bool is_live = true;
  /// Whether the sender was away before these spikes.
  bool after_break = false;
};

class live_source {
 public:
  virtual ~live_source() = default;

  /// Fills an empty batch, perhaps with nothing. False if this batch is the last.
  virtual bool next(live_batch& batch) = 0;

  /// Reports the faults that are counted but not yet told.
  virtual void flush_warnings() {}
};

/// The channels of a stream, which has limits so that garbage cannot fill the memory.
class live_channels {
 public:
  static constexpr std::size_t most = 1 << 18;
  static constexpr std::size_t longest_name = 256;

  /// Adds the channel to `new_channels` if it is new. Throws `input_error` if it cannot be one.
  channel_id id_of(std::string_view label, std::string_view well, std::vector<channel>& new_channels);

 private:
  channel_table table_;
};

/// Throws `input_error` if `options` has something that only a finished recording has a use for. `taken` are the flags
/// that this `kind` of source honours.
void refuse_unused_options(const read_options& options, std::string_view kind, std::span<const std::string_view> taken);

enum class at_end_of_file { wait, stop };

/// A table with one spike a row, from standard input ("-"), a named pipe or a file. A pipe ends when it is closed.
std::unique_ptr<live_source> follow_table(const std::string& path, const read_options& options, warning_sink warn,
                                          at_end_of_file ending = at_end_of_file::wait);

/// Open Ephys's Event Broadcaster at tcp://HOST:PORT. It never ends.
std::unique_ptr<live_source> subscribe_to_open_ephys(const std::string& address, const read_options& options,
                                                     const warning_sink& warn);

}  // namespace spikemine::datasets
