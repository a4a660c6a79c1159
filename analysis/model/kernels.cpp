#include "analysis/model/kernels.hpp"

#include <cmath>
#include <numeric>
#include <vector>

namespace spikemine::analysis::model {
namespace {

enum class curve { gaussian, alpha, exponential };

struct kernel_shape {
  curve kind = curve::gaussian;
  /// A standard deviation or a time constant, in bins.
  double width = 0;

  /// At `x` bins after the delay, which is where it peaks.
  double at(double x) const {
    if (kind == curve::gaussian) return std::exp(-0.5 * x * x / (width * width));
    if (kind == curve::exponential) return x > -0.5 ? std::exp(-x / width) : 0;
    return x > -width ? (x + width) * std::exp(-x / width) : 0;
  }
};

/// From narrow to broad. The last is too slow for excitation.
constexpr std::array<kernel_shape, shape_count> causal_shapes{{{curve::gaussian, 0.3},
                                                               {curve::alpha, 0.5},
                                                               {curve::gaussian, 0.8},
                                                               {curve::alpha, 1},
                                                               {curve::gaussian, 1.4},
                                                               {curve::exponential, 2},
                                                               {curve::alpha, 1.5},
                                                               {curve::gaussian, 2.1},
                                                               {curve::alpha, 2.2},
                                                               {curve::gaussian, 3.2},
                                                               {curve::exponential, 5},
                                                               {curve::alpha, 4}}};

/// Gaussians that reach across lag 0: their standard deviations and centres.
constexpr std::array<std::pair<double, double>, 10> synchronous_shapes{
    {{0.3, 0}, {0.3, 0.5}, {0.6, 0}, {0.6, 0.5}, {1.2, 0}, {1.2, 0.5}, {1.2, 1}, {2.4, 0}, {2.4, 0.5}, {2.4, 1}}};

/// The prior of shapes and that of delays count for this many links, and that of amplitudes for twice as many.
constexpr double prior_links = 5;
constexpr double quick_delay = 5;
constexpr float log_of_nothing = -1e30F;

/// Its mean over each bin from `-kernel_lead` on, with a peak of 1 and without what is under a twentieth.
kernel_row binned(const kernel_shape& shape, double centre) {
  constexpr int parts = 20;
  kernel_row values{};
  for (int i = 0; i < parts * kernel_columns; ++i)
    values[i / parts] += shape.at((i + 0.5) / parts - 0.5 - kernel_lead - centre);
  const float peak = std::ranges::max(values);
  for (float& each : values) each = each < peak / 20 ? 0 : each / peak;
  return values;
}

kernel_family causal_family(const kernel_shape& shape) {
  const kernel_row values = binned(shape, 0);
  kernel_family family{.extent = {kernel_columns, -kernel_columns}};
  for (int i = 0; i < kernel_columns; ++i) {
    if (values[i] == 0) continue;
    const int after = i - kernel_lead;
    family.extent = {std::min(family.extent.first, after), after};
    family.shape[after - family.extent.first] = values[i];
    for (int column = 0; column < delay_count; ++column) {
      const int lag = column + 1 + after;
      if (lag > 0 && lag <= near_reach) family.values[kernel_lead + lag][column] = values[i];
    }
  }
  return family;
}

std::vector<kernel_family> make_families() {
  std::vector<kernel_family> families;
  for (const kernel_shape& shape : causal_shapes) families.push_back(causal_family(shape));
  kernel_family& synchronous = families.emplace_back();
  for (int column = 0; const auto& [sd, centre] : synchronous_shapes) {
    const kernel_row values = binned({curve::gaussian, sd}, centre);
    for (int row = 0; row <= 2 * kernel_lead; ++row) synchronous.values[row][column] = values[row];
    ++column;
  }
  return families;
}

/// With a Gaussian of one bin, reflected at the ends.
std::array<double, delay_count> smoothed(const std::array<double, delay_count>& counts) {
  std::array<double, delay_count> result{};
  for (int from = 0; from < delay_count; ++from) {
    for (int to = from - 4; to <= from + 4; ++to)
      result[to < 0 ? -1 - to : std::min(to, 2 * delay_count - 1 - to)] +=
          counts[from] * 0.399 * std::exp(-0.5 * (to - from) * (to - from));
  }
  return result;
}

/// The logarithms of the shares of `counts`, with `prior` more spread evenly.
std::vector<double> log_shares(std::span<const double> counts, double prior) {
  const double total = std::accumulate(counts.begin(), counts.end(), prior);
  std::vector<double> logs;
  for (const double count : counts) logs.push_back(std::log((count + prior / counts.size()) / total));
  return logs;
}

double value_at(int kernel, int lag) {
  return kernel_families()[kernel / kernel_columns].values[kernel_lead + lag][kernel % kernel_columns];
}

}  // namespace

std::span<const kernel_family> kernel_families() {
  static const std::vector<kernel_family> families = make_families();
  return families;
}

lag_range support_of(int kernel) {
  lag_range support{near_reach, -near_reach};
  for (int lag = -kernel_lead; lag <= near_reach; ++lag) {
    if (value_at(kernel, lag) > 0) support = {std::min(support.first, lag), lag};
  }
  return support;
}

double mean_lag_of(int kernel) {
  double sum = 0;
  double moment = 0;
  for (int lag = -kernel_lead; lag <= near_reach; ++lag) {
    sum += value_at(kernel, lag);
    moment += lag * value_at(kernel, lag);
  }
  return moment / sum;
}

int closest_kernel(std::span<const excess_profile> strata, link_class sign) {
  int best = 0;
  double most = 0;
  for (int shape = 0; shape < shape_count; ++shape) {
    kernel_row explained{};
    for (const excess_profile& each : strata) {
      kernel_row overlap{};
      kernel_row norm{};
      for (int lag = 1; lag <= near_reach; ++lag) {
        const float weight = 1 / (each.expected[lag] + 1);
        const float excess = (sign == excitation ? 1 : -1) * (each.counts[lag] - each.expected[lag]);
        const kernel_row& values = kernel_families()[shape].values[kernel_lead + lag];
        for (int i = 0; i < kernel_columns; ++i) {
          overlap[i] += weight * excess * values[i];
          norm[i] += weight * values[i] * values[i];
        }
      }
      for (int i = 0; i < delay_count; ++i) explained[i] += overlap[i] > 0 ? overlap[i] * overlap[i] / norm[i] : 0;
    }
    const auto* const top = std::ranges::max_element(explained);
    if (*top <= most) continue;
    most = *top;
    best = shape * kernel_columns + static_cast<int>(top - explained.begin());
  }
  return best;
}

double deviations_of(const kernel_score& score) {
  const double excess = score.excess();
  const double deviance = 2 * score.mean_count() * ((1 + excess) * std::log1p(excess) - excess);
  return std::copysign(std::sqrt(std::max(deviance, 0.0)), excess);
}

void kernel_tally::add(const class_evidence& link, link_class sign, double posterior, int strata,
                       const kernel_priors& used) {
  for (int i = 0; i < shape_count; ++i) shapes_[sign][i] += posterior * link.shapes[i];
  for (int i = 0; i < delay_count; ++i) delays_[sign][i] += posterior * link.delays[i];
  for (int stratum = 0; stratum < strata; ++stratum) {
    const amplitude_row& prior = used.amplitudes[stratum][sign];
    const amplitude_row logs = link.scores[stratum].log_likelihoods(sign);
    const float total = link.scores[stratum].log_factor(sign, prior);
    for (int i = 0; i < amplitude_count; ++i) amplitudes_[sign][stratum][i] += exp_of(logs[i] + prior[i] - total);
  }
}

kernel_priors kernel_tally::priors() const {
  kernel_priors logs{};
  for (const link_class sign : {excitation, inhibition}) {
    auto& kernels = logs.kernels[sign];
    kernels.fill(log_of_nothing);
    const std::vector<double> shapes =
        log_shares(std::span(shapes_[sign]).first(sign == excitation ? shape_count - 1 : shape_count), prior_links);
    std::array<double, delay_count> counts = smoothed(delays_[sign]);
    // Inhibition is local, and so mostly quick.
    for (int i = 0; sign == inhibition && i < delay_count; ++i) counts[i] += std::exp(-i / quick_delay);
    const std::vector<double> delays = log_shares(counts, prior_links);
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
      for (int delay = 0; delay < delay_count; ++delay)
        kernels[shape * kernel_columns + delay] = shapes[shape] + delays[delay];
    }
    std::fill_n(&kernels[shape_count * kernel_columns], synchronous_shapes.size(),
                -std::log(2.0 * synchronous_shapes.size()));
    for (int stratum = 0; stratum < most_strata; ++stratum)
      std::ranges::copy(log_shares(amplitudes_[sign][stratum], 2 * prior_links),
                        logs.amplitudes[stratum][sign].begin());
  }
  return logs;
}

}  // namespace spikemine::analysis::model
