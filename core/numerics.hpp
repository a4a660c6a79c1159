#pragma once

// What the statistics take from Boost.Math, which is slow to compile and so is included by one file.

#include <functional>
#include <limits>

namespace spikemine {

/// A table shows it as an empty cell.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// P(X > x), for the standard normal, Student's t and Fisher's F.
double normal_above(double z);
double t_above(double t, double degrees);
double f_above(double f, double degrees_above, double degrees_below);

/// The x for which P(X > x) is `tail`.
double normal_critical(double tail);
double t_critical(double tail, double degrees);

/// The chance that a Poisson count is at least `count`, which is 1 or more.
double poisson_tail(double count, double mean);

struct minimum {
  double at = 0;
  double value = 0;
};

/// A local minimum between `from` and `to` by Brent's method, placed to about four digits.
minimum minimum_of(const std::function<double(double)>& function, double from, double to);

/// Where `function` is zero. It has opposite signs at `from` and at the greater `to`.
double root_of(const std::function<double(double)>& function, double from, double to);

}  // namespace spikemine
