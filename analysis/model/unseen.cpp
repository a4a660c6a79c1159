#include "analysis/model/unseen.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/statistics.hpp"

namespace spikemine::analysis::model {
namespace {

// Couplings are on a logarithmic scale here. The constants were chosen on the networks of `bench accuracy`.
constexpr std::size_t fewest_links = 10;
/// Two clusters are this far apart, and this much likelier than one.
constexpr double least_separation = 1;
constexpr double least_log_gain = 8;
/// Each cluster's standard deviation is drawn toward this, as if by two more links.
constexpr double usual_sd = 0.4;

std::vector<double> logs_of(std::span<const double> couplings) {
  std::vector<double> logs;
  for (const double each : couplings) {
    if (each > 0) logs.push_back(std::log(each));
  }
  return logs;
}

/// Two normal distributions with one standard deviation. The decoys all come from the weak one.
struct two_clusters {
  double weak = 0;
  double strong = 0;
  double sd = usual_sd;
  double weak_share = 0.5;

  double density(double x, double mean) const { return std::exp(-0.5 * std::pow((x - mean) / sd, 2)) / sd + 1e-300; }
  double weak_part(double x) const { return weak_share * density(x, weak); }
  double total(double x) const { return weak_part(x) + (1 - weak_share) * density(x, strong); }
  /// Where a link is as likely to be of one as of the other.
  double border() const {
    return (weak + strong) / 2 + sd * sd * std::log(weak_share / (1 - weak_share)) / (strong - weak);
  }

  /// One step of expectation and maximisation.
  two_clusters improved(std::span<const double> links, std::span<const double> decoys) const {
    double weak_links = 1e-9;
    double weak_sum = 0;
    double strong_sum = 0;
    for (const double x : links) {
      const double share = weak_part(x) / total(x);
      weak_links += share;
      weak_sum += share * x;
      strong_sum += (1 - share) * x;
    }
    for (const double x : decoys) weak_sum += x;
    two_clusters next{.weak = weak_sum / (weak_links + decoys.size()),
                      .strong = strong_sum / (links.size() + 2e-9 - weak_links),
                      .weak_share = (weak_links + 0.5) / (links.size() + 1)};
    double squares = 2 * usual_sd * usual_sd;
    for (const double x : links)
      squares += std::lerp(std::pow(x - next.strong, 2), std::pow(x - next.weak, 2), weak_part(x) / total(x));
    for (const double x : decoys) squares += std::pow(x - next.weak, 2);
    next.sd = std::sqrt(squares / (links.size() + decoys.size() + 2));
    return next;
  }

  /// The logarithm of its likelihood over that of one normal distribution.
  double log_gain(std::span<const double> links, std::span<const double> decoys) const {
    moments all;
    double gain = 0;
    for (const double x : links) {
      gain += std::log(total(x));
      all.add(x);
    }
    for (const double x : decoys) {
      gain += std::log(density(x, weak));
      all.add(x);
    }
    return gain + all.count() * (0.5 + std::log(all.population_sd()));
  }
};

/// Whether the links' density, smoothed by 0.25, dips by a tenth within 0.5 of `border`.
bool has_valley(std::span<const double> links, double border) {
  constexpr int reach = 40;
  constexpr int near = 10;
  std::vector<double> density(2 * reach + 1);
  for (int i = -reach; i <= reach; ++i) {
    for (const double x : links) density[reach + i] += std::exp(-0.5 * std::pow((border + 0.05 * i - x) / 0.25, 2));
  }
  const auto lowest = std::min_element(density.begin() + reach - near, density.end() - reach + near);
  return *lowest < 0.9 * std::min(*std::max_element(density.begin(), lowest), *std::max_element(lowest, density.end()));
}

/// Whether there are enough decoys to account for the links under `border`, and few above it.
bool has_many_decoys(std::span<const double> links, std::span<const double> decoys, double border) {
  const auto under = [&](std::span<const double> logs) {
    return std::ranges::count_if(logs, [&](double x) { return x < border; });
  };
  return under(decoys) >= std::max({8.0, 0.1 * under(links), 0.8 * decoys.size()});
}

}  // namespace

double weak_cluster_bound(std::span<const double> excitatory, std::span<const double> synchronous) {
  const std::vector<double> links = logs_of(excitatory);
  const std::vector<double> decoys = logs_of(synchronous);
  if (links.size() < fewest_links) return 0;
  two_clusters fit{.weak = quantile(links, 0.1), .strong = quantile(links, 0.95)};
  for (int step = 0; step < 40; ++step) fit = fit.improved(links, decoys);
  if (fit.strong - fit.weak < least_separation || fit.log_gain(links, decoys) < least_log_gain) return 0;
  // Weak links are often missed, and that alone skews one broad cluster so that two fit it better.
  const double border = fit.border();
  return has_valley(links, border) || has_many_decoys(links, decoys, border) ? std::exp(border) : 0;
}

}  // namespace spikemine::analysis::model
