#include "core/numerics.hpp"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

namespace spikemine {
namespace {

namespace math = boost::math;

/// By default Boost computes in long double, which is several times slower and differs between processors.
using in_double = math::policies::policy<math::policies::promote_double<false>>;
using normal_law = math::normal_distribution<double, in_double>;
using t_law = math::students_t_distribution<double, in_double>;
using f_law = math::fisher_f_distribution<double, in_double>;

}  // namespace

double normal_above(double z) { return cdf(complement(normal_law(), z)); }

double t_above(double t, double degrees) { return cdf(complement(t_law(degrees), t)); }

double f_above(double f, double degrees_above, double degrees_below) {
  if (std::isinf(f)) return 0;
  return f > 0 ? cdf(complement(f_law(degrees_above, degrees_below), f)) : 1;
}

double normal_critical(double tail) { return quantile(complement(normal_law(), tail)); }

double t_critical(double tail, double degrees) { return quantile(complement(t_law(degrees), tail)); }

double poisson_tail(double count, double mean) {
  // Where the mean is next to nothing, Boost divides by the count's factorial. If that overflows, the chance is 0.
  using policy =
      math::policies::normalise<in_double, math::policies::overflow_error<math::policies::ignore_error>>::type;
  return math::gamma_p(count, mean, policy());
}

minimum minimum_of(const std::function<double(double)>& function, double from, double to) {
  constexpr int bits = 16;
  const auto [at, value] = math::tools::brent_find_minima(function, from, to, bits);
  return {at, value};
}

double root_of(const std::function<double(double)>& function, double from, double to) {
  constexpr double tolerance = 1e-5;
  std::uintmax_t most_steps = 60;
  const auto is_narrow = [](double low, double high) { return high - low < tolerance; };
  const auto [low, high] = math::tools::toms748_solve(function, from, to, is_narrow, most_steps);
  return (low + high) / 2;
}

}  // namespace spikemine
