#include <map>

#include "bench/watch.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {

TEST_CASE("bench watch loses no spike, and times every trigger", "[bench][watch]") {
  const auto result =
      bench::run_watch_benchmark({.channels = 40, .seconds = 1, .flood_rate = 4000}, device_under_test());
  std::map<std::string, double> values;
  for (const auto& row : result.measurements.rows)
    values[std::get<std::string>(row[0]) + ' ' + std::get<std::string>(row[1])] = std::get<double>(row[2]);
  CHECK(values.at("intake lost") == 0);
  CHECK(values.at("backlog skipped") == 0);
  CHECK(values.at("refresh samples") == 60);
  CHECK(values.at("trigger samples") == 200);
}

}  // namespace spikemine::test
