#include "core/numerics.hpp"

#include <cmath>

#include "test/support/test.hpp"

namespace spikemine::test {

TEST_CASE("a Poisson tail is a chance for any count and mean", "[core]") {
  CHECK(std::abs(poisson_tail(2, 1) - (1 - 2 * std::exp(-1.0))) < 1e-12);
  for (const double count : {171.0, 200.0, 5000.0, 2e9}) {
    CAPTURE(count);
    for (const double mean : {0.0, 1e-300, 1e-12, 1e-3}) CHECK(poisson_tail(count, mean) == 0);
    CHECK(std::abs(poisson_tail(count, count) - 0.5) < 0.02);
    CHECK(poisson_tail(count, 1e15) == 1);
  }
}

}  // namespace spikemine::test
