#include "mining/occurrence_tracker.hpp"

namespace spikemine {

std::optional<tick> occurrence_tracker::add(std::size_t position, tick time) {
  tick start = time;
  if (position > 0) {
    forget_replaced(position - 1, time);
    if (prefixes_[position - 1].empty()) return std::nullopt;
    const prefix_occurrence before = prefixes_[position - 1].front();
    const tick delay = time - before.end;
    if (delay <= gaps_[position - 1].low || delay > gaps_[position - 1].high) return std::nullopt;
    start = before.start;
  }
  if (position < gaps_.size()) {
    std::deque<prefix_occurrence>& own = prefixes_[position];
    if (own.empty() || own.back().end < time) own.push_back({start, time});
    forget_replaced(position, time);
    return std::nullopt;
  }
  if (start <= last_end_) return std::nullopt;
  last_end_ = time;
  return start;
}

void occurrence_tracker::forget_replaced(std::size_t position, tick now) {
  std::deque<prefix_occurrence>& own = prefixes_[position];
  while (own.size() > 1 && now - own[1].end > gaps_[position].low) own.pop_front();
}

}  // namespace spikemine
