#include "analysis/model/screening.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/arithmetic.hpp"

namespace spikemine::analysis::model {
namespace {

constexpr std::uint64_t sample_size = 100;
constexpr std::size_t pairs_per_screen = 1 << 20;

std::uint64_t pairs_among(std::uint64_t channels) { return channels * (channels - 1) / 2; }

/// The more pairs there are, the more a link needs to be believed: 3.2 at 129 channels, 4 at 1,024 and 4.5 at 4,096.
double deviations_needed(std::uint32_t channels) { return 0.9 * std::sqrt(2 * std::log(pairs_among(channels))) - 0.6; }

}  // namespace

std::vector<channel_pair> even_sample(std::uint32_t channels) {
  const std::uint64_t total = pairs_among(channels);
  std::vector<channel_pair> sample;
  // `before` counts the pairs whose first channel is a lower one.
  for (std::uint64_t taken = 0, before = 0, first = 0; taken < std::min(total, sample_size); ++taken) {
    const std::uint64_t place = taken * total / std::min(total, sample_size);
    for (; place - before >= channels - 1 - first; ++first) before += channels - 1 - first;
    sample.push_back({static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(first + 1 + place - before)});
  }
  return sample;
}

std::vector<channel_pair> screened_pairs(const std::deque<stratum>& strata, std::span<const channel_pair> sample,
                                         job& host) {
  const std::uint32_t channels = strata.front().spikes.channel_count();
  const double needed = deviations_needed(channels);
  std::vector<channel_pair> kept;
  for (std::uint32_t first = 0; first < channels;) {
    std::vector<channel_pair> piece;
    for (; first < channels && piece.size() < pairs_per_screen; ++first) {
      for (std::uint32_t second = first + 1; second < channels; ++second) piece.push_back({first, second});
    }
    if (channels <= most_references) return piece;
    host.progress(fmt::format("screening the pairs of the first {} of {} channels", first, channels));
    std::vector<float> deviations(piece.size());
    for (const stratum& each : strata)
      std::ranges::transform(each.screen(piece), deviations, deviations.begin(), std::ranges::max);
    for (std::size_t i = 0; i < piece.size(); ++i) {
      if (deviations[i] >= needed || std::ranges::binary_search(sample, piece[i])) kept.push_back(piece[i]);
    }
  }
  return kept;
}

}  // namespace spikemine::analysis::model
