#include "core/intervals.hpp"

#include <algorithm>

namespace spikemine {

std::vector<time_interval> merged(std::vector<time_interval> intervals) {
  std::ranges::sort(intervals);
  std::vector<time_interval> apart;
  for (const time_interval& each : intervals) {
    if (!apart.empty() && each.from <= apart.back().to) {
      apart.back().to = std::max(apart.back().to, each.to);
    } else if (each.from < each.to) {
      apart.push_back(each);
    }
  }
  return apart;
}

std::vector<time_interval> without(time_interval whole, std::span<const time_interval> gaps) {
  std::vector<time_interval> left;
  for (const time_interval& gap : gaps) {
    if (gap.from >= whole.to) break;
    if (gap.from > whole.from) left.push_back({whole.from, gap.from});
    whole.from = std::max(whole.from, gap.to);
  }
  if (whole.from < whole.to) left.push_back(whole);
  return left;
}

tick total_length(std::span<const time_interval> intervals) {
  tick total = 0;
  for (const time_interval& each : intervals) total += each.to - each.from;
  return total;
}

}  // namespace spikemine
