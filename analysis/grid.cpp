#include "analysis/grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <set>
#include <vector>

namespace spikemine::analysis {
namespace {

constexpr std::size_t most_gaps = 1 << 20;
/// A candidate is judged on this many.
constexpr std::size_t sampled_gaps = 2048;
constexpr std::size_t fewest_for_grid = 50;
/// A gap this close to a whole number of steps is on the grid. By chance, 40% are.
constexpr double tolerance_in_steps = 0.2;
/// A stray spike spoils two gaps, so this allows for about 6% of strays.
constexpr double least_share_on_grid = 0.88;
/// Beyond this, the error of an estimated step would add up to more than the tolerance.
constexpr int most_steps = 64;
/// A finer grid puts so many points into a bin that it does not matter.
constexpr tick finest_of_interest = 50 * microsecond;

std::vector<tick> gaps_in(std::span<const tick> times) {
  std::vector<tick> gaps(std::min(times.size(), most_gaps));
  std::size_t size = 0;
  for (std::size_t i = 1; i < times.size() && size < most_gaps; ++i) {
    gaps[size] = times[i] - times[i - 1];
    size += gaps[size] != 0 ? 1 : 0;
  }
  gaps.resize(size);
  return gaps;
}

/// The first `most` that are no longer than `longest`. Which ones are is all but random, so there is no branch on it.
std::vector<tick> sample_of(std::span<const tick> gaps, double longest = HUGE_VAL, std::size_t most = sampled_gaps) {
  std::vector<tick> sample(std::min(gaps.size(), most));
  std::size_t size = 0;
  for (std::size_t i = 0; i < gaps.size() && size < most; ++i) {
    sample[size] = gaps[i];
    size += static_cast<double>(gaps[i]) <= longest ? 1 : 0;
  }
  sample.resize(size);
  return sample;
}

tick common_divisor(std::span<const tick> gaps) {
  tick common = 0;
  for (const tick gap : gaps) common = common > 0 && gap % common == 0 ? common : std::gcd(common, gap);
  return common;
}

/// One delay that keeps coming back between silences is no grid, so the commonest gap has no say.
void drop_commonest(std::vector<tick>& gaps) {
  std::ranges::sort(gaps);
  auto commonest = std::ranges::subrange(gaps.begin(), gaps.begin());
  for (auto first = gaps.begin(), end = first; first != gaps.end(); first = end) {
    end = std::find_if(first, gaps.end(), [&](tick gap) { return gap != *first; });
    if (end - first > std::ssize(commonest)) commonest = {first, end};
  }
  gaps.erase(commonest.begin(), commonest.end());
}

/// Whether any spikes come close together by chance. Where none do, a grid makes no peaks.
bool has_chance_pairs(std::span<const tick> gaps) {
  constexpr tick close = 250 * millisecond;
  constexpr std::size_t fewest = 10;
  std::vector<tick> sample = sample_of(gaps, close);
  if (sample.size() >= std::min(gaps.size() * 9 / 10, sampled_gaps)) return true;
  // With more than `fewest` lengths among the first few, it does not matter which is the commonest.
  if (std::set(sample.begin(), sample.begin() + std::min(sample.size(), 4 * fewest)).size() > fewest) return true;
  drop_commonest(sample);
  return sample.size() >= fewest;
}

/// How gaps of up to some number of steps fit a grid.
class grid_fit {
 public:
  grid_fit(std::span<const tick> gaps, double step, int up_to_steps) {
    for (const tick gap : sample_of(gaps, step * (up_to_steps + 1), gaps.size())) {
      const double steps = static_cast<double>(gap) / step;
      if (steps >= up_to_steps + 0.5) continue;
      const int multiple = (static_cast<int>(2 * steps) + 1) / 2;
      const int fits = (multiple > 0 ? 1 : 0) * (std::abs(steps - multiple) <= tolerance_in_steps ? 1 : 0);
      ++near_;
      on_grid_ += fits;
      with_multiple_[multiple] += fits;
      time_ += static_cast<double>(gap * fits);
      steps_ += multiple * fits;
    }
    commonest_ = std::ranges::max(with_multiple_);
  }

  /// The step that the gaps on the grid imply; 0 if there are none.
  double step() const { return steps_ > 0 ? time_ / steps_ : 0; }

  bool is_contradicted() const { return on_grid_ < least_share_on_grid * near_; }

  /// By other gaps than those of the commonest number of steps.
  bool is_shown() const {
    return on_grid_ - commonest_ >= fewest_for_grid &&
           on_grid_ - commonest_ >= least_share_on_grid * (near_ - commonest_);
  }

  /// Unless there are no silences, as when nearly every frame has a spike.
  bool fills(std::span<const tick> gaps) const {
    const double all_time = std::accumulate(gaps.begin(), gaps.end(), 0.0);
    return time_ >= least_share_on_grid * all_time && with_multiple_[1] == commonest_;
  }

 private:
  std::array<std::size_t, most_steps + 1> with_multiple_{};
  std::size_t near_ = 0;
  std::size_t on_grid_ = 0;
  std::size_t commonest_ = 0;
  double time_ = 0;
  double steps_ = 0;
};

/// The largest step that divides nearly all gaps. Eight at a time seldom share a further factor, or hold a stray.
tick exact_grid(std::span<const tick> gaps) {
  constexpr std::size_t block = 8;
  const tick of_all = common_divisor(gaps);
  std::vector<tick> sample = sample_of(gaps);
  std::set<tick, std::greater<>> candidates;
  for (std::size_t first = 0; first + block <= sample.size(); first += block) {
    const tick common = common_divisor(std::span(sample).subspan(first, block));
    if (common > of_all) candidates.insert(common);
  }
  if (candidates.empty()) return of_all;
  drop_commonest(sample);
  for (const tick step : candidates) {
    const std::size_t multiples = std::ranges::count_if(sample, [&](tick gap) { return gap % step == 0; });
    if (multiples >= fewest_for_grid && multiples >= least_share_on_grid * sample.size()) return step;
  }
  return of_all;
}

/// The grid that a first `guess` of its step leads to, through ever longer gaps; 0 if the gaps do not bear it out.
tick grid_from(double guess, std::span<const tick> gaps) {
  const std::vector<tick> sample = sample_of(gaps, guess * most_steps);
  double step = guess;
  for (int up_to = 4; up_to <= most_steps; up_to *= 2) {
    const grid_fit fit(sample, step, up_to);
    if (fit.step() == 0 || (up_to > 8 && fit.is_contradicted())) return 0;
    step = fit.step();
  }
  const grid_fit whole(gaps, step, most_steps);
  if (!whole.is_shown() && !whole.fills(gaps)) return 0;
  return std::llround(grid_fit(gaps, step, 8).step());
}

/// The step of a grid whose points were rounded, such as frames at 600 Hz written to 0.1 ms. Short gaps are one, two or
/// three steps, but the very shortest may be those of strays.
tick rounded_grid(std::span<const tick> gaps, tick exact) {
  std::vector<tick> shortest(gaps.begin(), gaps.begin() + std::min(gaps.size(), 8 * sampled_gaps));
  std::set<tick, std::greater<>> guesses;
  for (std::size_t rank = shortest.size() / 4, end = shortest.size(); end > 0; end = rank, rank /= 4) {
    std::nth_element(shortest.begin(), shortest.begin() + rank, shortest.begin() + end);
    for (const tick steps : {1, 2, 3}) guesses.insert(shortest[rank] / steps);
  }
  for (const tick guess : guesses) {
    if (guess < std::max(2 * exact, finest_of_interest)) break;
    if (const tick step = grid_from(static_cast<double>(guess), gaps); step >= 3 * exact) return step;
  }
  return 0;
}

/// The step of a clock that is hardly slower than the `unit` it was written in, such as 600 Hz in whole milliseconds.
/// Its gaps show nothing. But at a whole number of hertz it leaves the same units empty in every second.
tick nearly_hidden_grid(std::span<const tick> times, tick unit) {
  if (unit < 250 * microsecond || second % unit != 0) return 0;
  const tick units = second / unit;
  std::vector<double> folded(units);
  for (const tick time : times) ++folded[(time - times.front() + unit / 2) / unit % units];
  const auto spikes = static_cast<double>(times.size());
  const double empty_by_chance = units * std::exp(-spikes / units);
  if (std::ranges::count(folded, 0.0) < empty_by_chance + 0.1 * (units - empty_by_chance)) return 0;

  for (tick hertz = std::max<tick>(units / 5, 1); hertz <= units * 4 / 5; ++hertz) {
    const double angle = std::numbers::pi * hertz / units;
    const std::complex turn = std::polar(1.0, 2 * angle);
    std::complex<double> sum;
    for (const double count : folded) sum = sum * turn + count;
    // Rounding weakens the clock's own line by just this much, which a rhythm of the cells would not match.
    const double strength = std::abs(sum) / spikes / (std::sin(angle) / angle);
    if (std::abs(strength - 1) < 0.12 && std::abs(sum) > 6 * std::sqrt(spikes)) return (second + hertz / 2) / hertz;
  }
  return 0;
}

tick grid_in(std::span<const tick> times, std::span<const tick> gaps) {
  if (gaps.size() < fewest_for_grid) return 1;
  if (!has_chance_pairs(gaps)) return common_divisor(gaps);
  const tick exact = exact_grid(gaps);
  const tick rounded = rounded_grid(gaps, exact);
  return std::max(exact, rounded > 0 ? rounded : nearly_hidden_grid(times, exact));
}

}  // namespace

tick grid_of(std::span<const tick> times) { return grid_in(times, gaps_in(times)); }

tick grid_of(std::span<const tick> times, tick plate_grid) {
  const std::vector<tick> gaps = gaps_in(times);
  if (!has_chance_pairs(gaps)) return plate_grid;
  const tick own = grid_in(times, gaps);
  const bool is_coarser = own > plate_grid + plate_grid / 100;
  return is_coarser || grid_fit(gaps, static_cast<double>(plate_grid), most_steps).is_contradicted() ? own : plate_grid;
}

std::optional<coarse_digits> coarse_digits_in(std::span<const tick> times, tick finest_delay) {
  bool is_first = true;
  for (tick from = 0, to = second; to < max_time / 10; from = to, to *= 10) {
    const std::span decade(std::ranges::lower_bound(times, from), std::ranges::lower_bound(times, to));
    tick resolution = 1000 * second;
    std::size_t distinct = 0;
    for (std::size_t i = 0; i < decade.size() && resolution > finest_delay; ++i) {
      distinct += i == 0 || decade[i] != decade[i - 1] ? 1 : 0;
      while (decade[i] % resolution != 0) resolution /= 10;
    }
    if (resolution <= finest_delay) {
      is_first = false;
    } else if (distinct >= fewest_for_grid / 2) {
      return coarse_digits{resolution, is_first ? 0 : from};
    }
  }
  return std::nullopt;
}

}  // namespace spikemine::analysis
