#include "analysis/lags/lag_test.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/lags/count_statistics.hpp"

namespace spikemine::analysis {
namespace {

/// How many windows would fit into the two flanks.
double flank_ratio(lag_window window, extreme kind) { return 2.0 * flank_of(window.width, kind) / window.width; }

/// Adds up the counts of clumps, and notes how unevenly they are spread.
class clump_tally {
 public:
  void add(const window_counts& clump) {
    total_ = {total_.inside + clump.inside, total_.left + clump.left, total_.right + clump.right,
              total_.inner + clump.inner};
    window_to_flanks_.add(clump.inside, clump.left + clump.right);
    left_to_right_.add(clump.left, clump.right);
    with_inside_ += clump.inside > 0 ? 1 : 0;
    with_flanks_ += clump.left + clump.right > 0 ? 1 : 0;
  }

  const window_counts& total() const { return total_; }

  /// Weakens the bound for independent pairs. However large, one clump is a single draw among `ratio` + 1 places. An
  /// empty trough shows no scatter of its own, so that of its flanks stands in.
  double corrected(double log_p, double ratio, extreme kind) const {
    const bool peak = kind != extreme::trough;
    const double scatter = std::max(window_to_flanks_.factor(2 / ratio), peak ? 1 : left_to_right_.factor());
    return std::max(log_p / scatter, -(peak ? with_inside_ : with_flanks_) * std::log(ratio + 1));
  }

 private:
  window_counts total_;
  dispersion window_to_flanks_;
  dispersion left_to_right_;
  double with_inside_ = 0;
  double with_flanks_ = 0;
};

}  // namespace

evidence uncorrected_test(const lag_peak& peak) {
  return {peak.observed, peak.expected,
          log_tail(peak.observed, peak.expected, flank_ratio(peak.window, peak.kind), peak.kind)};
}

bool may_reach(const lag_peak& peak, const threshold& needed) { return needed.passes(uncorrected_test(peak)); }

lag_peak best_peak(train anchors, train targets, const lag_bins& bins) {
  std::vector<std::uint64_t> before(bins.places() + 1);
  for (const tick anchor : anchors) {
    targets = later_than(targets, anchor + bins.reach().low);
    for (auto target = targets.begin(); target != targets.end() && *target - anchor <= bins.reach().high; ++target)
      ++before[bins.place_of(*target - anchor) + 1];
  }
  std::partial_sum(before.begin(), before.end(), before.begin());
  return best_window({bins}, extreme::peak, [&](int place) { return before[place]; });
}

evidence test_window(train anchors, train targets, const lag_bins& bins, lag_window window, extreme kind) {
  const gap_window inside = bins.delays_in(window);
  const tick flank = flank_of(window.width, kind) * bins.width();
  const tick inner = bins.inner_flank(window, kind) * bins.width();
  const tick middle = (inside.low + inside.high) / 2;
  const gap_window with_shoulders{inside.low - bins.inner_shoulder(window) * bins.width(),
                                  inside.high + shoulder * bins.width()};
  std::uint64_t left_shoulder = 0;
  std::uint64_t right_shoulder = 0;
  clump_tally tally;
  window_counts clump;
  double off_middle = 0;
  tick clump_end = -max_time;
  for (const tick anchor : anchors) {
    if (anchor >= clump_end) {
      tally.add(std::exchange(clump, {}));
      clump_end = anchor + clump_length;
    }
    targets = later_than(targets, anchor + inside.low - flank);
    for (const tick target : targets) {
      const tick delay = target - anchor;
      if (delay > inside.high + flank) break;
      ++(delay <= inside.low ? clump.left : delay <= inside.high ? clump.inside : clump.right);
      if (delay > inside.low - inner && delay <= inside.low) ++clump.inner;
      left_shoulder += delay > with_shoulders.low && delay <= inside.low ? 1 : 0;
      right_shoulder += delay > inside.high && delay <= with_shoulders.high ? 1 : 0;
      if (delay > inside.low && delay <= inside.high) off_middle += static_cast<double>(delay - middle);
    }
  }
  tally.add(clump);

  evidence found{.observed = tally.total().inside, .expected = expected_in(bins, window, tally.total(), kind)};
  const double ratio = flank_ratio(window, kind);
  found.log_p = tally.corrected(log_tail(found.observed, found.expected, ratio, kind), ratio, kind);
  if (kind == extreme::sharp_peak) {
    if (!is_above_both_sides(bins, window, tally.total())) found.log_p = 0;
    found.on_shoulders = shoulder_level(bins, window, left_shoulder, right_shoulder);
  }
  // What is expected lies evenly about the middle. Half a count was added to it, which a sharp peak must not feel.
  const double excess = static_cast<double>(found.observed) - std::floor(found.expected);
  const double reach = (window.width - 0.2) * bins.width() / 2;
  found.delay = middle + (excess != 0 ? std::llround(std::clamp(off_middle / excess, -reach, reach)) : 0);
  return found;
}

bool could_be_rhythm(train anchors, train targets, const lag_bins& bins, lag_window window, extreme kind,
                     const evidence& found) {
  // The share of the excess that makes a mirror image suspect. A rhythm's troughs lie in the flanks of a sharp peak.
  const double alike = kind == extreme::sharp_peak ? 0 : 0.25;
  constexpr double clear = -8;
  // This near to a delay of zero, `is_above_both_sides` has made the comparison. A longer inner flank can hold a
  // trough.
  if (kind == extreme::sharp_peak && bins.inner_flank(window, kind) <= shoulder) return false;
  const auto count_around = [&](tick delay) {
    const double first = static_cast<double>(delay - bins.edge(0)) / bins.width() - window.width / 2.0;
    const lag_window moved{static_cast<std::int16_t>(std::lround(first)), window.width};
    return static_cast<double>(test_window(anchors, targets, bins, moved, kind).observed);
  };
  const auto beyond = [&](double other) { return log_tail(found.observed, other + 0.5, 1, kind) <= clear; };
  const gap_window delays = bins.delays_in(window);
  const double opposite = count_around(-(delays.low + delays.high) / 2);
  return (opposite - found.expected) / (found.observed - found.expected) >= alike && !beyond(opposite) &&
         (kind == extreme::trough || !beyond(count_around(0)));
}

}  // namespace spikemine::analysis
