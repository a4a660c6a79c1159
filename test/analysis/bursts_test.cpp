#include <algorithm>

#include <spikemine/recording_file.hpp>

#include "analysis/well.hpp"
#include "test/analysis/trains.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// The start and the duration in ms, and the spikes, of the bursts of an electrode or of the network.
std::vector<std::array<long, 3>> bursts_in(const analysis_result& result, const std::string& label) {
  const table bursts = table_of(result, "bursts");
  std::vector<std::array<long, 3>> found;
  for (std::size_t row = 0; row < bursts.rows.size(); ++row) {
    if (bursts.at(row, "channel") != table::cell(label)) continue;
    found.push_back({std::lround(1000 * number_at(bursts, row, "start_s")),
                     std::lround(1000 * number_at(bursts, row, "duration_s")),
                     std::lround(number_at(bursts, row, "spikes"))});
  }
  return found;
}

/// First says of each interval whether it lies within a burst, and then reads the bursts off.
std::vector<std::array<long, 3>> plain_bursts(const std::vector<tick>& times, const max_interval_limits& limits) {
  std::vector<bool> is_inside(times.size());
  for (std::size_t i = 1; i < times.size(); ++i)
    is_inside[i] = is_inside[i - 1] ? times[i] - times[i - 1] <= limits.end : times[i] - times[i - 1] < limits.begin;
  for (std::size_t last = 1; last + 1 < times.size(); ++last) {
    if (!is_inside[last] || is_inside[last + 1]) continue;
    const auto next = std::find(is_inside.begin() + last + 1, is_inside.end(), true);
    if (next != is_inside.end() && times[next - is_inside.begin() - 1] - times[last] < limits.gap)
      std::fill(is_inside.begin() + last + 1, next, true);
  }
  std::vector<std::array<long, 3>> bursts;
  for (std::size_t first = 0, next = 1; next <= times.size(); ++next) {
    if (next < times.size() && is_inside[next]) continue;
    const tick duration = times[next - 1] - times[first];
    if (next - first >= limits.spikes && duration >= limits.duration)
      bursts.push_back({times[first] / millisecond, duration / millisecond, static_cast<long>(next - first)});
    first = next;
  }
  return bursts;
}

TEST_CASE("both rules find the bursts of a plain reading, with intervals at their limits", "[analysis]") {
  random_source random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const train_list trains = clumpy_trains(1, 3 * second, 40, random);
    const auto drawn = [&](tick low, tick high) { return random.between(low, high) * millisecond; };
    const max_interval_limits limits{drawn(3, 8), drawn(8, 14), drawn(0, 30), drawn(0, 20), 2 + random.below(4)};
    const recording spikes = recording_of_trains(trains);
    CHECK(bursts_in(analyze(spikes, {.only = {"measures"}, .max_interval = limits}), "0") ==
          plain_bursts(trains[0], limits));
    CHECK(bursts_in(analyze(spikes, {.only = {"measures"}, .burst_gap = limits.end, .burst_spikes = limits.spikes}),
                    "0") == plain_bursts(trains[0], {limits.end, limits.end - 1, 0, 0, limits.spikes}));
  }
}

TEST_CASE("no burst and no interval spans excluded time, and what is not defined is empty", "[analysis]") {
  train_list trains(2);
  for (const tick start : {0, 1000, 3000, 3050, 7000}) {
    for (tick spike = 0; spike < 5; ++spike) trains[0].push_back((start + 10 * spike) * millisecond);
  }
  const analysis_result result =
      analyze(recording_of_trains(trains), {.exclude_times = {{3045 * millisecond, 3046 * millisecond}}});
  CHECK(bursts_in(result, "0").size() == 5);
  const table channels = table_of(result, "channels");
  CHECK(number_at(channels, 0, "burst_interval_s") == Approx((0.96 + 1.96 + 3.91) / 3));
  CHECK(number_at(channels, 0, "bursts_per_min") == Approx(5 * 60 / 7.039));
  CHECK(number_at(channels, 1, "bursts") == 0);
  for (const char* name : {"burst_duration_s", "percent_in_bursts", "isi_cv", "sttc", "latency_ms"})
    CHECK(channels.at(1, name) == table::cell());
  CHECK(to_csv(table_of(result, "excluded")) == "well,start_s,end_s,reason\n,3.045,3.046,given\n");
}

/// A burst of 200 ms every 5 s, over random firing at 2 Hz.
train_list bursting_trains(std::size_t channels, random_source& random) {
  train_list trains(channels);
  for (std::vector<tick>& own : trains) {
    for (int spike = 0; spike < 60; ++spike) own.push_back(random.between(0, 30 * second));
    for (int spike = 0; spike < 6 * 8; ++spike)
      own.push_back((2 + spike / 8 * 5) * second + random.between(0, 200 * millisecond));
  }
  return trains;
}

TEST_CASE("the rule by rate finds the same bursts on arrays of any size, and none in random firing", "[analysis]") {
  random_source random(2);
  for (const std::size_t channels : {16, 60, 1024}) {
    CAPTURE(channels);
    train_list trains = bursting_trains(channels, random);
    const auto found = bursts_in(analyze(recording_of_trains(trains), {.only = {"order"}}), "");
    REQUIRE(found.size() == 6);
    for (std::size_t i = 0; i < found.size(); ++i) {
      CHECK(std::abs(found[i][0] - static_cast<long>(2000 + 5000 * i)) <= 40);
      CHECK(std::abs(found[i][1] - 200) <= 80);
    }
    for (std::vector<tick>& own : trains) own.resize(60);
    CHECK(bursts_in(analyze(recording_of_trains(trains), {.only = {"order"}}), "").empty());
  }
}

TEST_CASE("one electrode's bursts are not the network's, though the others fire meanwhile", "[analysis]") {
  random_source random(4);
  train_list trains = bursting_trains(16, random);
  for (std::vector<tick>& own : std::span(trains).subspan(1)) own.resize(60);
  for (int spike = 0; spike < 6 * 30; ++spike)
    trains[0].push_back((2 + spike / 30 * 5) * second + random.between(0, 200 * millisecond));
  CHECK(bursts_in(analyze(recording_of_trains(trains), {.only = {"order"}}), "").size() <= 1);
}

TEST_CASE("bursts that excluded times cut get a warning, and a choice of times shortens a span", "[analysis]") {
  random_source random(5);
  const recording spikes = recording_of_trains(bursting_trains(16, random));
  const analysis_result cut =
      analyze(spikes, {.exclude_times = {{2100 * millisecond, 2102 * millisecond}}, .only = {"measures"}});
  CHECK(bursts_in(cut, "").size() == 7);
  CHECK_THAT(cut.warnings.at(0), contains("each piece counts"));
  CHECK(analyze(select(spikes, {.to = 10 * second}), {.span = time_interval{-second, 30 * second}}).duration ==
        11 * second);
}

TEST_CASE("Axion's plates get Axion's rule, which counts the electrodes that their files omit", "[analysis]") {
  random_source random(3);
  const auto network_bursts = [&](std::size_t electrodes, const analysis_options& options) {
    train_list trains(electrodes);
    for (std::vector<tick>& own : trains) {
      for (int spike = 0; spike < 10; ++spike) own.push_back(random.between(0, 100 * millisecond));
    }
    const analysis_result result = analyze(recording_of_trains(trains, 16), options);
    CHECK(result.wells[0].measures.at("network_burst_method") == table::cell("max-gap"));
    return bursts_in(result, "").size();
  };
  CHECK(network_bursts(6, {}) == 1);
  CHECK(network_bursts(5, {}) == 0);
  CHECK(network_bursts(5, {.network_burst_percent = 30}) == 1);
  CHECK(network_bursts(6, {.network_burst_spikes = 61}) == 0);

  train_list trains(32, {0});
  const analysis_result corner = analyze(select(recording_of_trains(trains, 16), {.channels = {"A1_11", "A1_12"}}));
  CHECK(corner.wells[0].input->electrode_count() == 16);

  const analysis_result dense = analyze(recording_of_trains(bursting_trains(60, random)),
                                        {.only = {"measures"}, .network_burst_method = network_burst_rule::max_gap});
  REQUIRE(dense.warnings.size() == 1);
  CHECK_THAT(dense.warnings[0], contains("--network-burst-method rate"));
}

TEST_CASE("a network spike has more electrodes than the threshold, and its width at half of them", "[analysis]") {
  train_list trains(16);
  for (const tick start : {30, 900, 1500, 2970}) {
    const std::vector<std::size_t> electrodes{2, start == 1500 ? 5U : 8U, 5, 1};
    for (std::size_t bin = 0; bin < electrodes.size(); ++bin) {
      for (std::size_t i = 0; i < electrodes[bin]; ++i)
        trains[i].push_back((start + 3 * static_cast<tick>(bin) + 1) * millisecond);
    }
  }
  const table found = table_of(analyze(recording_of_trains(trains), {.keep_noise = true}), "network_spikes");
  REQUIRE(found.rows.size() == 1);
  CHECK(number_at(found, 0, "time_s") == Approx(0.903));
  CHECK(number_at(found, 0, "electrodes") == 8);
  CHECK(number_at(found, 0, "duration_s") == Approx(0.003 * (4.0 / 6 + 1 + 1.0 / 4)));
}

TEST_CASE("options that contradict one another are refused", "[analysis]") {
  const auto refusal = [](const analysis_options& options) { return message_of([&] { analyze({}, options); }); };
  CHECK_THAT(refusal({.burst_method = burst_rule::max_gap, .max_interval = max_interval_limits()}),
             contains("does not go with"));
  CHECK_THAT(refusal({.burst_method = burst_rule::max_interval, .burst_spikes = 6}), contains("are for max-gap"));
  CHECK_THAT(refusal({.max_interval = max_interval_limits{.end = millisecond}}), contains("END is at least BEGIN"));
  CHECK_THAT(refusal({.span = time_interval{second, second}}), contains("and a later one"));
}

}  // namespace
}  // namespace spikemine::test
