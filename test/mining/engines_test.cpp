#include "api/engines.hpp"

#include "core/random.hpp"
#include "mining/lists/tile_kernels.hpp"
#include "test/mining/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

struct variant {
  std::string name;
  mining_engine engine;
  engine_tuning tuning;
  bool preelim = true;
};

/// Every engine and every path within one. Tiles and segments are cut far shorter than an occurrence.
std::vector<variant> all_variants() {
  using enum mining_engine;
  std::vector<variant> variants{{"lists", lists, {}},
                                {"walk", lists, {.lists = {list_method::walk}}},
                                {"table", lists, {.lists = {list_method::table}}},
                                {"bound", lists, {.lists = {.bound = true}}},
                                {"bound in small pieces", lists, {.lists = {.bound = true, .piece_bytes = 512}}}};
  for (std::size_t set = 0; !testing_gpu() && set < usable_tile_kernels().size(); ++set) {
    const std::string name(usable_tile_kernels()[set].instruction_set);
    variants.push_back({"small tiles on " + name, lists, {.lists = {list_method::table, 7, set}}});
  }
  for (const bool preelim : {true, false}) {
    variants.push_back({"ptpe", ptpe, {}, preelim});
    variants.push_back({"mtpe", mtpe, {}, preelim});
    variants.push_back({"mtpe with tiny segments", mtpe, {.segments = 150}, preelim});
    variants.push_back({"hybrid", hybrid, {.crossover = crossover_fit{0, testing_gpu() ? 1e-4 : 1e-2, 0}}, preelim});
  }
  return variants;
}

void check_all_variants(backend& where, const mining_case& given, const episode_lines& expected) {
  for (const variant& each : all_variants()) {
    CAPTURE(each.name, each.preelim);
    mining_options options = given.options;
    options.engine = each.engine;
    options.preelim = each.preelim;
    REQUIRE(lines_of(mine_on(where, given.spikes, options, each.tuning).episodes, given.spikes) == expected);
  }
}

void check_against_reference(const mining_case& given) {
  backend where(device_under_test());
  const episode_lines expected = reference_mine(given.spikes, given.options);
  REQUIRE(expected.size() > given.spikes.channels().size());
  check_all_variants(where, given, expected);
}

/// `spikes` spikes at random on `channel_count` channels, `pace` apart on average, with a silence after every `burst`.
recording random_firing(std::size_t channel_count, std::size_t spikes, tick pace, std::size_t burst) {
  random_source random(channel_count);
  std::vector<channel> channels;
  channels.reserve(channel_count);
  for (std::size_t i = 0; i < channel_count; ++i) channels.push_back({std::to_string(i)});
  std::vector<tick> times{0};
  std::vector<channel_id> ids{0};
  while (times.size() < spikes) {
    times.push_back(times.back() + random.between(0, 2 * pace) + (times.size() % burst == 0 ? second : 0));
    ids.push_back(std::min(random.below(channel_count), random.below(channel_count * 2)));
  }
  return {channels, times, ids};
}

}  // namespace

TEST_CASE("every engine mines as the reference does", "[mining][backend]") {
  backend where(device_under_test());
  std::size_t long_episodes = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const mining_case given = random_mining_case(seed);
    const episode_lines expected = reference_mine(given.spikes, given.options);
    long_episodes +=
        std::ranges::count_if(expected, [](const std::string& line) { return std::ranges::count(line, ']') > 1; });
    check_all_variants(where, given, expected);
  }
  CHECK(long_episodes > 1000);
}

TEST_CASE("every engine handles a recording with nothing to find", "[mining][backend]") {
  backend where(device_under_test());
  const mining_options options{.gaps = {{0, 5 * millisecond}}, .min_count = 1};
  check_all_variants(where, {recording(), options}, {});
  check_all_variants(where, {recording({{"silent"}}, {}, {}), options}, {});
  check_all_variants(where, {recording_of("A:3"), options}, {"A: 1"});
}

TEST_CASE("an episode can be frequent when one without its middle channel is not", "[mining][backend]") {
  backend where(device_under_test());
  check_all_variants(where,
                     {recording_of("A:0 B:4 C:8 A:20 B:24 C:28"), {.gaps = {{0, 5 * millisecond}}, .min_count = 2}},
                     {"A: 2", "B: 2", "C: 2", "A (0,5] B: 2", "B (0,5] C: 2", "A (0,5] B (0,5] C: 2"});
}

TEST_CASE("every engine is exact where each occurrence decides the next, to any depth", "[mining][backend]") {
  std::string metronome;
  for (int beat = 0; beat < 200; ++beat) metronome += " A:" + std::to_string(beat);
  check_against_reference(
      {recording_of(metronome),
       {.gaps = {{2 * millisecond, 3 * millisecond}}, .min_count = 4, .max_size = 12, .repeats = true}});
}

TEST_CASE("every engine is exact in bursts with hundreds of spikes to a window", "[mining][backend]") {
  check_against_reference(
      {random_firing(2, 700, 3, 1000), {.gaps = {{820, 830}}, .min_count = 1, .max_size = 3, .repeats = true}});
}

TEST_CASE("every engine is exact with more channels than a vector or a warp has lanes", "[mining][backend]") {
  check_against_reference(
      {random_firing(70, 1500, 10, 100), {.gaps = {{0, 150}}, .min_count = 3, .max_size = 2, .repeats = true}});
}

TEST_CASE("engines agree on recordings too large for the reference", "[mining][backend]") {
  const mining_case given = GENERATE(
      mining_case{random_firing(6, 30'000, 10, 900), {.gaps = {{0, 40}, {30, 70}}, .min_count = 1150, .repeats = true}},
      mining_case{random_firing(800, 4'000, 10, 900), {.gaps = {{0, 400}}, .min_count = 3, .max_size = 3}},
      mining_case{random_firing(3, 70'000, 1, 100'000),
                  {.gaps = {{0, 3}, {67'000, 67'002}}, .min_count = 1, .max_size = 2}});
  backend plain({.device = device_choice::cpu, .threads = 1});
  const episode_set expected = mine_on(plain, given.spikes, given.options, {.lists = {list_method::walk}}).episodes;
  REQUIRE(expected.size() > given.spikes.channels().size());

  execution tight = device_under_test();
  tight.memory_limit = GENERATE(0, 8 << 20);
  backend where(tight);
  for (const variant& each : {variant{"table", mining_engine::lists, {.lists = {list_method::table}}},
                              variant{"walk", mining_engine::lists, {.lists = {list_method::walk}}},
                              variant{"bound", mining_engine::lists, {.lists = {.bound = true}}},
                              variant{"hybrid", mining_engine::hybrid, {}}}) {
    CAPTURE(each.name, tight.memory_limit, given.spikes.size());
    mining_options options = given.options;
    options.engine = each.engine;
    CHECK(lines_of(mine_on(where, given.spikes, options, each.tuning).episodes, given.spikes) ==
          lines_of(expected, given.spikes));
  }
}

TEST_CASE("levels account for every candidate, and PreElim removes some", "[mining][backend]") {
  const recording spikes = random_firing(6, 5000, 10, 900);
  mining_options options{.gaps = {{0, 40}}, .min_count = 150, .engine = mining_engine::ptpe};
  options.preelim = GENERATE(true, false);
  const mining_result result = mine(spikes, options, device_under_test());
  REQUIRE(result.levels.size() > 2);
  CHECK(result.levels[1].candidates == 6 * 5);
  CHECK(result.levels[1].engine == "ptpe");
  std::uint64_t frequent = 0;
  std::uint64_t by_preelim = 0;
  for (const level_report& level : result.levels) {
    CHECK(level.candidates == level.removed_by_preelim + level.removed_by_count + level.frequent);
    frequent += level.frequent;
    by_preelim += level.removed_by_preelim;
  }
  CHECK(frequent == result.episodes.size());
  CHECK((by_preelim > 0) == options.preelim);
}

TEST_CASE("the hybrid switches at the crossover, level by level", "[mining][backend]") {
  backend where(device_under_test());
  const recording spikes = random_firing(6, 5000, 10, 900);
  const mining_options options{.gaps = {{0, 40}}, .min_count = 50, .max_size = 3, .engine = mining_engine::hybrid};
  const auto engines_with = [&](crossover_fit fit) {
    const auto levels = mine_on(where, spikes, options, {.crossover = fit}).levels;
    return levels.at(1).engine + " " + levels.at(2).engine;
  };
  CHECK(engines_with({0, 0, 0}) == "ptpe ptpe");
  CHECK(engines_with({-9, 0}) == "mtpe mtpe");
  CHECK(engines_with({0, 1}) == "mtpe mtpe");
  CHECK(engines_with({6, -2, 0}) == "mtpe ptpe");
}

}  // namespace spikemine::test
