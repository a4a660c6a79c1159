#include <spikemine/recording_file.hpp>

#include "test/analysis/trains.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

train_list quiet_trains(std::size_t channels, random_source& random) {
  train_list trains(channels);
  for (std::vector<tick>& own : trains) {
    for (int spike = 0; spike < 40; ++spike) own.push_back(random.between(0, 20 * second));
  }
  return trains;
}

TEST_CASE("a glitch on the electrodes of one well is left out of that well alone", "[analysis]") {
  random_source random(1);
  train_list trains = quiet_trains(32, random);
  for (std::size_t i = 16; i < 32; ++i) trains[i].push_back(5 * second + random.between(0, 400 * microsecond));
  const recording plate = recording_of_trains(trains, 16);
  const analysis_result result = analyze(plate);
  const table excluded = table_of(result, "excluded");
  REQUIRE(excluded.rows.size() == 1);
  CHECK(excluded.at(0, "well") == table::cell("A2"));
  CHECK(excluded.at(0, "reason") == table::cell("noise"));
  CHECK(number_at(excluded, 0, "start_s") == Approx(4.999).margin(0.001));
  CHECK(result.wells[0].spikes == 16 * 40);
  CHECK(result.wells[1].spikes == 16 * 40);
  const table wells = table_of(result, "wells");
  CHECK(number_at(wells, 0, "duration_s") - number_at(wells, 1, "duration_s") == Approx(0.0024).margin(0.0005));
  REQUIRE(result.warnings.size() == 1);
  CHECK_THAT(result.warnings[0], contains("many electrodes") && contains("A2") && contains("--keep-noise"));

  const analysis_result kept = analyze(plate, {.keep_noise = true});
  CHECK(kept.spikes.size() == plate.size());
  CHECK(kept.warnings.empty());
}

TEST_CASE("noise on a few electrodes of many wells is left out of the plate", "[analysis]") {
  random_source random(2);
  train_list trains = quiet_trains(24, random);
  for (const tick pulse : {5000, 5020, 5040, 9000}) {
    for (std::size_t i = 0; i < 24; i += 2)
      trains[i].push_back(pulse * millisecond + random.between(0, 400 * microsecond));
  }
  const analysis_result result = analyze(recording_of_trains(trains, 2));
  const table excluded = table_of(result, "excluded");
  REQUIRE(excluded.rows.size() == 2);
  CHECK(excluded.at(0, "well") == table::cell(""));
  CHECK(number_at(excluded, 0, "end_s") - number_at(excluded, 0, "start_s") == Approx(0.06).margin(0.002));
  CHECK_THAT(result.warnings.at(0), contains("many wells"));
  const analysis_result alone = analyze(select(recording_of_trains(trains, 2), {.wells = {"A3"}}));
  CHECK(table_of(alone, "excluded").rows == excluded.rows);
  CHECK(alone.wells[0].measures == result.wells[2].measures);
}

TEST_CASE("a glitch that rings is left out whole", "[analysis]") {
  random_source random(4);
  train_list trains = quiet_trains(16, random);
  for (std::vector<tick>& own : trains) {
    for (tick pulse = 0; pulse < 4; ++pulse)
      own.push_back(5 * second + pulse * 1500 * microsecond + random.between(0, 400 * microsecond));
  }
  CHECK(analyze(recording_of_trains(trains)).spikes.size() == 16 * 40);
}

TEST_CASE("neither the sharp onset of a burst, nor its sharp peak, nor a coarse clock is noise", "[analysis]") {
  random_source random(3);
  train_list trains = quiet_trains(16, random);
  for (std::vector<tick>& own : trains) {
    own.push_back(5 * second + random.between(0, 400 * microsecond));
    for (int spike = 0; spike < 6; ++spike)
      own.push_back(5 * second + random.between(3 * millisecond, 80 * millisecond));
  }
  for (std::size_t i = 0; i < trains.size(); ++i) {
    trains[i].push_back(9 * second + random.between(0, 400 * microsecond));
    for (const tick side : {-1, 1}) {
      if (i < 12)
        trains[i].push_back(9 * second + 200 * microsecond + side * (1250 + 160 * static_cast<tick>(i)) * microsecond);
    }
  }
  CHECK(table_of(analyze(recording_of_trains(trains)), "excluded").rows.empty());
  for (std::vector<tick>& own : trains) {
    for (tick& time : own) time -= time % (100 * millisecond);
  }
  CHECK(table_of(analyze(recording_of_trains(trains)), "excluded").rows.empty());
}

}  // namespace
}  // namespace spikemine::test
