#include "study/statistics/means.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numerics.hpp"

namespace spikemine::study {
namespace {

double sum_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// A stratum's difference has the variance of one value over this.
double precision_of(const stratum& plate) {
  return 1 / (1 / static_cast<double>(plate.group.size()) + 1 / static_cast<double>(plate.control.size()));
}

double precision_of(std::span<const stratum> strata) {
  double precision = 0;
  for (const stratum& each : strata) precision += precision_of(each);
  return precision;
}

double difference_of_means(std::span<const stratum> strata) {
  double sum = 0;
  for (const stratum& each : strata) sum += precision_of(each) * (mean_of(each.group) - mean_of(each.control));
  return sum / precision_of(strata);
}

estimate by_student(double difference, double squares, double degrees, double precision) {
  if (degrees < 1) return {.difference = difference};
  const double error = std::sqrt(squares / degrees / precision);
  if (error == 0) return difference == 0 ? estimate{0, 0, 0, 1} : estimate{.difference = difference};
  const double reach = t_critical(tail_outside_interval, degrees) * error;
  return {difference, difference - reach, difference + reach, 2 * t_above(std::abs(difference) / error, degrees)};
}

estimate between_shares(double difference, double centre, double variance) {
  const double reach = normal_critical(tail_outside_interval) * std::sqrt(variance);
  return {difference, std::clamp(centre - reach, -1.0, difference), std::clamp(centre + reach, difference, 1.0)};
}

}  // namespace

double mean_of(std::span<const double> values) {
  if (values.empty()) return undefined;
  // Equal values must have exactly their value as their mean, and so no variance.
  double excess = 0;
  for (const double value : values) excess += value - values[0];
  return values[0] + excess / static_cast<double>(values.size());
}

double median_of(std::vector<double> values) {
  if (values.empty()) return undefined;
  const auto upper = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, upper);
  return values.size() % 2 == 1 ? *upper : std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

double squares_about_mean(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

estimate t_test(std::span<const stratum> strata) {
  double squares = 0;
  double degrees = 0;
  const double difference = difference_of_means(strata);
  for (const stratum& each : strata) {
    const double departure = mean_of(each.group) - mean_of(each.control) - difference;
    squares += squares_about_mean(each.group) + squares_about_mean(each.control);
    if (strata.size() > 1) squares += precision_of(each) * departure * departure;
    degrees += static_cast<double>(each.group.size() + each.control.size()) - 1;
  }
  return by_student(difference, squares, degrees - 1, precision_of(strata));
}

estimate paired_t_test(std::span<const double> differences) {
  const auto count = static_cast<double>(differences.size());
  return by_student(mean_of(differences), squares_about_mean(differences), count - 1, count);
}

estimate difference_of_shares(std::span<const stratum> strata) {
  const double difference = std::clamp(difference_of_means(strata), -1.0, 1.0);
  double centre = difference;
  double variance = 0;
  for (const auto side : {&stratum::group, &stratum::control}) {
    double ones = 0;
    double count = 0;
    for (const stratum& each : strata) {
      ones += sum_of(each.*side);
      count += static_cast<double>((each.*side).size());
    }
    const double adjusted = (ones + 1) / (count + 2);  // as if there were one more of each kind
    centre += (side == &stratum::group ? 1 : -1) * (adjusted - ones / count);
    variance += adjusted * (1 - adjusted) / (count + 2);
  }
  return between_shares(difference, centre, variance);
}

estimate paired_difference_of_shares(std::span<const double> differences) {
  // As if there were half a pair more of each of the four kinds.
  const double count = static_cast<double>(differences.size()) + 2;
  const double changed = count - 1 - static_cast<double>(std::ranges::count(differences, 0.0));
  const double centre = sum_of(differences) / count;
  return between_shares(sum_of(differences) / (count - 2), centre, (changed / count - centre * centre) / count);
}

double p_of_equal_means(std::span<const std::vector<double>> samples) {
  std::vector<double> all;
  double within = 0;
  for (const std::vector<double>& each : samples) {
    all.insert(all.end(), each.begin(), each.end());
    within += squares_about_mean(each);
  }
  if (samples.size() < 2 || all.size() == samples.size()) return undefined;
  const auto degrees_between = static_cast<double>(samples.size() - 1);
  const auto degrees_within = static_cast<double>(all.size() - samples.size());
  const double between = squares_about_mean(all) - within;
  return f_above((between / degrees_between) / (within / degrees_within), degrees_between, degrees_within);
}

std::vector<double> false_discovery_rates(std::span<const double> p) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (!std::isnan(p[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p[i]; });
  std::vector<double> q(p.size(), undefined);
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    const std::size_t i = order[rank - 1];
    least = std::min(least, p[i] * (static_cast<double>(order.size()) / static_cast<double>(rank)));
    q[i] = least;
  }
  return q;
}

}  // namespace spikemine::study
