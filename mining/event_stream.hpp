#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <spikemine/episode.hpp>

#include "core/job.hpp"
#include "core/raw_vector.hpp"
#include "mining/windows.hpp"

namespace spikemine {

/// What an engine works on: the distinct spikes of some channels of one well, and the gap windows in use.
/// Its channels are numbered from 0 in the recording's order.
struct event_stream {
  static constexpr std::size_t bytes_per_spike = 16;

  std::vector<gap_window> gaps;
  /// Each channel's number in the recording.
  std::vector<channel_id> origins;
  raw_vector<tick> times;
  raw_vector<std::uint32_t> channels;
  /// The spikes again, grouped by channel; a place in this order is called a row.
  raw_vector<spike_index> spike_of_row;
  /// Channel c has the rows from `first_row[c]` to `first_row[c + 1]`.
  std::vector<std::int32_t> first_row;

  spike_index size() const { return static_cast<spike_index>(times.size()); }
  std::uint32_t channel_count() const { return origins.size(); }
  std::int32_t spikes_on(std::uint32_t channel) const { return first_row[channel + 1] - first_row[channel]; }
  tick longest_gap() const;

  /// The first spike that can belong to an occurrence of `episode_size` channels that ends at `spike` or later.
  spike_index earliest_start(spike_index spike, std::size_t episode_size) const;

  /// The first spike in `range` that follows a silence longer than any gap. No occurrence spans such a silence.
  std::optional<spike_index> first_after_silence(spike_range range) const;

  /// Up to `pieces` + 1 bounds, from 0 to the size, that cut the stream at silences. Counts of the pieces add up.
  std::vector<spike_index> cut_at_silences(std::size_t pieces) const;

  /// How many spikes lie in a spike's gap window, on average over a sample.
  double mean_window_spikes() const { return mean_window_spikes(gaps); }
  double mean_window_spikes(std::span<const gap_window> windows) const;
};

/// Counts each channel's distinct spikes, and cuts streams out of the recording.
class stream_cutter {
 public:
  stream_cutter(const recording& spikes, job& host);

  /// The count of the episode that is this channel alone.
  std::uint32_t count(channel_id channel) const { return before_.back()[channel]; }

  /// One stream for each group of channels, in one pass. A group is ascending, and no two share a channel.
  std::vector<event_stream> cut(std::span<const std::vector<channel_id>> groups,
                                std::span<const gap_window> gaps) const;

 private:
  /// Calls `visit(time, channel)` for the distinct spikes in one piece of the recording.
  void for_spikes_of(std::size_t piece, auto visit) const;

  const recording& spikes_;
  job& host_;
  /// Per piece of the recording, and for its end: each channel's distinct spikes before it.
  std::vector<std::vector<std::uint32_t>> before_;
};

/// Throws `limit_error` if `bytes` for `what` pass the host's budget.
void check_fits(std::uint64_t bytes, std::string_view what, const job& host);

}  // namespace spikemine
