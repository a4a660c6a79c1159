#include <cstdlib>

#include <spikemine/generate.hpp>
#include <spikemine/snp.hpp>

#include "api/calibration.hpp"
#include "api/engines.hpp"
#include "mining/shared_counter.hpp"
#include "test/mining/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// Lines that say that every batch takes ages, so that any is worth sharing.
split_costs with_seconds_per_unit(double cpu, double gpu) {
  const device_costs lines{{0, cpu}, {0, gpu}};
  return {lines, lines};
}

/// Lines on which neither device is much the better. The GPU's unit for a scan is some 1e-9 of the CPU's.
split_costs evenly_matched(mining_engine engine) {
  return with_seconds_per_unit(1e9, engine == mining_engine::lists ? 1e9 : 0.3);
}

/// The device under test in the GPU's place, beside the CPU.
class two_devices {
 public:
  engine_sites sites(const mining_options& options) {
    const auto on_cpu = [&](const event_stream& stream) {
      ++cpu_engines;
      return cpu_counter(host, stream, options, {});
    };
    return {options.engine, on_cpu, on_cpu, [&](const event_stream& stream) {
              return counter_on(second_, stream, options, {.crossover = built_in_crossover});
            }};
  }

  mined_episodes mine(const mining_case& given, const split_costs& costs) {
    shared_search search(sites(given.options), costs);
    mined_episodes mined = mine_level_wise(
        given.spikes, given.options, [&](const event_stream& stream) { return search.counter_for(stream); }, host);
    cpu_share = search.cpu_share();
    return mined;
  }

  job host{{.threads = 2}};
  int cpu_engines = 0;
  double cpu_share = 0;

 private:
  backend second_{device_under_test()};
};

/// Thousands of stems, so that parts have many stripes.
mining_case wide_case(mining_engine engine) {
  return {generate_culture({.channels = 40, .duration = 20 * second}).spikes,
          {.gaps = {{0, 20 * millisecond}}, .min_count = 6, .max_size = 3, .engine = engine}};
}

class cache_folder {
 public:
  cache_folder() { setenv("XDG_CACHE_HOME", files.path().c_str(), 1); }
  ~cache_folder() { unsetenv("XDG_CACHE_HOME"); }

  scratch_folder files;
};

}  // namespace

TEST_CASE("a search that is split between two devices mines as the reference does", "[mining][backend][sharing]") {
  using enum mining_engine;
  two_devices machine;
  int really_split = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    mining_case given = random_mining_case(seed);
    const episode_lines expected = reference_mine(given.spikes, given.options);
    for (const mining_engine engine : {lists, ptpe, mtpe, hybrid}) {
      CAPTURE(seed, engine);
      given.options.engine = engine;
      REQUIRE(lines_of(machine.mine(given, evenly_matched(engine)).episodes, given.spikes) == expected);
      really_split += machine.cpu_share > 0.1 && machine.cpu_share < 0.9 ? 1 : 0;
    }
  }
  CHECK(really_split > 100);
}

TEST_CASE("a wide search gives the same episodes and tallies however it is split", "[mining][backend][sharing]") {
  const mining_case given = wide_case(GENERATE(mining_engine::lists, mining_engine::hybrid));
  const mining_result expected = mine(given.spikes, given.options, {.device = device_choice::cpu});
  REQUIRE(expected.levels.at(1).frequent > 512);
  two_devices machine;
  const mined_episodes mined = machine.mine(given, evenly_matched(given.options.engine));
  CHECK(machine.cpu_share > 0.1);
  CHECK(machine.cpu_share < 0.9);
  CHECK((lines_of(mined.episodes, given.spikes) == lines_of(expected.episodes, given.spikes)));
  CHECK(mined.levels.at(2).removed_by_preelim == expected.levels.at(2).removed_by_preelim);
}

TEST_CASE("the CPU is not even started for a small gain, and takes over from a slow GPU",
          "[mining][backend][sharing]") {
  const mining_case given = wide_case(mining_engine::lists);
  two_devices machine;
  const std::size_t episodes = machine.mine(given, with_seconds_per_unit(1e9, 1e6)).episodes.size();
  CHECK(machine.cpu_share == 0);
  CHECK(machine.cpu_engines == 0);
  mining_case pairs = given;
  pairs.options.max_size = 2;
  machine.mine(pairs, with_seconds_per_unit(1e-3, 1));
  CHECK(machine.cpu_engines == 0);
  CHECK(machine.mine(given, with_seconds_per_unit(1, 1e9)).episodes.size() == episodes);
  CHECK(machine.cpu_share == 1);
}

TEST_CASE("engines are timed in all three places, and only on a batch that fits whole", "[mining][sharing]") {
  struct idle_counter : candidate_counter {
    explicit idle_counter(std::size_t& calls) : calls_(calls) {}
    batch_result count(const candidate_batch& batch) override {
      calls_ += batch.stem_size() == 3 && batch.families.size() >= 16 ? 1 : 0;
      return {};
    }
    std::size_t& calls_;
  };
  std::vector<std::size_t> calls(3);
  const auto site = [&](std::size_t which) {
    return [&calls, which](const event_stream&) { return std::make_unique<idle_counter>(calls[which]); };
  };
  const engine_sites sites{mining_engine::lists, site(0), site(1), site(2)};
  job host({.threads = 2, .memory_limit = 1 << 30});
  CHECK(measure_engine_costs(sites, host).together.gpu.per_unit > 0);
  CHECK(calls[0] >= 4);
  CHECK(calls[1] >= 40);
  CHECK(calls[2] >= calls[1] + 4);
  job tight({.threads = 2, .memory_limit = 64 << 20});
  CHECK_THAT(message_of<limit_error>([&] { measure_engine_costs(sites, tight); }), contains("to time the devices"));
}

TEST_CASE("fitted lines are kept beside the crossover, and damaged ones are passed over", "[mining][sharing]") {
  const cache_folder cache;
  const job host({.on_warning = [](std::string_view message) { FAIL(message); }});
  const split_costs costs{{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
  CHECK_FALSE(load_split_costs("Card", "lists"));
  save_split_costs("Card", "lists", costs);
  CHECK_FALSE(load_crossover("Card", host));
  save_crossover("Card", {1.5, 0.25});
  save_split_costs("Card", "ptpe", with_seconds_per_unit(1, 9));
  CHECK(load_crossover("Card", host).value().a == 1.5);
  CHECK(load_split_costs("Card", "lists").value().alone.gpu.fixed == 3);
  CHECK(load_split_costs("Card", "lists").value().together.cpu.per_unit == 6);
  CHECK(load_split_costs("Card", "ptpe").value().alone.gpu.per_unit == 9);
  CHECK_FALSE(load_split_costs("Card", "mtpe"));
  save_split_costs("Card", "lists", with_seconds_per_unit(-1, 1));
  CHECK_FALSE(load_split_costs("Card", "lists"));

  const std::string deep = R"({"version": 1, "x": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}";
  for (const std::string& damaged : std::vector<std::string>{"{", R"({"version": 1, "split": 7})",
                                                             R"({"version": 1, "split": {"lists": {}}})", deep}) {
    cache.files.write("spikemine/Card.json", damaged);
    CHECK_FALSE(load_split_costs("Card", "lists"));
    save_split_costs("Card", "lists", costs);
    CHECK(load_split_costs("Card", "lists"));
  }
}

TEST_CASE("calls that compute on one device refuse both", "[mining][sharing]") {
  const execution both{.device = device_choice::both};
  CHECK_THAT(message_of([&] { count(recording_of("A:1"), {}, both); }), contains("only mining can use both"));
  CHECK_THAT(message_of([&] { snp::run(snp::generate("pi1", {}), {}, both); }), contains("only mining can use both"));
}

TEST_CASE("mining on both devices times them once, and says what each did", "[mining][gpu][sharing]") {
  const cache_folder cache;
  const mining_case given = wide_case(mining_engine::lists);
  const episode_lines expected =
      lines_of(mine(given.spikes, given.options, {.device = device_choice::cpu}).episodes, given.spikes);
  int timings = 0;
  backend where({.device = device_choice::both,
                 .on_progress = [&](std::string_view line) { timings += line.starts_with("timing") ? 1 : 0; }},
                backend::reach::both_devices);
  for (const bool first : {true, false}) {
    timings = 0;
    const mining_result result = mine_on(where, given.spikes, given.options);
    CHECK((timings > 0) == first);
    CHECK(result.run.device == "both");
    CHECK((lines_of(result.episodes, given.spikes) == expected));
  }
  const mining_result forced =
      mine_on(where, given.spikes, given.options, {.costs = evenly_matched(mining_engine::lists)});
  CHECK(forced.run.cpu_share == Approx(0.5).margin(0.4));
  CHECK((lines_of(forced.episodes, given.spikes) == expected));
}

}  // namespace spikemine::test
