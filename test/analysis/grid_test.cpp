#include <cmath>

#include <spikemine/analyze.hpp>

#include "analysis/grid.hpp"
#include "core/random.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// Spikes in the frames of a clock, written in a unit, and some `strays` at any multiple of that unit.
std::vector<tick> clocked(double hertz, tick unit, int spikes, int strays = 0, std::uint64_t seed = 1) {
  constexpr tick length = 60 * second;
  random_source random(seed);
  std::vector<tick> times;
  for (int spike = 0; spike < spikes + strays; ++spike) {
    const auto time = static_cast<double>(random.between(0, length));
    const double framed = spike < spikes ? std::round(time * hertz / second) * second / hertz : time;
    times.push_back(std::llround(framed / unit) * unit);
  }
  std::ranges::sort(times);
  return times;
}

TEST_CASE("a clock's grid is found through rounding and stray spikes", "[analysis]") {
  const double hertz = GENERATE(30.0, 300.0, 437.0, 500.0, 600.0);
  const tick unit = GENERATE(1 * microsecond, 100 * microsecond, 1 * millisecond);
  const int strays = GENERATE(0, 1, 100);
  CAPTURE(hertz, unit, strays);
  CHECK(analysis::grid_of(clocked(hertz, unit, 6000, strays)) == Approx(second / hertz).epsilon(3e-3));
}

TEST_CASE("times without a grid show none but their unit", "[analysis]") {
  const tick unit = GENERATE(1 * microsecond, 80 * microsecond, 1 * millisecond);
  const int spikes = GENERATE(200, 6000, 60'000);
  CAPTURE(unit, spikes);
  CHECK(analysis::grid_of(clocked(1, unit, 0, spikes)) == unit);

  std::vector<tick> chains;
  for (const tick start : clocked(1, microsecond, 0, 100)) {
    for (tick step = 0; step < 30; ++step) chains.push_back(10 * start + 1 + step * 3 * millisecond);
  }
  std::ranges::sort(chains);
  CHECK(analysis::grid_of(chains) <= 10 * microsecond);
}

TEST_CASE("each well has its own clock, and its grid makes no links", "[analysis]") {
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (channel_id id = 0; id < 8; ++id) {
    channels.push_back({std::to_string(id), id < 4 ? "A1" : "B1"});
    for (const tick time : clocked(id < 4 ? 600 : 25'000, id < 4 ? 100 * microsecond : microsecond, 5000, 1, id))
      times.push_back(time);
    ids.resize(times.size(), id);
  }
  const analysis_result result = analyze(recording(channels, times, ids));
  CHECK(result.wells[0].bin_width == Approx(second / 600.0).epsilon(1e-3));
  CHECK(result.wells[1].bin_width == millisecond);
  CHECK(result.wells[0].links.empty());
  CHECK(result.warnings.empty());
}

TEST_CASE("too few digits for the delays are named", "[analysis]") {
  const auto warnings_for = [](tick early_unit, tick late_unit) {
    std::vector<tick> times = clocked(1, early_unit, 0, 300);
    for (const tick time : clocked(1, late_unit, 0, 300)) times.push_back(1000 * second + time);
    return analyze(recording({{"a"}}, times, std::vector<channel_id>(times.size()))).warnings;
  };
  CHECK(warnings_for(millisecond, millisecond).empty());
  CHECK_THAT(warnings_for(millisecond, 10 * millisecond).at(0),
             contains("from 1000 s on have too few digits for delays under 10 ms"));
  CHECK_THAT(warnings_for(10 * millisecond, 10 * millisecond).at(0), contains("the times have too few digits"));
}

}  // namespace
}  // namespace spikemine::test
