#include "analysis/lags/followers.hpp"

#include <cmath>

namespace spikemine::analysis {
namespace {

constexpr int bins_beside = 10;

}  // namespace

followers::followers(train anchors, train targets, gap_window window, tick bin_width)
    : ratio_(static_cast<double>(window.high - window.low) / (2 * bins_beside * bin_width)) {
  const tick reach = (bins_beside + 1) * bin_width;
  for (const tick anchor : anchors) {
    targets = later_than(targets, anchor + window.low - reach);
    of_anchor own{anchor};
    for (const tick target : targets) {
      const tick delay = target - anchor;
      if (delay > window.high + reach) break;
      own.inside += delay > window.low && delay <= window.high ? 1 : 0;
      own.beside += delay <= window.low - bin_width || delay > window.high + bin_width ? 1 : 0;
    }
    if (own.inside + own.beside > 0) counts_.push_back(own);
    inside_ += own.inside;
    beside_ += own.beside;
  }
}

bool followers::run_through(train relay, gap_window gap, double excess) const {
  // Empty flanks say nothing of chance, so it is taken to be at least this.
  constexpr double least_chance = 0.05;
  constexpr double clearly = 4;
  double relayed_inside = 0;
  double relayed_beside = 0;
  for (const of_anchor& each : counts_) {
    relay = later_than(relay, each.time + gap.low);
    if (relay.empty() || relay.front() > each.time + gap.high) continue;
    relayed_inside += each.inside;
    relayed_beside += each.beside;
  }
  const double chance = std::max(relayed_beside / (beside_ + 5.0), least_chance);
  const double extra = relayed_inside - chance * inside_;
  const double variance = inside_ * chance * (1 - chance) * (1 + std::min(inside_ / (beside_ + 1.0), 1.0));
  return extra > 0.5 * (1 - chance) * excess && extra > clearly * std::sqrt(variance);
}

}  // namespace spikemine::analysis
