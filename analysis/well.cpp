#include "analysis/well.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace spikemine::analysis {

spike_trains::spike_trains(event_stream stream, thread_pool* threads)
    : stream_(std::move(stream)), times_by_channel_(stream_.size()) {
  const auto gather = [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t row = begin; row < end; ++row) times_by_channel_[row] = stream_.times[stream_.spike_of_row[row]];
  };
  if (threads != nullptr) {
    threads->for_ranges(stream_.size(), 1 << 18, gather);
  } else {
    gather(0, stream_.size(), 0);
  }
  for (std::uint32_t channel = 0; channel < stream_.channel_count(); ++channel)
    trains_.push_back(train(times_by_channel_).subspan(stream_.first_row[channel], stream_.spikes_on(channel)));
}

train spike_trains::of(channel_id origin) const {
  const auto found = std::ranges::lower_bound(stream_.origins, origin);
  return found != stream_.origins.end() && *found == origin ? trains_[found - stream_.origins.begin()] : train();
}

std::vector<std::vector<channel_id>> channels_by_well(const recording& spikes) {
  const auto wells = spikes.wells();
  std::vector<std::vector<channel_id>> groups(wells.size() + 1);
  for (channel_id id = 0; id < spikes.channels().size(); ++id) {
    const std::string& name = spikes.channels()[id].well;
    groups[name.empty() ? wells.size() : std::ranges::lower_bound(wells, name, natural_less) - wells.begin()].push_back(
        id);
  }
  if (wells.empty()) return groups;
  const std::vector<std::size_t> counts = groups.back().empty() ? std::vector<std::size_t>() : spikes.spike_counts();
  if (std::ranges::none_of(groups.back(), [&](channel_id id) { return counts[id] > 0; })) groups.pop_back();
  return groups;
}

std::vector<std::shared_ptr<const spike_trains>> cut_trains(const recording& spikes,
                                                            std::vector<std::vector<channel_id>> groups, job& host) {
  const stream_cutter cutter(spikes, host);
  for (std::vector<channel_id>& group : groups)
    std::erase_if(group, [&](channel_id id) { return cutter.count(id) == 0; });
  std::vector<event_stream> streams = cutter.cut(groups, {});
  if (streams.size() == 1) return {std::make_shared<const spike_trains>(std::move(streams[0]), &host.threads())};
  std::vector<std::shared_ptr<const spike_trains>> trains(streams.size());
  host.threads().for_each(streams.size(), [&](std::size_t i, unsigned) {
    trains[i] = std::make_shared<const spike_trains>(std::move(streams[i]));
  });
  return trains;
}

}  // namespace spikemine::analysis
