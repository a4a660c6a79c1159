#include "analysis/statistics.hpp"

#include <algorithm>

namespace spikemine::analysis {
namespace {

/// Ties share their mean rank. The ranks' mean is 0.
std::vector<double> centred_ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto tied = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((tied.begin() - sorted.begin()) - (sorted.end() - tied.end())));
  }
  return ranks;
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return undefined;
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

double rank_correlation(std::span<const double> first, std::span<const double> second) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (std::isnan(first[i]) || std::isnan(second[i])) continue;
    xs.push_back(first[i]);
    ys.push_back(second[i]);
  }
  if (xs.size() < 3) return undefined;
  xs = centred_ranks(xs);
  ys = centred_ranks(ys);
  double xx = 0, xy = 0, yy = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    xx += xs[i] * xs[i];
    xy += xs[i] * ys[i];
    yy += ys[i] * ys[i];
  }
  return xy / std::sqrt(xx * yy);
}

}  // namespace spikemine::analysis
