#include "study/statistics/pair_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace spikemine::study {
namespace {

/// Sums of weights that are closer than this differ only by rounding, as no weight is under 1.
constexpr double weight_rounding = 1e-6;

}  // namespace

double pair_values::run::at(std::size_t place) const {
  if (rule == less_others) return one - others[others.size() - 1 - place];
  return rule == from_others ? others[place] - one : (one + others[place]) / 2;
}

void pair_values::add_differences(const stratum& plate, double weight) {
  // The time of a search grows with the number of runs, and only with the logarithm of their lengths.
  if (plate.group.size() <= plate.control.size()) {
    for (const double value : plate.group) runs_.push_back({value, plate.control, run::less_others, weight});
  } else {
    for (const double value : plate.control) runs_.push_back({value, plate.group, run::from_others, weight});
  }
  total_weight_ += weight * static_cast<double>(plate.group.size() * plate.control.size());
}

void pair_values::add_averages(std::span<const double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    runs_.push_back({values[i], values.subspan(i), run::averaged, 1});
    total_weight_ += static_cast<double>(values.size() - i);
  }
}

double pair_values::first_beyond(double weight) const {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const run& each : runs_) {
    low = std::min(low, each.at(0));
    high = std::max(high, each.at(each.others.size() - 1));
  }
  // A bisection whose ends are always values that occur.
  while (low < high) {
    const double middle = std::min(std::midpoint(low, high), std::nextafter(high, low));
    double weight_up_to = 0;
    double last_up_to = low;
    double first_above = high;
    for (const run& each : runs_) {
      const auto places = std::views::iota(0U, static_cast<unsigned>(each.others.size()));
      const std::size_t count =
          std::ranges::partition_point(places, [&](unsigned place) { return each.at(place) <= middle; }) -
          places.begin();
      weight_up_to += each.weight * static_cast<double>(count);
      if (count > 0) last_up_to = std::max(last_up_to, each.at(count - 1));
      if (count < each.others.size()) first_above = std::min(first_above, each.at(count));
    }
    if (weight_up_to > weight) {
      high = last_up_to;
    } else {
      low = first_above;
    }
  }
  return low;
}

double pair_values::median() const {
  const double half = total_weight_ / 2;
  return std::midpoint(first_beyond(half - weight_rounding), first_beyond(half + weight_rounding));
}

estimate pair_values::with_interval(double weight) const {
  if (weight < 0) return {.difference = median()};
  return {.difference = median(),
          .low = first_beyond(weight + weight_rounding),
          .high = first_beyond(total_weight_ - weight - weight_rounding)};
}

}  // namespace spikemine::study
