#include <algorithm>

#include "api/snp_jobs.hpp"
#include "test/snp/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using counts = std::vector<snp::spike_count>;

void check_run(backend& where, const plain_system& system, std::uint32_t steps, std::uint32_t seed, bool in_detail) {
  const snp::run_result expected = reference_run(system, steps, seed);
  const snp::run_result found = snp::run_on(where, to_model(system), {steps, seed, in_detail, in_detail});
  REQUIRE(found.steps == expected.steps);
  REQUIRE(found.halted == expected.halted);
  REQUIRE(found.spikes == expected.spikes);
  REQUIRE(found.outputs == expected.outputs);
  REQUIRE(found.anti_spikes == expected.anti_spikes);
  REQUIRE(found.anti_outputs == expected.anti_outputs);
  REQUIRE(found.lost_spikes == expected.lost_spikes);
  if (!in_detail) return;
  REQUIRE((found.trace == expected.trace));
  REQUIRE((found.firings == expected.firings));
}

void check_ensemble(backend& where, const plain_system& system, std::uint32_t runs, std::uint32_t steps) {
  snp::ensemble_result expected{.total_spikes = std::vector<std::uint64_t>(system.neurons.size())};
  for (std::uint32_t run = 0; run < runs; ++run) {
    const snp::run_result one = reference_run(system, steps, 7, run);
    if (const auto number = number_of(system, one)) ++expected.numbers[*number];
    expected.total_anti_spikes.resize(one.anti_spikes.size());
    for (std::size_t i = 0; i < one.anti_spikes.size(); ++i) expected.total_anti_spikes[i] += one.anti_spikes[i];
    expected.halted += one.halted ? 1 : 0;
    expected.lost_spikes += one.lost_spikes;
    for (std::size_t i = 0; i < one.spikes.size(); ++i) expected.total_spikes[i] += one.spikes[i];
  }
  const snp::ensemble_result found = snp::run_many_on(where, to_model(system), runs, {steps, 7});
  REQUIRE((found.numbers == expected.numbers));
  REQUIRE(found.halted == expected.halted);
  REQUIRE(found.lost_spikes == expected.lost_spikes);
  REQUIRE(found.total_spikes == expected.total_spikes);
  REQUIRE(found.total_anti_spikes == expected.total_anti_spikes);
}

}  // namespace

TEST_CASE("a run of a random system is the reference's", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    check_run(where, random_system(seed, {.neurons = 2 + seed % 9, .outputs = seed % 3}), seed % 50, seed,
              seed % 4 == 0);
  }
}

TEST_CASE("in every mode, with anti-spikes or not, runs are the reference's", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 18 * 16; ++seed) {
    CAPTURE(seed);
    const plain_system system =
        random_system(seed, in_some_mode({.neurons = 2 + seed % 11, .outputs = 1 + seed / 18 % 2}, seed));
    check_run(where, system, 5 + seed % 23, seed, seed % 5 < 2);
    if (seed < 18 * 4 && system.outputs.size() == 1) check_ensemble(where, system, 33, 12);
  }
  for (const int seed : {1, 3, 4, 11, 12, 14, 17}) {  // on several threads and blocks
    CAPTURE(seed);
    check_run(where, random_system(seed, in_some_mode({.neurons = 1100, .outputs = 3}, seed)), 5, seed, false);
  }
  check_ensemble(where, random_system(2, in_some_mode({.neurons = 70}, 12)), 9, 6);
  check_ensemble(where, random_system(3, in_some_mode({.neurons = 2100}, 10)), 2, 2);
}

TEST_CASE("a long list of rules for exact counts runs as in the reference", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    plain_system system{
        .neurons = {{.spikes = 70, .rules = {{1, 1, 1, 1}}, .synapses = {{1, 1 + seed}}}, {.synapses = {{1, 17}}}},
        .outputs = {1}};
    for (int count = 2; count < 120; count += 1 + count % 31 / 30)
      system.neurons[1].rules.push_back({count, 0, count, count / 3 % 4, count % 13 / 12});
    if (seed % 2 == 1) std::swap(system.neurons[1].rules[3], system.neurons[1].rules[90]);
    check_run(where, system, 80, 0, false);
    REQUIRE(snp::explore_on(where, to_model(system), {}).unused_rules ==
            reference_search(system, {}).result.unused_rules);
  }
}

TEST_CASE("large and densely wired systems run as in the reference", "[snp][backend]") {
  backend where(device_under_test());
  check_run(where, random_system(1, {.neurons = 1537, .outputs = 40}), 30, 1, true);
  check_run(where, random_system(2, {.neurons = 1100, .most_synapses = 90}), 12, 2, false);
  check_run(where, random_system(3, {.neurons = 6, .outputs = 2}), 4200, 3, false);  // several batches
}

TEST_CASE("without delays and inputs, a step is the matrix equation", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 50; ++seed) {
    CAPTURE(seed);
    const snp::model system =
        to_model(random_system(seed, {.neurons = 7, .delays = false, .inputs = false, .outputs = 0}));
    const snp::transition_matrix matrix = snp::matrix(system);
    const snp::run_result result = snp::run_on(where, system, {.steps = 20, .trace = true});
    counts configuration(system.initial_spikes().begin(), system.initial_spikes().end());
    for (const std::vector<snp::rule_number>& spiking : result.trace.rules) {
      for (const snp::rule_number rule : spiking) {
        for (auto i = matrix.row_starts[rule - 1]; i < matrix.row_starts[rule]; ++i) {
          configuration[matrix.columns[i]] += matrix.values[i];
        }
      }
    }
    REQUIRE(configuration == result.spikes);
  }
}

TEST_CASE("many runs add up as the reference's do", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    check_ensemble(where, random_system(seed, {.neurons = 2 + seed % 7}), seed == 0 ? 800 : 33, 15);
  }
  check_ensemble(where, random_system(1, {.neurons = 24}), 33, 6);
  check_ensemble(where, random_system(2, {.neurons = 70}), 33, 6);   // too large for shared memory
  check_ensemble(where, random_system(3, {.neurons = 2100}), 2, 6);  // too large for one thread
}

TEST_CASE("a closed neuron loses spikes, and that is reported", "[snp][backend]") {
  const snp::model system = model_from(R"(@mu = s, x; @ms(s) = a*6; @ms(x) = a; @marcs = (s,x); @mout = x;
                                          [a --> a]'s "a+"; [a --> a]'x "a+" :: 2;)");
  std::string warning;
  execution where = device_under_test();
  where.on_warning = [&](std::string_view message) { warning = message; };
  const snp::run_result result = snp::run(system, {}, where);
  CHECK(result.outputs[0] == counts{0, 0, 1, 0, 0, 1, 0, 0, 1});
  CHECK(warning == "4 spikes lost at closed neurons, the first at \"x\" in step 1");
}

TEST_CASE("a count that would overflow is an error", "[snp][backend]") {
  backend where(device_under_test());
  const snp::model system = model_from(R"(@mu = s, x; @ms(s) = a*9; @marcs = (s,x); [a --> a*(10^9)]'s "a+";)");
  const auto names_it = contains("neuron \"x\" would overflow in step 3");
  CHECK(snp::run_on(where, system, {.steps = 2}).spikes == counts{7, 2'000'000'000});
  CHECK_THAT(message_of<limit_error>([&] { snp::run_on(where, system, {}); }), names_it);
  CHECK_THAT(message_of<limit_error>([&] { snp::run_many_on(where, system, 3, {}); }), names_it);
  CHECK_THAT(message_of<limit_error>([&] { snp::explore_on(where, system, {}); }), names_it);
  CHECK_THAT(message_of<limit_error>([] { model_from("@mu = s, s, x; @marcs = (s,x); [a --> a*(2^30)]'s;"); }),
             contains("could overflow"));
}

TEST_CASE("anti-spikes reach the limit of a count, and no further", "[snp][backend]") {
  backend where(device_under_test());
  const auto falling_by = [](const std::string& last) {
    return model_from("@mu = s, x; @ms(s) = a*2; @marcs = (s,x); [a --> _a*(2^30)]'s \"aa\"; [a --> _a*(" + last +
                      ")]'s;");
  };
  CHECK(snp::run_on(where, falling_by("2^30-1"), {}).anti_spikes == counts{0, snp::max_spikes});
  CHECK(snp::explore_on(where, falling_by("2^30-1"), {.find = "x == -2147483647"}).answer == snp::verdict::found);
  const auto names_it = contains("neuron \"x\" would overflow in step 2");
  CHECK_THAT(message_of<limit_error>([&] { snp::run_on(where, falling_by("2^30"), {}); }), names_it);
  CHECK_THAT(message_of<limit_error>([&] { snp::run_many_on(where, falling_by("2^30"), 3, {}); }), names_it);
  CHECK_THAT(message_of<limit_error>([&] { snp::explore_on(where, falling_by("2^30"), {}); }), names_it);
}

TEST_CASE("the sorters sort", "[snp][backend]") {
  backend where(device_under_test());
  std::vector<std::int64_t> values(256);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = i * i * 7 % 41;
  counts sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  for (const auto& [family, extra_steps] : {std::pair{"sorter", 1U}, {"bitonic", 71U}}) {
    const snp::run_result result = snp::run_on(where, snp::generate(family, {.values = values}), {});
    CHECK(counts(result.spikes.end() - 256, result.spikes.end()) == sorted);
    CHECK(result.steps == sorted.back() + extra_steps);
  }
}

TEST_CASE("a glider of Life crosses the torus", "[snp][backend]") {
  snp::model life = snp::generate("life", {.size = 6});
  for (int cell = 0; cell < 36; ++cell) {
    const bool alive = cell == 1 || cell == 8 || (cell >= 12 && cell <= 14);
    life.set_spikes("c{" + std::to_string(cell) + "}", alive ? 5 : 0);
  }
  const snp::run_result result = snp::run(life, {.steps = 4 * 7}, device_under_test());
  std::vector<int> alive;
  for (int cell = 0; cell < 36; ++cell) {
    if (result.spikes[cell] >= 5 && result.spikes[cell] <= 7) alive.push_back(cell);
  }
  CHECK(alive == std::vector{8, 15, 19, 20, 21});
}

}  // namespace spikemine::test
