#include <spikemine/recording.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include <spikemine/error.hpp>

#include "core/intervals.hpp"
#include "core/spike_sort.hpp"
#include "core/text.hpp"

namespace spikemine {
namespace {

bool comes_before(const channel& a, const channel& b) {
  return a.label != b.label ? natural_less(a.label, b.label) : natural_less(a.well, b.well);
}

/// Given that the spikes before `last` are in order, says whether that one is too. Files in time order seldom list
/// simultaneous spikes by channel, so it may first move back past a few of those.
bool settle_in_order(std::span<const tick> times, std::span<channel_id> ids, std::size_t last) {
  constexpr std::size_t furthest_move = 64;
  for (std::size_t i = last; i > 0 && times[i - 1] >= times[i]; --i) {
    if (times[i - 1] > times[i] || last - i == furthest_move) return false;
    if (ids[i - 1] <= ids[i]) break;
    std::swap(ids[i - 1], ids[i]);
  }
  return true;
}

}  // namespace

recording::recording(std::vector<channel> channels, std::vector<tick> times, std::vector<channel_id> channel_ids,
                     std::vector<std::string> wells, std::vector<tick> triggers, recording_notes notes)
    : times_(std::move(times)),
      channel_ids_(std::move(channel_ids)),
      wells_(std::move(wells)),
      triggers_(std::move(triggers)),
      notes_(std::move(notes)) {
  if (times_.size() != channel_ids_.size()) {
    throw input_error(fmt::format("{} times came with {} channel numbers", times_.size(), channel_ids_.size()));
  }
  if (channels.size() > max_channels) throw limit_error(fmt::format("more than {} channels", max_channels));
  if (size() > max_spikes) throw limit_error(fmt::format("more than {} spikes", max_spikes));

  std::vector<channel_id> order(channels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](channel_id a, channel_id b) {
    return comes_before(channels[a], channels[b]) || (a < b && !comes_before(channels[b], channels[a]));
  });
  std::vector<channel_id> renumbered(channels.size());
  for (const channel_id old : order) {
    if (channels_.empty() || comes_before(channels_.back(), channels[old])) channels_.push_back(channels[old]);
    renumbered[old] = channels_.size() - 1;
  }

  for (const channel& each : channels_) wells_.push_back(each.well);
  std::erase(wells_, "");
  std::ranges::sort(wells_, natural_less);
  wells_.erase(std::unique(wells_.begin(), wells_.end()), wells_.end());
  std::ranges::sort(triggers_);
  std::ranges::stable_sort(notes_.plate_map, [](const well_attribute& a, const well_attribute& b) {
    return a.well != b.well ? natural_less(a.well, b.well) : a.name < b.name;
  });
  notes_.invalid_times = merged(std::move(notes_.invalid_times));

  bool ordered = true;
  for (std::size_t i = 0; i < size(); ++i) {
    if (channel_ids_[i] >= channels.size()) {
      throw input_error(fmt::format("spike {} is on channel number {} of {}", i, channel_ids_[i], channels.size()));
    }
    if (times_[i] < -max_time || times_[i] > max_time) {
      throw input_error(fmt::format("spike {} is more than 73 years from time zero", i));
    }
    channel_ids_[i] = renumbered[channel_ids_[i]];
    ordered = ordered && settle_in_order(times_, channel_ids_, i);
  }
  if (!ordered) sort_spikes(times_, channel_ids_);
}

time_interval recording::extent() const {
  if (all_channels_) return all_channels_->extent();
  return times_.empty() ? time_interval() : time_interval{times_.front(), times_.back()};
}

bool recording::operator==(const recording& other) const {
  return channels_ == other.channels_ && times_ == other.times_ && channel_ids_ == other.channel_ids_ &&
         wells_ == other.wells_ && triggers_ == other.triggers_ && notes_ == other.notes_;
}

std::vector<std::size_t> recording::spike_counts() const {
  std::vector<std::size_t> counts(channels_.size());
  for (const channel_id id : channel_ids_) ++counts[id];
  return counts;
}

}  // namespace spikemine
