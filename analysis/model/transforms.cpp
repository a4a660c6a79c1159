#include "analysis/model/transforms.hpp"

#include <Eigen/Core>

#include <cmath>
#include <numbers>

namespace spikemine::analysis::model {
namespace {

constexpr double pi = std::numbers::pi;
/// The standard deviation of the Gaussian that gives the slow level, in bins.
constexpr double slow_sd = 20;
/// Beyond this lag, what the slow level leaves is tapered to nothing.
constexpr int untapered = 50;

double phase_of(int frequency, int lag) { return 2 * pi * frequency * lag / far_width; }

/// For a recording without gaps. A row is for each of the far lags.
struct plain_transforms {
  Eigen::MatrixXd smoothing = Eigen::MatrixXd::Zero(far_lags, far_lags);
  Eigen::MatrixXd to_spectrum;
  Eigen::MatrixXd synthesis{far_width, near_lags};

  plain_transforms() {
    const int reach = 4 * slow_sd;
    for (int to = 0; to < far_lags; ++to) {
      for (int from = to - reach; from <= to + reach; ++from) {
        const int reflected = from < 0 ? -1 - from : std::min(from, 2 * far_lags - 1 - from);
        smoothing(reflected, to) += std::exp(-0.5 * std::pow((from - to) / slow_sd, 2));
      }
      smoothing.col(to) /= smoothing.col(to).sum();
    }
    Eigen::MatrixXd fourier(far_lags, far_width);
    for (int lag = -far_reach; lag <= far_reach; ++lag) {
      const double beyond = std::max(0, std::abs(lag) - untapered) / (far_reach + 1.0 - untapered);
      const double taper = std::pow(std::cos(pi / 2 * beyond), 2);
      for (int f = 0; f < frequencies; ++f) {
        const double cosine = std::cos(phase_of(f, lag));
        const double sine = std::sin(phase_of(f, lag));
        fourier(far_reach + lag, f) = taper * cosine;
        fourier(far_reach + lag, frequencies + f) = -taper * sine;
        if (std::abs(lag) > near_reach) continue;
        const double weight = (f == 0 ? 1.0 : 2.0) / far_width;
        synthesis(f, near_reach + lag) = weight * cosine;
        synthesis(frequencies + f, near_reach + lag) = -weight * sine;
      }
    }
    to_spectrum = fourier - smoothing * fourier;
  }
};

/// For each lag from 0, the share of the observed time that is still observed so much later.
std::vector<double> exposures(std::span<const time_interval> observed, tick width) {
  constexpr double least = 0.05;
  std::vector<double> overlaps(far_reach + 1);
  for (auto part = observed.begin(); part != observed.end(); ++part) {
    for (auto later = part; later != observed.end() && later->from - part->to < far_reach * width; ++later) {
      const tick last_lag = std::min<tick>((later->to - part->from) / width, far_reach);
      for (tick lag = std::max<tick>((later->from - part->to) / width, 0); lag <= last_lag; ++lag) {
        const tick overlap =
            std::min(part->to, later->to - lag * width) - std::max(part->from, later->from - lag * width);
        overlaps[lag] += static_cast<double>(std::max<tick>(overlap, 0));
      }
    }
  }
  const double whole = overlaps[0];
  for (double& each : overlaps) each = whole > 0 ? std::max(each / whole, least) : 1;
  return overlaps;
}

}  // namespace

lag_transforms::lag_transforms(std::span<const time_interval> observed, const lag_scale& scale)
    : smoothing(far_lags), to_spectrum(far_lags), synthesis(far_width) {
  static const plain_transforms plain;
  const std::vector<double> exposure = exposures(observed, scale.width());
  for (int from = 0; from < far_lags; ++from) {
    const double evened = 1 / exposure[std::abs(from - far_reach)];
    for (int i = 0; i < far_width; ++i) to_spectrum[from][i] = evened * plain.to_spectrum(from, i);
    for (int to = 0; to < near_lags; ++to) {
      smoothing[from][to] =
          evened * plain.smoothing(from, to + far_reach - near_reach) * exposure[std::abs(to - near_reach)];
    }
  }
  for (int i = 0; i < far_width; ++i) {
    for (int to = 0; to < near_lags; ++to)
      synthesis[i][to] = plain.synthesis(i, to) * exposure[std::abs(to - near_reach)];
  }
}

}  // namespace spikemine::analysis::model
