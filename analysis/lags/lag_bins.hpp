#pragma once

// The rules by which both devices find peaks and troughs in a histogram of delays. They use no logarithm and never add
// to a product, so every device rounds alike.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <spikemine/episode.hpp>

#include "core/host_device.hpp"

namespace spikemine::analysis {

/// Neighbouring bins. Bin 0 holds the shortest delay that is searched; those before it are negative.
struct lag_window {
  std::int16_t first = 0;
  std::int16_t width = 0;

  auto operator<=>(const lag_window&) const = default;
};

/// What is looked for in a histogram.
enum class extreme : std::uint8_t {
  /// As a direct link makes. Paths through unseen neurons, and bursts that channels join in turn, make wider ones.
  sharp_peak,
  /// As a step of a sequence makes, with its jitter.
  peak,
  trough,
};

HOST_DEVICE constexpr std::array<int, 5> window_widths() { return {1, 2, 3, 5, 8}; }

HOST_DEVICE constexpr int widest_window(extreme kind) { return kind == extreme::sharp_peak ? 5 : 8; }

/// How many bins on either side a window is compared with.
HOST_DEVICE constexpr int flank_of(int width, extreme kind) {
  return kind == extreme::sharp_peak ? 10 : std::max(10, 2 * width);
}

inline constexpr int widest_flank = flank_of(widest_window(extreme::peak), extreme::peak);

/// The bins of each flank that lie next to a sharp peak. Wide flanks give a test its power, but the top of any broad
/// hump stands above them. It does not stand above its shoulders.
inline constexpr int shoulder = 4;

/// Bin i holds the delays in (origin + i * width, origin + (i + 1) * width].
class lag_bins {
 public:
  static constexpr int most_searched = 1000;
  /// `place_of` divides exactly while the width times the span of all the bins is below 2^64.
  static constexpr tick widest = 100 * millisecond;

  lag_bins(tick origin, tick width, int searched)
      : origin_(origin),
        width_(width),
        searched_(searched),
        between_(origin > 0 ? static_cast<int>(std::clamp<tick>(2 * origin / width, 1, tick{widest_flank}))
                            : widest_flank),
        reciprocal_(~std::uint64_t{0} / width) {}

  HOST_DEVICE tick width() const { return width_; }
  /// Windows lie in the bins from 0 to this.
  HOST_DEVICE int searched() const { return searched_; }
  /// A histogram also has the widest flank on either side.
  HOST_DEVICE int places() const { return searched_ + 2 * widest_flank; }

  HOST_DEVICE tick edge(int bin) const { return origin_ + bin * width_; }
  HOST_DEVICE gap_window delays_in(lag_window window) const {
    return {edge(window.first), edge(window.first + window.width)};
  }
  /// The delays that a histogram holds.
  HOST_DEVICE gap_window reach() const { return {edge(-widest_flank), edge(searched_ + widest_flank)}; }

  /// Where in a histogram a delay within `reach` falls.
  HOST_DEVICE int place_of(tick delay) const {
    const auto beyond = static_cast<unsigned __int128>(delay - edge(-widest_flank));
    return static_cast<int>((beyond * reciprocal_) >> 64);
  }

  /// How many bins of a window's left flank lie between it and its mirror image, and so nearer to a delay of zero.
  HOST_DEVICE int inner_flank(lag_window window, extreme kind) const {
    const int flank = flank_of(window.width, kind);
    return window.first < 0 ? flank : std::min(flank, between_ + 2 * window.first);
  }

  /// Those of them that belong to the shoulder.
  HOST_DEVICE int inner_shoulder(lag_window window) const {
    return std::min(int{shoulder}, inner_flank(window, extreme::sharp_peak));
  }

  std::uint64_t window_count(extreme kind) const {
    std::uint64_t count = 0;
    for (const int width : window_widths())
      count += width <= widest_window(kind) ? std::max(0, searched_ - width + 1) : 0;
    return count;
  }

 private:
  tick origin_;
  tick width_;
  int searched_;
  int between_;  // the bins between bin 0 and its mirror image
  std::uint64_t reciprocal_;
};

/// Pairs of spikes whose delay lies in a window and beside it.
struct window_counts {
  std::uint64_t inside = 0;
  std::uint64_t left = 0;
  std::uint64_t right = 0;
  /// Part of `left`: see `lag_bins::inner_flank`.
  std::uint64_t inner = 0;
};

/// What `count` pairs in `bins` bins predict in a window. Half a pair is added, so that nothing is ever impossible.
HOST_DEVICE inline float level_in(lag_window window, std::uint64_t count, int bins) {
  return static_cast<float>(2 * count + 1) * static_cast<float>(window.width) / static_cast<float>(2 * bins);
}

/// Roughly the logarithm of the likelihood ratio, for a count against a level that was measured in `bins` bins.
HOST_DEVICE inline float score_of(lag_window window, std::uint64_t count, float level, int bins) {
  const float distance = std::sqrt(static_cast<float>(count)) - std::sqrt(level);
  return distance * distance * static_cast<float>(2 * bins) / static_cast<float>(bins + window.width);
}

/// What `side` bins on either side predict, of which only the `inner_bins` count on the left. A mutual link would lie
/// beyond those, so the level on the right stands in there.
HOST_DEVICE inline float pooled_level(lag_window window, std::uint64_t inner, int inner_bins, std::uint64_t right,
                                      int side) {
  return level_in(window, inner + right * (2 * side - inner_bins) / side, 2 * side);
}

/// What the flanks predict in a window.
HOST_DEVICE inline float expected_in(const lag_bins& bins, lag_window window, const window_counts& counts,
                                     extreme kind) {
  const int flank = flank_of(window.width, kind);
  const int inner = bins.inner_flank(window, kind);
  if (kind == extreme::trough) return level_in(window, std::min(counts.left, counts.right), flank);
  if (kind == extreme::sharp_peak) return pooled_level(window, counts.inner, inner, counts.right, flank);
  // The higher flank. Channels that only share their rate coincide most at a delay of zero, so the inner one too. That
  // may be a single bin, so it is taken at one standard deviation below its count.
  const float root = std::max(std::sqrt(static_cast<float>(counts.inner)) - 0.5F, 0.0F);
  return std::max(level_in(window, std::max(counts.left, counts.right), flank),
                  root * root * static_cast<float>(window.width) / static_cast<float>(inner));
}

/// What the shoulders predict in a window. `left` counts the pairs in `lag_bins::inner_shoulder`.
HOST_DEVICE inline float shoulder_level(const lag_bins& bins, lag_window window, std::uint64_t left,
                                        std::uint64_t right) {
  return pooled_level(window, left, bins.inner_shoulder(window), right, shoulder);
}

/// Whether a sharp peak is clearly above each side alone, by about 3 standard deviations. Neither a step nor the
/// slope down from a delay of zero is.
HOST_DEVICE inline bool is_above_both_sides(const lag_bins& bins, lag_window window, const window_counts& counts) {
  const auto above = [&](std::uint64_t count, int side) {
    const float level = level_in(window, count, side);
    return static_cast<float>(counts.inside) > level && score_of(window, counts.inside, level, side) >= 5;
  };
  return above(counts.inner, bins.inner_flank(window, extreme::sharp_peak)) &&
         above(counts.right, flank_of(window.width, extreme::sharp_peak));
}

struct peak_search {
  lag_bins bins;
  /// Windows with less are passed over.
  float min_effect = 1;
  /// Otherwise only `extreme::peak`.
  bool every_kind = false;

  HOST_DEVICE bool wants(extreme kind) const { return every_kind || kind == extreme::peak; }
};

HOST_DEVICE constexpr std::array<extreme, 3> extremes() {
  return {extreme::sharp_peak, extreme::peak, extreme::trough};
}

/// The window in which one channel's spikes depart most from their flanks, after the times of one train.
struct lag_peak {
  std::uint32_t train = 0;
  std::uint32_t channel = 0;
  extreme kind = extreme::peak;
  lag_window window;
  std::uint64_t observed = 0;
  float expected = 0;
  /// See `score_of`. It ranks windows, and gives no p.
  float score = 0;

  bool operator==(const lag_peak&) const = default;
};

/// Below this, about 2.8 standard deviations, a peak is not even a candidate.
inline constexpr float least_score = 4;
inline constexpr std::uint64_t fewest_in_peak = 3;

/// The best window of a kind; its score is 0 if none reaches `least_score`. `before(place)` counts the delays at
/// earlier places of the histogram.
HOST_DEVICE lag_peak best_window(const peak_search& search, extreme kind, const auto& before) {
  const lag_bins& bins = search.bins;
  lag_peak best{.kind = kind};
  const bool is_peak = kind != extreme::trough;
  for (const int width : window_widths()) {
    if (width > widest_window(kind)) break;
    const int flank = flank_of(width, kind);
    for (int first = 0; first + width <= bins.searched(); ++first) {
      const lag_window window{static_cast<std::int16_t>(first), static_cast<std::int16_t>(width)};
      const int place = first + widest_flank;
      const std::uint64_t start = before(place);
      const std::uint64_t end = before(place + width);
      if (is_peak && end - start < fewest_in_peak) continue;
      const window_counts counts{end - start, start - before(place - flank), before(place + width + flank) - end,
                                 start - before(place - bins.inner_flank(window, kind))};
      const auto observed = static_cast<float>(counts.inside);
      const float expected = expected_in(bins, window, counts, kind);
      if (is_peak ? observed < expected * search.min_effect : observed * search.min_effect > expected) continue;
      const float score = score_of(window, counts.inside, expected, 2 * flank);
      if (score < least_score || score <= best.score) continue;
      if (kind == extreme::sharp_peak) {
        const float beside = shoulder_level(bins, window, start - before(place - bins.inner_shoulder(window)),
                                            before(place + width + shoulder) - end);
        if (observed < beside * search.min_effect || !is_above_both_sides(bins, window, counts)) continue;
      }
      best = {0, 0, kind, window, counts.inside, expected, score};
    }
  }
  return best;
}

}  // namespace spikemine::analysis
