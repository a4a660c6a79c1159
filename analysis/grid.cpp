#include "analysis/grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace spikemine::analysis {
namespace {

constexpr std::size_t fewest_for_grid = 50;

/// The step of a grid whose points were rounded, such as frames at 300 Hz written in microseconds.
tick rounded_grid(std::span<const tick> gaps) {
  const auto step = static_cast<double>(std::ranges::min(gaps));
  double time = 0;
  double steps = 0;
  std::size_t near = 0;
  std::size_t on_grid = 0;
  std::size_t several_steps = 0;
  for (const tick gap : gaps) {
    const double multiple = std::round(gap / step);
    if (multiple > 8) continue;
    ++near;
    if (std::abs(gap / step - multiple) > 0.2) continue;
    ++on_grid;
    several_steps += multiple > 1 ? 1 : 0;
    time += gap;
    steps += multiple;
  }
  // One delay that keeps coming back between silences is no grid.
  const bool shown = several_steps >= fewest_for_grid || near >= gaps.size() * 0.99;
  return shown && on_grid >= near * 0.98 ? std::llround(time / steps) : 1;
}

}  // namespace

tick grid_of(std::span<const tick> times) {
  constexpr std::size_t most_gaps = 1 << 20;
  std::vector<tick> gaps;
  tick exact = 0;
  for (std::size_t i = 1; i < times.size() && gaps.size() < most_gaps; ++i) {
    if (times[i] == times[i - 1]) continue;
    gaps.push_back(times[i] - times[i - 1]);
    exact = std::gcd(exact, gaps.back());
  }
  if (gaps.size() < fewest_for_grid) return 1;
  return exact == std::ranges::min(gaps) ? exact : std::max(exact, rounded_grid(gaps));
}

}  // namespace spikemine::analysis
