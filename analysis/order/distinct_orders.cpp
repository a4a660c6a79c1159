// A burst is a point with a coordinate for each channel, which says how early that fired. A group of bursts is cut in
// two along its first principal component if it has two humps there, further apart than chance would put them.

#include "analysis/order/distinct_orders.hpp"

#include <Eigen/Core>
#include <numbers>
#include <numeric>

#include "analysis/statistics.hpp"
#include "core/random.hpp"

namespace spikemine::analysis {
namespace {

using burst_points = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr std::size_t most_orders = 4;

/// Savage's scores, which weigh the first spikes most. With no order they have a mean of 0, however busy a channel is.
burst_points points_of(const burst_starts& bursts) {
  burst_points points = burst_points::Zero(std::ssize(bursts.starts), std::ssize(bursts.background));
  for (Eigen::Index burst = 0; burst < points.rows(); ++burst) {
    Eigen::RowVectorXf counts = Eigen::RowVectorXf::Zero(points.cols());
    for_each_rank(bursts.starts[burst].spikes, bursts.spikes, [&](std::uint32_t channel, double rank) {
      points(burst, channel) -= static_cast<float>(std::log(rank) + 1);
      ++counts[channel];
    });
    points.row(burst).array() /= counts.array().max(1).sqrt();
    points.row(burst).normalize();
  }
  return points;
}

/// The best cut of some points along their first principal component.
struct component_cut {
  component_cut(const burst_points& centred, std::size_t smallest) {
    constexpr int rounds = 20;
    Eigen::Index farthest = 0;
    centred.rowwise().squaredNorm().maxCoeff(&farthest);
    places = centred * centred.row(farthest).transpose();
    for (int round = 0; round < rounds; ++round) places = centred * (centred.transpose() * places).normalized();
    Eigen::VectorXf sorted = places;
    std::sort(sorted.begin(), sorted.end());
    const auto count = static_cast<std::size_t>(sorted.size());
    double sum = 0;
    for (std::size_t below = 1; below + smallest <= count; ++below) {
      const float last = sorted[static_cast<Eigen::Index>(below - 1)];
      sum += last;
      const double squares = sum * sum * static_cast<double>(count) / static_cast<double>(below * (count - below));
      if (below < smallest || squares <= between) continue;
      between = squares;
      bound = last;
    }
  }

  Eigen::VectorXf places;
  /// The highest place of the lower side.
  float bound = 0;
  /// The sum of squares between the sides.
  double between = 0;
};

class order_splitter {
 public:
  order_splitter(const burst_starts& bursts, std::uint64_t seed, const job& host)
      : points_(points_of(bursts)),
        smallest_(std::max<std::size_t>(5, bursts.starts.size() / 10)),
        random_(seed),
        host_(host) {}

  /// Takes the bursts of a second order out of `group`. Gives none if it has just one.
  burst_group split(burst_group& group) {
    if (group.size() < 2 * smallest_ || points_.cols() < 2) return {};
    const auto count = static_cast<double>(group.size());
    const Eigen::RowVectorXf mean = mean_of(group);
    const burst_points centred = points_(group, Eigen::all).rowwise() - mean;
    const component_cut cut(centred, smallest_);
    // A cut through one normal hump leaves 2 / pi of the squares between its sides. The constants here were set on
    // simulated wells, so that fewer than 1 in 20 with one order are split.
    if (cut.between <= (2 / std::numbers::pi + 0.55 / std::sqrt(count)) * cut.places.squaredNorm()) return {};
    const moments chance = by_chance(centred);
    const double excess = cut.between - chance.mean();
    if (excess < 3.5 * chance.sd() || excess / count < std::max(0.02, 0.08 * mean.squaredNorm())) return {};
    burst_group lower;
    burst_group upper;
    for (Eigen::Index i = 0; i < cut.places.size(); ++i)
      (cut.places[i] <= cut.bound ? lower : upper).push_back(group[i]);
    group = std::move(lower);
    return upper;
  }

  /// Gives each burst to the nearest group, unless that would leave one too small.
  void refine(std::vector<burst_group>& groups) const {
    burst_points means(std::ssize(groups), points_.cols());
    for (Eigen::Index i = 0; i < means.rows(); ++i) means.row(i) = mean_of(groups[i]);
    std::vector<burst_group> moved(groups.size());
    for (std::uint32_t burst = 0; burst < points_.rows(); ++burst) {
      Eigen::Index nearest = 0;
      (means.rowwise() - points_.row(burst)).rowwise().squaredNorm().minCoeff(&nearest);
      moved[nearest].push_back(burst);
    }
    if (std::ranges::min(moved, {}, &burst_group::size).size() >= smallest_) groups = std::move(moved);
  }

 private:
  Eigen::RowVectorXf mean_of(const burst_group& group) const { return points_(group, Eigen::all).colwise().mean(); }

  /// With each channel's coordinates shuffled among the bursts.
  moments by_chance(burst_points centred) {
    constexpr int shuffles = 20;
    const auto channels = static_cast<double>(centred.cols());
    moments between;
    for (int shuffle = 0; shuffle < shuffles; ++shuffle) {
      host_.check_stop();
      for (Eigen::Index burst = 1; burst < centred.rows(); ++burst) {
        for (Eigen::Index channel = 0; channel < centred.cols(); ++channel)
          std::swap(centred(burst, channel), centred(random_.between(0, burst), channel));
      }
      // Ranks add up to a constant, so real bursts have one dimension less to spread over.
      between.add(component_cut(centred, smallest_).between * channels / (channels - 1));
    }
    return between;
  }

  burst_points points_;
  std::size_t smallest_;
  random_source random_;
  const job& host_;
};

}  // namespace

std::vector<burst_group> distinct_orders(const burst_starts& bursts, std::uint64_t seed, const job& host) {
  std::vector<burst_group> groups(1, burst_group(bursts.starts.size()));
  std::iota(groups[0].begin(), groups[0].end(), 0);
  order_splitter splitter(bursts, seed, host);
  for (std::size_t next = 0; next < groups.size() && groups.size() < most_orders;) {
    burst_group other = splitter.split(groups[next]);
    if (other.empty()) {
      ++next;
    } else {
      groups.push_back(std::move(other));
      splitter.refine(groups);
    }
  }
  std::ranges::sort(groups, [](const burst_group& a, const burst_group& b) {
    return a.size() != b.size() ? a.size() > b.size() : a.front() < b.front();
  });
  return groups;
}

}  // namespace spikemine::analysis
