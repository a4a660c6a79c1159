#include "analysis/model/dispersion.hpp"

#include <numeric>

#include "analysis/model/kernels.hpp"

namespace spikemine::analysis::model {
namespace {

/// Noise further apart than this looks like background.
constexpr int noise_reach = 8;
/// Even the most regular firing is not trusted to leave less.
constexpr float least_dispersion = 0.5;
/// The background is fitted with the dispersion of this shape, a Gaussian of 0.8 bins.
constexpr int typical_shape = 2;

using by_distance = std::array<float, noise_reach + 1>;

/// How much the noise's covariance at each distance, either way, counts for each shape.
std::array<by_distance, shape_count> make_overlaps() {
  std::array<by_distance, shape_count> all{};
  for (int family = 0; family < shape_count; ++family) {
    const auto& shape = kernel_families()[family].shape;
    const auto overlap = [&](int distance) {
      return std::inner_product(shape.begin() + distance, shape.end(), shape.begin(), 0.F);
    };
    for (int distance = 0; distance <= noise_reach; ++distance)
      all[family][distance] = (distance == 0 ? 1 : 2) * overlap(distance) / overlap(0);
  }
  return all;
}

}  // namespace

void set_dispersions(pair_counts& pair, const near_row& first, const near_row& second) {
  static const std::array overlaps = make_overlaps();
  by_distance covariance{};
  for (int distance = 0; distance <= noise_reach; ++distance) {
    // Each autocorrelogram is its echoes, and the spike itself at lag 0.
    covariance[distance] =
        std::inner_product(first.begin() + distance, first.begin() + near_lags, second.begin(), 0.F) +
        first[near_reach + distance] + second[near_reach + distance] + (distance == 0 ? 1 : 0);
  }
  auto& dispersions = pair.kernel_dispersions;
  for (int family = 0; family < shape_count; ++family)
    dispersions[family] = std::max(
        least_dispersion, std::inner_product(covariance.begin(), covariance.end(), overlaps[family].begin(), 0.F));
  pair.dispersion = dispersions[typical_shape];
  dispersions[shape_count] = std::max(dispersions[0], pair.dispersion);
}

}  // namespace spikemine::analysis::model
