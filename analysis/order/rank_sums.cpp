#include "analysis/order/rank_sums.hpp"

#include <numeric>

#include "core/random.hpp"

namespace spikemine::analysis {

rank_sums::rank_sums(const burst_starts& bursts)
    : background_(bursts.background), entries_(bursts.starts.size() * background_.size()) {
  const double all_background = std::accumulate(background_.begin(), background_.end(), 0.0);
  for (std::size_t burst = 0; burst < bursts.starts.size(); ++burst) {
    const tick onset = bursts.starts[burst].onset;
    const train rising = within(bursts.starts[burst].spikes, {onset, onset + bursts.rise});
    if (rising.empty()) continue;
    const std::span<entry> own = std::span(entries_).subspan(burst * background_.size(), background_.size());
    // The background is even in time, and so comes early among spikes that crowd at the end.
    const auto count = static_cast<double>(rising.size());
    double background_rank = 1;
    for (const tick time : rising)
      background_rank -= static_cast<double>(time - onset) / static_cast<double>(bursts.rise) / count;
    const double excess = std::max(count - all_background, count / 4);
    const double mean_rank = 0.5 + all_background * (0.5 - background_rank) / excess;
    for_each_rank(rising, bursts.spikes, [&](std::uint32_t channel, double rank) {
      own[channel].sum += static_cast<float>(rank - mean_rank);
      ++own[channel].spikes;
    });
    for (std::size_t channel = 0; channel < own.size(); ++channel)
      own[channel].sum -= static_cast<float>(background_[channel] * (background_rank - mean_rank));
  }
}

std::vector<interval_estimate> rank_sums::lags(std::span<const std::uint32_t> group) const {
  struct totals {
    double sum = 0, spikes = 0, sum_sum = 0, sum_spikes = 0, spikes_spikes = 0;
    std::size_t bursts = 0;
  };
  std::vector<totals> channels(background_.size());
  double all_spikes = 0;
  for (const std::uint32_t burst : group) {
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      const double sum = row(burst)[channel].sum;
      const double spikes = row(burst)[channel].spikes - background_[channel];
      totals& own = channels[channel];
      own.sum += sum;
      own.spikes += spikes;
      own.sum_sum += sum * sum;
      own.sum_spikes += sum * spikes;
      own.spikes_spikes += spikes * spikes;
      own.bursts += row(burst)[channel].spikes > 0 ? 1 : 0;
      all_spikes += spikes;
    }
  }
  std::vector<interval_estimate> estimates(channels.size());
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const totals& own = channels[channel];
    const double background = background_[channel] * static_cast<double>(group.size());
    if (!takes_part(own.bursts, own.spikes + background, background) || all_spikes - own.spikes < 1) continue;
    // A ratio of two sums over independent bursts, with its linearised variance.
    const double mean = own.sum / own.spikes;
    const double squares = std::max(0.0, own.sum_sum - 2 * mean * own.sum_spikes + mean * mean * own.spikes_spikes);
    const auto bursts = static_cast<double>(own.bursts);
    const double margin = t_critical(0.025, bursts - 1) * std::sqrt(squares * bursts / (bursts - 1)) / own.spikes;
    const auto against_others = [&](double rank) {
      return std::clamp(rank * all_spikes / (all_spikes - own.spikes), -1.0, 1.0);
    };
    estimates[channel] = {against_others(mean), against_others(mean - margin), against_others(mean + margin)};
  }
  return estimates;
}

double rank_sums::p_of_no_order(std::span<const std::uint32_t> group, std::uint64_t seed) const {
  constexpr int flips = 199;
  std::vector<double> squares(background_.size());
  for (const std::uint32_t burst : group) {
    for (std::size_t channel = 0; channel < squares.size(); ++channel)
      squares[channel] += std::pow(row(burst)[channel].sum, 2);
  }
  random_source random(seed);
  const auto statistic = [&](bool is_flipped) {
    std::vector<float> sums(squares.size());
    for (const std::uint32_t burst : group) {
      const float sign = is_flipped && random.chance(0.5) ? -1 : 1;
      const std::span<const entry> own = row(burst);
      for (std::size_t channel = 0; channel < sums.size(); ++channel) sums[channel] += sign * own[channel].sum;
    }
    double total = 0;
    for (std::size_t channel = 0; channel < sums.size(); ++channel)
      total += squares[channel] > 0 ? std::pow(sums[channel], 2) / squares[channel] : 0;
    return total;
  };
  const double found = statistic(false);
  int as_far = 1;
  for (int flip = 0; flip < flips; ++flip) as_far += statistic(true) >= found ? 1 : 0;
  return as_far / (flips + 1.0);
}

}  // namespace spikemine::analysis
