// The pooled spikes are smoothed by a Gaussian whose height is the root of 2. For independent spikes such a count has
// a variance equal to its mean, so one threshold serves sparse wells and dense arrays.

#include "analysis/bursts/surges.hpp"

#include <numbers>

#include "analysis/bursts/burst.hpp"

namespace spikemine::analysis {
namespace {

constexpr int bins_per_sd = 4;
constexpr int kernel_sds = 4;
constexpr int kernel_bins = kernel_sds * bins_per_sd;

/// In standard deviations of the count: what a surge reaches, and what it stays above.
constexpr double peak_z = 5;
constexpr double floor_z = 1;
/// A surge begins and ends at this share of the way from the usual level to its peak.
constexpr double edge_share = 0.1;

double weight_at(double sds) { return std::numbers::sqrt2 * std::exp(-sds * sds / 2); }

/// By Anscombe's transform, which holds for small counts too.
double count_above(double mean, double z) { return std::pow(std::sqrt(mean + 3.0 / 8) + z / 2, 2) - 3.0 / 8; }

/// The median of the count, at moments spread evenly over the observed time.
double usual_count(train pooled, const observed_time& observed, tick sd) {
  constexpr int samples = 2001;
  const tick step = std::max<tick>(1, observed.duration / samples);
  std::vector<double> counts;
  tick ahead = step / 2;
  for (const time_interval& part : observed.parts) {
    for (; ahead < part.to - part.from; ahead += step) {
      const tick moment = part.from + ahead;
      double count = 0;
      for (const tick time : within(pooled, {moment - kernel_sds * sd, moment + kernel_sds * sd}))
        count += weight_at(static_cast<double>(time - moment) / static_cast<double>(sd));
      counts.push_back(count);
    }
    ahead -= part.to - part.from;
  }
  return quantile(std::move(counts), 0.5);
}

/// The smoothed count around some spikes.
class rate_curve {
 public:
  rate_curve(train spikes, tick sd)
      : width_(sd / bins_per_sd),
        origin_(spikes.front() - kernel_bins * width_),
        values_((spikes.back() - origin_) / width_ + kernel_bins + 1) {
    static const auto kernel = [] {
      std::array<float, 2 * kernel_bins + 1> weights{};
      for (int i = 0; i < std::ssize(weights); ++i)
        weights[i] = static_cast<float>(weight_at(static_cast<double>(i - kernel_bins) / bins_per_sd));
      return weights;
    }();
    while (!spikes.empty()) {
      const std::size_t bin = (spikes.front() - origin_) / width_;
      const train later = later_than(spikes, start_of(bin + 1) - 1);
      const auto count = static_cast<float>(spikes.size() - later.size());
      for (std::size_t i = 0; i < kernel.size(); ++i) values_[bin - kernel_bins + i] += count * kernel[i];
      spikes = later;
    }
  }

  std::span<const float> values() const { return values_; }
  tick time_of(const float* bin) const { return start_of(bin - values_.data()); }
  time_interval times_of(std::span<const float> bins) const {
    return {time_of(bins.data()), time_of(bins.data() + bins.size())};
  }

 private:
  tick start_of(std::size_t bin) const { return origin_ + static_cast<tick>(bin) * width_; }

  tick width_;
  tick origin_;
  std::vector<float> values_;
};

class surge_finder {
 public:
  surge_finder(double usual, const analysis_options& options)
      : usual_(usual),
        peak_level_(std::max(count_above(usual, peak_z), options.network_burst_ratio * usual)),
        floor_level_(std::max(count_above(usual, floor_z), (1 + (options.network_burst_ratio - 1) / 4) * usual)),
        gap_(options.network_burst_gap) {}

  /// The bins of each surge.
  std::vector<std::span<const float>> find(const rate_curve& curve) const {
    std::vector<std::span<const float>> found;
    const auto is_raised = [&](float value) { return value > floor_level_; };
    for (std::span<const float> rest = curve.values(); !rest.empty();) {
      const auto first = std::ranges::find_if(rest, is_raised);
      std::span<const float> raised(first, std::find_if_not(first, rest.end(), is_raised));
      rest = {raised.end(), rest.end()};
      if (raised.empty() || std::ranges::max(raised) < peak_level_) continue;
      raised = trimmed(raised);
      if (!found.empty() && curve.times_of(raised).from - curve.times_of(found.back()).to < gap_) {
        found.back() = {found.back().begin(), raised.end()};
      } else {
        found.push_back(raised);
      }
    }
    for (std::span<const float>& each : found) each = trimmed(each);
    return found;
  }

 private:
  std::span<const float> trimmed(std::span<const float> bins) const {
    const double edge = usual_ + edge_share * (std::ranges::max(bins) - usual_);
    while (bins.front() < edge) bins = bins.subspan(1);
    while (bins.back() < edge) bins = bins.first(bins.size() - 1);
    return bins;
  }

  double usual_;
  double peak_level_;
  double floor_level_;
  tick gap_;
};

}  // namespace

std::vector<surge> find_surges(train pooled, std::uint64_t least_spikes, const observed_time& observed,
                               const analysis_options& options) {
  std::vector<surge> surges;
  if (pooled.size() < least_spikes) return surges;
  const tick sd = options.network_burst_smoothing;
  const surge_finder finder(usual_count(pooled, observed, sd), options);
  // No surge reaches over a longer silence, so the curve is drawn only where there are spikes.
  const tick silence = 2 * sd * kernel_sds + options.network_burst_gap;
  for (const train run : runs_in(pooled, silence, least_spikes, observed)) {
    const rate_curve curve(run, sd);
    for (const std::span<const float> bins : finder.find(curve)) {
      const time_interval times = curve.times_of(bins);
      const float* peak = &*std::ranges::max_element(bins);
      const train spikes = within(run, times);
      if (spikes.size() >= least_spikes) surges.push_back({times.from, curve.time_of(peak), *peak, spikes});
    }
  }
  return surges;
}

}  // namespace spikemine::analysis
