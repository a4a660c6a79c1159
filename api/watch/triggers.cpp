#include "api/watch/triggers.hpp"

#include <algorithm>

namespace spikemine {

triggers::triggers(std::span<const std::string> episodes, std::function<void(const watched_occurrence&)> report)
    : report_(std::move(report)) {
  for (const std::string& text : episodes) {
    episode_outline outline = parse_outline(text);
    std::vector<channel> channels;
    for (const std::string& label : outline.labels) channels.push_back({label});
    const recording own(std::move(channels), {}, {});
    std::string name = to_string(parse_episode(text, own)[0], own);
    if (std::ranges::count(names(), name) == 0) episodes_.emplace_back(std::move(name), std::move(outline));
  }
}

void triggers::add_channel(const channel& added) {
  std::vector<place>& places = places_of_channel_.emplace_back();
  for (const auto& [name, outline] : episodes_) {
    for (std::size_t position = 0; position < outline.labels.size(); ++position) {
      if (outline.labels[position] != added.label) continue;
      const auto entry =
          tracked_.try_emplace({name, added.well}, tracked{{name, added.well}, occurrence_tracker(outline.gaps)});
      places.push_back({&entry.first->second, position});
    }
  }
}

void triggers::add_spike(tick time, channel_id id) {
  for (const auto [in, position] : places_of_channel_[id]) {
    const std::optional<tick> start = in->tracker.add(position, time);
    if (!start) continue;
    in->occurrence.start = *start;
    in->occurrence.end = time;
    report_(in->occurrence);
  }
}

void triggers::reset() {
  for (auto& [key, each] : tracked_) each.tracker.reset();
}

std::vector<std::string> triggers::names() const {
  std::vector<std::string> all;
  for (const auto& [name, outline] : episodes_) all.push_back(name);
  return all;
}

std::vector<std::string> triggers::labels() const {
  std::vector<std::string> all;
  for (const auto& [name, outline] : episodes_) all.insert(all.end(), outline.labels.begin(), outline.labels.end());
  return all;
}

tick triggers::longest_gap() const {
  tick longest = 0;
  for (const auto& [name, outline] : episodes_) {
    for (const gap_window gap : outline.gaps) longest = std::max(longest, gap.high);
  }
  return longest;
}

}  // namespace spikemine
