#include "core/recording_part.hpp"

#include <algorithm>
#include <utility>

namespace spikemine {
namespace {

std::span<const tick> within(std::span<const tick> times, time_interval bounds) {
  return {std::ranges::lower_bound(times, bounds.from), std::ranges::lower_bound(times, bounds.to)};
}

recording_notes notes_within(const recording_notes& all, std::span<const std::string> wells, time_interval times) {
  recording_notes kept;
  for (const well_attribute& each : all.plate_map) {
    if (each.well.empty() || std::ranges::count(wells, each.well) > 0) kept.plate_map.push_back(each);
  }
  for (const time_interval& each : all.invalid_times) {
    if (each.to > times.from && each.from < times.to) kept.invalid_times.push_back(each);
  }
  return kept;
}

}  // namespace

recording recording_part::of(const recording& whole) const {
  std::vector<channel> kept_channels;
  std::vector<channel_id> new_ids;
  for (channel_id id = 0; id < channels.size(); ++id) {
    new_ids.push_back(kept_channels.size());
    if (channels[id]) kept_channels.push_back(whole.channels()[id]);
  }

  const std::span<const tick> all_times = within(whole.times(), times);
  const std::span<const channel_id> all_ids = whole.channel_ids().subspan(all_times.data() - whole.times().data());
  std::vector<tick> kept_times;
  std::vector<channel_id> kept_ids;
  // Room that is never written costs no memory.
  kept_times.reserve(all_times.size());
  kept_ids.reserve(all_times.size());
  for (std::size_t i = 0; i < all_times.size(); ++i) {
    if (!channels[all_ids[i]]) continue;
    kept_times.push_back(all_times[i]);
    kept_ids.push_back(new_ids[all_ids[i]]);
  }

  const std::span<const tick> triggers = within(whole.triggers(), times);
  recording part(std::move(kept_channels), std::move(kept_times), std::move(kept_ids), wells,
                 {triggers.begin(), triggers.end()}, notes_within(whole.notes(), wells, times));
  part.chosen_times_ = {std::max(times.from, whole.chosen_times_.from), std::min(times.to, whole.chosen_times_.to)};
  const recording& all = whole.all_channels_ ? *whole.all_channels_ : whole;
  if (all.channels().size() > part.channels().size()) {
    const recording_part every{std::vector<bool>(all.channels().size(), true), all.wells_, times};
    part.all_channels_ = std::make_shared<const recording>(every.of(all));
  }
  const bool drops_earlier = triggers.data() != whole.triggers().data();
  part.earlier_trigger_ = drops_earlier ? *(triggers.data() - 1) : whole.earlier_trigger_;
  return part;
}

}  // namespace spikemine
