#include "study/statistics/hill.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "core/numerics.hpp"
#include "study/statistics/means.hpp"

namespace spikemine::study {
namespace {

constexpr double hill_parameters = 4;
/// Besides the vehicle. With fewer, the curve would pass through every mean, whatever their shape.
constexpr std::size_t fewest_doses = 4;
/// A response is flat unless the curve fits better than a constant at this level. It is strict, as a screen fits many.
constexpr double p_of_a_response = 0.01;
/// From 10% to 90% of the effect takes a factor of 81^(1 / slope) in dose: from millions down to one and a half.
constexpr double least_slope = 0.3;
constexpr double most_slope = 10;
/// The profile is first taken at this many steps between the lowest dose and the highest, and at a few beyond each.
constexpr int profile_steps = 16;
constexpr int steps_beyond = 2;

/// The curve is linear in its two ends, so only the EC50 and the slope are searched for, both by their logarithms.
class hill_problem {
 public:
  explicit hill_problem(std::span<const dose_response> points) : count_(static_cast<double>(points.size())) {
    std::map<double, std::vector<double>> responses;
    for (const auto& [dose, response, plate] : points) {
      responses[dose].push_back(response);
      mean_ += response / count_;
      may_be_negative_ = may_be_negative_ || response < 0;
    }
    for (const auto& [dose, values] : responses) {
      const level& added =
          levels_.emplace_back(level{std::log(dose), static_cast<double>(values.size()), mean_of(values)});
      squares_within_ += squares_about_mean(values);
      squares_between_ += added.count * (added.mean - mean_) * (added.mean - mean_);
    }
  }

  std::size_t doses() const { return levels_.size() - 1; }
  double lowest() const { return levels_[1].log_dose; }
  double highest() const { return levels_.back().log_dose; }
  double degrees() const { return count_ - hill_parameters; }

  /// No curve leaves less.
  double squares_within() const { return squares_within_; }

  /// Whether a curve that leaves these squares is better than a constant.
  bool is_response(double squares) const {
    const double explained = squares_within_ + squares_between_ - squares;
    const double f = (explained / (hill_parameters - 1)) / (squares / degrees());
    return f_above(f, hill_parameters - 1, degrees()) <= p_of_a_response;
  }

  struct curve {
    double start;
    double plateau;
    double squares;
  };

  /// The best ends, by a regression of the response on the share of the effect that each dose has.
  curve curve_at(double log_ec50, double log_slope) const {
    const double slope = std::exp(log_slope);
    double sum = 0;
    double sum_of_squares = 0;
    double covariation = 0;
    for (const level& each : std::span(levels_).subspan(1)) {
      const double share = 1 / (1 + std::exp(slope * (log_ec50 - each.log_dose)));
      sum += each.count * share;
      sum_of_squares += each.count * share * share;
      covariation += each.count * share * (each.mean - mean_);
    }
    const double variation = sum_of_squares - sum * sum / count_;
    double effect = variation > 0 ? covariation / variation : 0;
    double start = mean_ - effect * sum / count_;
    if (start + effect < 0 && !may_be_negative_) {
      start = (mean_ * (count_ - sum) - covariation) / (count_ - 2 * sum + sum_of_squares);
      effect = -start;
    }
    const double offset = start + effect * sum / count_ - mean_;
    const double misfit =
        squares_between_ - 2 * effect * covariation + effect * effect * variation + count_ * offset * offset;
    return {start, start + effect, squares_within_ + std::max(misfit, 0.0)};
  }

  /// The logarithm of the best slope for this EC50, and the squares that are left.
  minimum profile_at(double log_ec50) const {
    return minimum_of([&](double log_slope) { return curve_at(log_ec50, log_slope).squares; }, std::log(least_slope),
                      std::log(most_slope));
  }

 private:
  struct level {
    double log_dose;
    double count;
    double mean;
  };

  /// In ascending order, so the vehicle is first.
  std::vector<level> levels_;
  double count_;
  double mean_ = 0;
  double squares_within_ = 0;
  double squares_between_ = 0;
  bool may_be_negative_ = false;
};

/// All wells of a plate share the error of its scale. Where plates have different doses, that can pass for a response,
/// so the curve must also explain the differences within plates.
bool holds_within_plates(std::span<const dose_response> points, double ec50, double slope) {
  std::map<int, std::pair<std::vector<double>, std::vector<double>>> plates;
  for (const auto& [dose, response, plate] : points) {
    plates[plate].first.push_back(dose > 0 ? 1 / (1 + std::pow(ec50 / dose, slope)) : 0);
    plates[plate].second.push_back(response);
  }
  double of_shares = 0, of_responses = 0, products = 0;
  for (const auto& [plate, own] : plates) {
    const auto& [shares, responses] = own;
    of_shares += squares_about_mean(shares);
    of_responses += squares_about_mean(responses);
    const double mean_share = mean_of(shares);
    for (std::size_t i = 0; i < shares.size(); ++i) products += (shares[i] - mean_share) * responses[i];
  }
  const double degrees = static_cast<double>(points.size() - plates.size()) - (hill_parameters - 1);
  const double explained = products * products / of_shares;
  if (degrees < 1 || explained >= of_responses) return degrees >= 1;
  const double f = (explained / (hill_parameters - 1)) / ((of_responses - explained) / degrees);
  return f_above(f, hill_parameters - 1, degrees) <= p_of_a_response;
}

}  // namespace

std::string_view name_of(fit_status status) {
  constexpr std::array names{
      "ok", "too_few_doses", "flat", "not_bracketed", "no_vehicle", "same_well_twice", "undefined_at_top"};
  return names.at(static_cast<std::size_t>(status));
}

hill_fit fit_hill(std::span<const dose_response> points) {
  const hill_problem problem(points);
  if (problem.doses() < fewest_doses) return {fit_status::too_few_doses};
  if (!problem.is_response(problem.squares_within())) return {fit_status::flat};

  const auto squares_at = [&](double log_ec50) { return problem.profile_at(log_ec50).value; };
  const double step = (problem.highest() - problem.lowest()) / profile_steps;
  std::vector<minimum> profile;
  for (int i = -steps_beyond; i <= profile_steps + steps_beyond; ++i) {
    const double log_ec50 = problem.lowest() + i * step;
    profile.push_back({log_ec50, squares_at(log_ec50)});
  }
  const minimum coarse = std::ranges::min(profile, {}, &minimum::value);
  const minimum best = std::ranges::min({minimum_of(squares_at, coarse.at - step, coarse.at + step), coarse}, {},  //
                                        &minimum::value);
  const double log_slope = problem.profile_at(best.at).at;
  if (!problem.is_response(best.value) || !holds_within_plates(points, std::exp(best.at), std::exp(log_slope)))
    return {fit_status::flat};

  const double t = t_critical(tail_outside_interval, problem.degrees());
  const double most_squares = best.value * (1 + t * t / problem.degrees());
  profile.insert(std::ranges::upper_bound(profile, best.at, {}, &minimum::at), best);
  const auto is_plausible = [&](const minimum& point) { return point.value <= most_squares; };
  const auto first = std::ranges::find_if(profile, is_plausible);
  const auto last = std::find_if(profile.rbegin(), profile.rend(), is_plausible).base() - 1;
  if (first->at <= problem.lowest() || last->at >= problem.highest()) return {fit_status::not_bracketed};

  const auto excess = [&](double log_ec50) { return squares_at(log_ec50) - most_squares; };
  const hill_problem::curve fitted = problem.curve_at(best.at, log_slope);
  return {.ec50 = std::exp(best.at),
          .low = std::exp(root_of(excess, (first - 1)->at, first->at)),
          .high = std::exp(root_of(excess, last->at, (last + 1)->at)),
          .slope = std::exp(log_slope),
          .start = fitted.start,
          .plateau = fitted.plateau};
}

}  // namespace spikemine::study
