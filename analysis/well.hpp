#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <spikemine/recording.hpp>

#include "analysis/observed_time.hpp"
#include "analysis/train.hpp"
#include "core/job.hpp"
#include "mining/event_stream.hpp"

namespace spikemine::analysis {

/// The distinct spikes of one well, in order of time and again by channel. The channels that have a spike are numbered
/// from 0, and `event_stream::origins` has their numbers in the recording.
class spike_trains {
 public:
  explicit spike_trains(event_stream stream, thread_pool* threads = nullptr);
  spike_trains(const spike_trains&) = delete;
  spike_trains& operator=(const spike_trains&) = delete;

  const event_stream& stream() const { return stream_; }
  std::span<const train> trains() const { return trains_; }

  /// Where the spikes of a part of `stream().times` are.
  std::span<const std::uint32_t> channels_of(train pooled) const {
    return std::span(stream_.channels).subspan(pooled.data() - stream_.times.data(), pooled.size());
  }

  /// Empty for a channel of the recording that has no spike here.
  train of(channel_id origin) const;

 private:
  event_stream stream_;
  raw_vector<tick> times_by_channel_;
  std::vector<train> trains_;
};

/// One culture, as every step of the analysis gets it.
struct well {
  /// Empty when the recording is one culture.
  std::string name;
  /// Labels and positions by their number in the recording, of silent channels too.
  std::map<channel_id, channel> channels;
  /// How many electrodes it has, if the labels are those of an Axion plate, whose files omit the silent ones.
  std::optional<std::size_t> axion_electrodes;
  std::shared_ptr<const observed_time> observed;
  /// The step of the clock that the spikes were timed by; 1 if none shows.
  tick grid = 1;
  /// Those in the observed time.
  std::shared_ptr<const spike_trains> all_spikes;
  /// What `analysis_options::match_spikes` leaves of them.
  std::shared_ptr<const spike_trains> spikes;

  /// Silent ones too.
  std::size_t electrode_count() const { return std::max(axion_electrodes.value_or(0), channels.size()); }

  /// Whether it is a dense array, on which some rules and outputs for small ones would not serve.
  bool is_large() const { return all_spikes->trains().size() > 256; }
};

/// The channels of each well, in the order of `recording::wells`. Those of no well are one more group, if one of them
/// has a spike or there are no wells.
std::vector<std::vector<channel_id>> channels_by_well(const recording& spikes);

/// The trains of each of `groups`.
std::vector<std::shared_ptr<const spike_trains>> cut_trains(const recording& spikes,
                                                            std::vector<std::vector<channel_id>> groups, job& host);

}  // namespace spikemine::analysis
