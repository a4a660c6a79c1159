#include "analysis/order/latencies.hpp"

#include <numeric>

namespace spikemine::analysis {
namespace {

/// Early enough to be little moved by how long an electrode goes on firing.
constexpr double early_share = 0.25;

/// Spikes of some bursts' starts, laid over one another. Times are in rises from the onset, and count up to `end`.
class overlay {
 public:
  overlay(std::size_t bursts, double background) : bursts_(bursts), background_(background) {}

  void add(float time, std::uint32_t burst) { spikes_.push_back({time, burst}); }
  void add(const overlay& other) { spikes_.insert(spikes_.end(), other.spikes_.begin(), other.spikes_.end()); }
  void sort() { std::ranges::sort(spikes_, {}, &spike::time); }

  /// A busy electrode loses most spikes to its dead time at a burst's peak, which would make it look early. As in the
  /// estimator of Nelson and Aalen, a spike stands for those of the bursts in which the electrode was dead just then.
  void make_up_for(double dead_time) {
    constexpr double most_dead = 0.8;
    for (std::size_t first = 0, i = 0; i < spikes_.size(); ++i) {
      while (first < i && spikes_[i].time - spikes_[first].time >= dead_time) ++first;
      const double dead = static_cast<double>(i - first) / static_cast<double>(bursts_);
      spikes_[i].weight = static_cast<float>(1 / (1 - std::min(dead, most_dead)));
    }
  }

  double end() const { return end_; }
  void end_at(double time) { end_ = time; }

  double size() const { return static_cast<double>(counted().size()); }
  double background_until(double time) const { return background_ * static_cast<double>(bursts_) * time; }

  double excess() const {
    double sum = -background_until(end_);
    for (const spike& each : counted()) sum += each.weight;
    return sum;
  }

  /// By which `share` of the spikes beyond the background have come.
  double time_of(double share) const {
    if (share <= 0) return 0;
    double wanted = share * excess();
    for (const spike& each : counted()) {
      wanted -= each.weight;
      if (wanted + background_until(each.time) <= 0) return each.time;
    }
    return end_;
  }

  /// For each burst.
  std::vector<double> excess_until(double time) const {
    std::vector<double> counts(bursts_, -background_ * time);
    for (const spike& each : spikes_) counts[each.burst] += each.time <= time ? each.weight : 0;
    return counts;
  }

  std::size_t bursts_joined() const {
    std::vector<bool> joined(bursts_);
    for (const spike& each : counted()) joined[each.burst] = true;
    return std::ranges::count(joined, true);
  }

 private:
  struct spike {
    float time = 0;
    std::uint32_t burst = 0;
    float weight = 1;
  };

  std::span<const spike> counted() const {
    return {spikes_.begin(), std::ranges::upper_bound(spikes_, end_, {}, &spike::time)};
  }

  double end_ = 2;
  std::size_t bursts_;
  double background_;
  std::vector<spike> spikes_;
};

/// Its shortest interval, up to the longest that a detector or a neuron imposes.
tick dead_time_of(train times) {
  tick shortest = 5 * millisecond;
  for (std::size_t i = 1; i < times.size(); ++i) shortest = std::min(shortest, times[i] - times[i - 1]);
  return shortest;
}

/// Woodruff's interval: that of the share, taken over bursts, read back as times. Each burst is set against the share
/// that the whole well had fired early in it, so that a burst which is late for all adds no error.
interval_estimate early_time_of(const overlay& own, std::span<const double> well_shares, double gain) {
  const std::size_t joined = own.bursts_joined();
  if (!takes_part(joined, own.size(), own.background_until(own.end()))) return {};
  const double time = own.time_of(early_share);
  const std::vector<double> early = own.excess_until(time);
  const std::vector<double> all = own.excess_until(own.end());
  moments residuals;
  for (std::size_t burst = 0; burst < all.size(); ++burst)
    residuals.add(early[burst] - well_shares[burst] * all[burst]);
  const double error = residuals.sd() * std::sqrt(residuals.count()) / own.excess();
  const double margin = gain * t_critical(0.025, static_cast<double>(joined - 1)) * error;
  return {time, own.time_of(early_share - margin), own.time_of(early_share + margin)};
}

/// The end of an electrode's window follows its estimate, which then follows the end a little. That enlarges an error.
double gain_of_error(overlay& pooled) {
  pooled.end_at(2.5);
  const double later = pooled.time_of(early_share);
  pooled.end_at(1.5);
  const double earlier = pooled.time_of(early_share);
  pooled.end_at(2);
  return 1 / (1 - std::clamp(later - earlier, 0.0, 0.5));
}

}  // namespace

std::vector<interval_estimate> latencies_in(const burst_starts& bursts, std::span<const std::uint32_t> group,
                                            job& host) {
  overlay pooled(group.size(), std::accumulate(bursts.background.begin(), bursts.background.end(), 0.0));
  std::vector<overlay> channels;
  for (const double background : bursts.background) channels.emplace_back(group.size(), background);
  for (std::uint32_t burst = 0; burst < group.size(); ++burst) {
    const tick onset = bursts.starts[group[burst]].onset;
    const train spikes = within(bursts.spikes.stream().times, {onset, onset + 3 * bursts.rise});
    const auto ids = bursts.spikes.channels_of(spikes);
    for (std::size_t i = 0; i < spikes.size(); ++i) {
      const auto time = static_cast<float>(static_cast<double>(spikes[i] - onset) / static_cast<double>(bursts.rise));
      channels[ids[i]].add(time, burst);
    }
  }
  host.threads().for_each(channels.size(), [&](std::size_t channel, unsigned) {
    channels[channel].sort();
    channels[channel].make_up_for(static_cast<double>(dead_time_of(bursts.spikes.trains()[channel])) /
                                  static_cast<double>(bursts.rise));
  });
  for (const overlay& own : channels) pooled.add(own);
  pooled.sort();
  const double gain = gain_of_error(pooled);
  const double well_time = pooled.time_of(early_share);
  std::vector<double> well_shares = pooled.excess_until(well_time);
  const std::vector<double> all = pooled.excess_until(pooled.end());
  for (std::size_t burst = 0; burst < all.size(); ++burst)
    well_shares[burst] = all[burst] > 0 ? std::clamp(well_shares[burst] / all[burst], 0.0, 1.0) : early_share;

  const auto in_ms = [&](double time) { return (time - well_time) * static_cast<double>(bursts.rise) / millisecond; };
  std::vector<interval_estimate> latencies(channels.size());
  host.threads().for_each(channels.size(), [&](std::size_t channel, unsigned) {
    overlay& own = channels[channel];
    // A window that ended at one time for all would cut off more of a late electrode's spikes, and make it look
    // earlier.
    for (int round = 0; round < 3; ++round) own.end_at(std::clamp(2 + own.time_of(early_share) - well_time, 1.0, 3.0));
    const auto [time, low, high] = early_time_of(own, well_shares, gain);
    latencies[channel] = {in_ms(time), in_ms(low), in_ms(high)};
  });
  return latencies;
}

// The moment estimate of a random-effects model (DerSimonian and Kacker 2007).
double sd_beyond_error(std::span<const interval_estimate> latencies) {
  // Keeps the few most certain electrodes from taking all the weight.
  constexpr double usual_sd_ms = 2.5;
  double weights = 0, squared_weights = 0, sum = 0, squares = 0, errors = 0, squared_weight_errors = 0;
  for (const auto [value, low, high] : latencies) {
    if (std::isnan(value)) continue;
    const double error = std::pow((high - low) / 4, 2);
    const double weight = 1 / (error + usual_sd_ms * usual_sd_ms);
    weights += weight;
    squared_weights += weight * weight;
    sum += weight * value;
    squares += weight * value * value;
    errors += weight * error;
    squared_weight_errors += weight * weight * error;
  }
  if (weights * weights <= squared_weights) return undefined;
  const double excess = squares - sum * sum / weights - (errors - squared_weight_errors / weights);
  return std::sqrt(std::max(0.0, excess / (weights - squared_weights / weights)));
}

}  // namespace spikemine::analysis
