#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

#include <spikemine/findings.hpp>

#include "core/random.hpp"

namespace spikemine::test {

using names = std::vector<std::string>;

/// Five minutes of channels A to H at 5 Hz, to which links are added by hand.
class small_network {
 public:
  explicit small_network(std::uint64_t seed = 1) : random_(seed) {
    for (auto& train : trains_) {
      for (int spike = 0; spike < 1500; ++spike) train.push_back(random_.between(0, 300 * second));
    }
  }

  /// Add a channel's inputs before its outputs.
  small_network& link(char source, char target, double delay_ms, double share, tick jitter = 400 * microsecond,
                      time_interval during = {-max_time, max_time}) {
    for (const tick time : trains_[source - 'A']) {
      if (time >= during.from && time < during.to && random_.chance(share))
        trains_[target - 'A'].push_back(time + tick(delay_ms * millisecond) + random_.between(-jitter, jitter));
    }
    return *this;
  }

  recording spikes(const auto& retime) const {
    std::vector<channel> channels;
    std::vector<tick> times;
    std::vector<channel_id> ids;
    for (channel_id id = 0; id < trains_.size(); ++id) {
      channels.push_back({std::string(1, char('A' + id))});
      for (const tick time : trains_[id]) times.push_back(retime(time));
      ids.resize(times.size(), id);
    }
    return {channels, times, ids};
  }

  recording spikes() const { return spikes(std::identity()); }

 private:
  random_source random_;
  std::array<std::vector<tick>, 8> trains_;
};

/// Those with that doubt, each as its two labels.
inline names links_of(const analysis_result& result, doubt_reason doubt = doubt_reason::none) {
  names found;
  for (const functional_link& link : result.wells[0].links) {
    if (link.doubt == doubt)
      found.push_back(result.spikes.channels()[link.source].label + result.spikes.channels()[link.target].label);
  }
  std::ranges::sort(found);
  return found;
}

inline names sequences_of(const analysis_result& result, doubt_reason doubt = doubt_reason::none) {
  names found;
  for (const significant_sequence& sequence : result.wells[0].sequences) {
    if (sequence.doubt != doubt) continue;
    std::string& text = found.emplace_back();
    for (const channel_id id : sequence.pattern.channels) text += result.spikes.channels()[id].label;
  }
  std::ranges::sort(found);
  return found;
}

/// Only the steps that search the delays.
inline analysis_options searching_by(std::optional<link_rule> method, analysis_options options = {}) {
  options.only = {"links", "sequences"};
  options.link_method = method;
  return options;
}

}  // namespace spikemine::test
