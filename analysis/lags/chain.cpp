#include "analysis/lags/chain.hpp"

#include <bit>

namespace spikemine::analysis {
namespace {

/// The `targets` that come at a delay in `gap` after one of the `anchors`.
std::vector<tick> reached_from(train anchors, train targets, gap_window gap) {
  std::vector<tick> reached;
  for (const tick anchor : anchors) {
    targets = later_than(targets, anchor + gap.low);
    for (; !targets.empty() && targets.front() <= anchor + gap.high; targets = targets.subspan(1))
      reached.push_back(targets.front());
  }
  return reached;
}

/// The delays from member `from` to member `to`, which may be the earlier one.
gap_window delays_between(const correlograms& lags, const chain& whole, std::size_t from, std::size_t to) {
  gap_window sum;
  for (std::size_t gap = std::min(from, to); gap < std::max(from, to); ++gap) {
    const gap_window one = lags.bins().delays_in(whole.windows[gap]);
    sum = {sum.low + one.low, sum.high + one.high};
  }
  return from < to ? sum : gap_window{-sum.high - 1, -sum.low - 1};
}

/// Those of `candidates`, spikes of `pivot`, that the members of `part` lead to, from the `far` one on.
std::vector<tick> led_to(const correlograms& lags, const chain& whole, members part, std::size_t far, std::size_t pivot,
                         train candidates) {
  if (far == pivot) return {candidates.begin(), candidates.end()};
  std::vector<tick> reached;
  train anchors = lags.trains()[whole.channels[far]];
  for (std::size_t from = far, to = far; to != pivot;) {
    to = far < pivot ? to + 1 : to - 1;
    if ((part >> to & 1) == 0) continue;
    const train targets = to == pivot ? candidates : lags.trains()[whole.channels[to]];
    anchors = reached = reached_from(anchors, targets, delays_between(lags, whole, from, to));
    from = to;
  }
  return reached;
}

}  // namespace

std::vector<tick> spikes_in(const correlograms& lags, const chain& whole, members part, std::size_t pivot) {
  const train all = lags.trains()[whole.channels[pivot]];
  return led_to(lags, whole, part, std::bit_width(part) - 1, pivot,
                led_to(lags, whole, part, std::countr_zero(part), pivot, all));
}

void refit_window(const correlograms& lags, chain& whole, std::size_t gap) {
  const members front = first_members(gap + 1);
  const members back = first_members(whole.channels.size()) & ~front;
  const lag_peak best =
      best_peak(spikes_in(lags, whole, front, gap), spikes_in(lags, whole, back, gap + 1), lags.bins());
  lag_window& window = whole.windows[gap];
  if (best.score > 0 && best.window.first < window.first + window.width &&
      window.first < best.window.first + best.window.width)
    window = best.window;
}

evidence test_split(const correlograms& lags, const chain& whole, members part) {
  const std::size_t gap = std::countr_one(part) - 1;
  const members rest = first_members(whole.channels.size()) & ~part;
  return lags.test(spikes_in(lags, whole, part, gap), spikes_in(lags, whole, rest, gap + 1), whole.windows[gap],
                   extreme::peak);
}

}  // namespace spikemine::analysis
