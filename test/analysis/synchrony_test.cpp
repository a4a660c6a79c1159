#include <algorithm>

#include "analysis/prepare.hpp"
#include "api/well_counters.hpp"
#include "test/analysis/trains.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// Cutts and Eglen's definition, a millisecond at a time. `part_of` numbers the stretches between excluded times.
double plain_sttc(const std::vector<tick>& a, const std::vector<tick>& b, tick window, tick length, auto part_of) {
  const auto is_near = [&](const std::vector<tick>& spikes, tick time) {
    return std::ranges::any_of(
        spikes, [&](tick each) { return std::abs(each - time) <= window && part_of(each) == part_of(time); });
  };
  const auto half = [&](const std::vector<tick>& spiking, const std::vector<tick>& tiled) {
    double covered = 0, observed = 0;
    for (tick time = millisecond / 2; time < length; time += millisecond) {
      observed += part_of(time) >= 0 ? 1 : 0;
      covered += is_near(tiled, time) ? 1 : 0;
    }
    const double near =
        static_cast<double>(std::ranges::count_if(spiking, [&](tick time) { return is_near(tiled, time); })) /
        static_cast<double>(spiking.size());
    return near == 1 ? 1 : (near - covered / observed) / (1 - near * covered / observed);
  };
  return (half(a, b) + half(b, a)) / 2;
}

TEST_CASE("the STTC is that of its definition, and no tile reaches over excluded time", "[analysis][backend]") {
  random_source random(1);
  for (const tick window : {millisecond, 5 * millisecond, 30 * millisecond, 2 * second}) {
    const time_interval gap{400 * millisecond, 410 * millisecond};
    const auto part_of = [&](tick time) { return time < gap.from ? 0 : time >= gap.to ? 1 : -1; };
    train_list trains = clumpy_trains(4, second, 150, random);
    const analysis_options options{
        .exclude_times = {gap}, .only = {"measures"}, .span = time_interval{0, second}, .sttc_window = window};
    const analysis_result result = analyze(recording_of_trains(trains), options, device_under_test());
    for (std::vector<tick>& own : trains) std::erase_if(own, [&](tick time) { return part_of(time) < 0; });
    const table pairs = table_of(result, "pairs");
    REQUIRE(pairs.rows.size() == 6);
    double sum = 0;
    for (std::size_t row = 0; row < pairs.rows.size(); ++row) {
      const auto train_of = [&](const char* end) {
        return trains.at(std::stoi(std::get<std::string>(pairs.at(row, end))));
      };
      const double expected = plain_sttc(train_of("first"), train_of("second"), window, second, part_of);
      CHECK(number_at(pairs, row, "sttc") == Approx(expected).margin(1e-7));
      sum += expected;
    }
    CHECK(number_at(table_of(result, "measures"), 0, "sttc") == Approx(sum / 6).margin(1e-7));
  }
}

TEST_CASE("spikes are counted in tiles at every shift around the circle", "[analysis][backend]") {
  random_source random(2);
  backend device(device_under_test());
  // Many channels need several groups on the CPU, and many tiles several rounds on the GPU.
  for (const auto& [channels, length] : {std::pair{2, 50 * second}, {5, second}, {110, 300 * millisecond}}) {
    const recording spikes = recording_of_trains(clumpy_trains(channels, length, 200, random));
    const analysis_options options{.exclude_times = {{100 * millisecond, 120 * millisecond}}, .keep_noise = true};
    const analysis::well culture = analysis::prepare(spikes, options, device.host()).wells[0];
    const analysis::tiled_well tiled(*culture.all_spikes, *culture.observed, 4 * millisecond);
    const std::vector<tick> shifts{
        0, 1, 7 * millisecond, tiled.length / 2, tiled.length - 4 * millisecond, tiled.length - 1};
    const std::size_t size = tiled.channel_count();
    std::vector<std::uint32_t> expected(shifts.size() * size * size);
    for (std::size_t row = 0; row < shifts.size() * size; ++row) {
      for (std::size_t spike = 0; spike < tiled.times.size(); ++spike) {
        const tick moved = (tiled.times[spike] + shifts[row / size]) % tiled.length;
        for (const time_interval& tile : tiled.tiles_of(row % size))
          expected[row * size + tiled.channels[spike]] += tile.from <= moved && moved < tile.to ? 1 : 0;
      }
    }
    CHECK((counters_on(device).tile_counter_for(tiled)->count(shifts) == expected));
  }
}

TEST_CASE("about one independent pair in twenty is an edge, and copies always are", "[analysis][backend]") {
  random_source random(3);
  train_list trains = clumpy_trains(40, 100 * second, 4000, random);
  trains[1] = trains[0];
  const recording spikes = recording_of_trains(trains);
  const analysis_result result = analyze(spikes, {.only = {"measures"}}, device_under_test());
  const table pairs = table_of(result, "pairs");
  CHECK(pairs.at(0, "sttc") == table::cell(1.0));
  CHECK(pairs.at(0, "p") == table::cell(1.0 / 201));
  CHECK(number_at(table_of(result, "measures"), 0, "edge_density") == Approx(0.05).margin(0.02));
  const execution one_thread{.device = device_choice::cpu, .threads = 1};
  CHECK(table_of(analyze(spikes, {.only = {"measures"}}, one_thread), "pairs").rows == pairs.rows);
  CHECK_THAT(message_of([&] { analyze(spikes, {.sttc_shifts = 10}); }), contains("no pair can pass --sttc-alpha"));
}

TEST_CASE("a coarse clock makes no edges", "[analysis][backend]") {
  random_source random(5);
  train_list trains(20);
  for (std::vector<tick>& own : trains) {
    for (int spike = 0; spike < 600; ++spike) own.push_back(random.between(0, 30'000) * millisecond);
  }
  const analysis_options options{.only = {"measures"}, .sttc_window = 2 * millisecond, .sttc_shifts = 40};
  CHECK(number_at(table_of(analyze(recording_of_trains(trains), options, device_under_test()), "measures"), 0,
                  "edge_density") < 0.1);
}

TEST_CASE("the pairs of a large array are listed only when asked for", "[analysis][backend]") {
  random_source random(4);
  const recording spikes = recording_of_trains(clumpy_trains(257, 2 * second, 1500, random));
  const analysis_result brief = analyze(spikes, {.only = {"measures"}}, device_under_test());
  CHECK(table_of(brief, "pairs").rows.empty());
  const analysis_result whole = analyze(spikes, {.only = {"measures"}, .all_pairs = true}, device_under_test());
  const table pairs = table_of(whole, "pairs");
  REQUIRE(pairs.rows.size() == 257 * 256 / 2);
  CHECK(pairs.at(pairs.rows.size() - 1, "first") == table::cell("255"));
  CHECK(pairs.at(pairs.rows.size() - 1, "second") == table::cell("256"));
  CHECK(brief.wells[0].measures == whole.wells[0].measures);
}

}  // namespace
}  // namespace spikemine::test
