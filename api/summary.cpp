#include <spikemine/summary.hpp>

#include <algorithm>

#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine {

std::optional<double> recording_summary::rate_hz(std::uint64_t count) const {
  if (duration == 0) return std::nullopt;
  return static_cast<double>(count) / in_seconds(duration);
}

recording_summary summarise(const recording& spikes) {
  recording_summary summary{.spikes = spikes.size(), .duration = spikes.extent().to - spikes.extent().from};
  const auto times = spikes.times();
  const auto ids = spikes.channel_ids();
  if (!times.empty()) {
    summary.first_spike = times.front();
    summary.last_spike = times.back();
  }
  for (std::size_t i = 1; i < times.size(); ++i)
    summary.duplicates += times[i] == times[i - 1] && ids[i] == ids[i - 1] ? 1 : 0;

  for (const std::string& name : spikes.wells()) summary.wells.push_back({name});
  const std::vector<std::size_t> counts = spikes.spike_counts();
  for (channel_id id = 0; id < counts.size(); ++id) {
    if (counts[id] == 0) continue;
    ++summary.channels;
    const std::string& name = spikes.channels()[id].well;
    if (name.empty()) continue;
    well_summary& well = *std::ranges::lower_bound(summary.wells, name, natural_less, &well_summary::name);
    ++well.channels;
    well.spikes += counts[id];
  }
  return summary;
}

}  // namespace spikemine
