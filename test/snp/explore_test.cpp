#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stop_token>

#include "api/snp_jobs.hpp"
#include "core/random.hpp"
#include "test/snp/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using snp::search_end;
using snp::verdict;
using numbers = std::vector<std::uint32_t>;

void check_counts(const snp::explore_result& found, const snp::explore_result& expected) {
  REQUIRE(found.new_states_per_level == expected.new_states_per_level);
  REQUIRE(found.states == expected.states);
  REQUIRE(found.edges == expected.edges);
  REQUIRE(found.halting == expected.halting);
  REQUIRE(found.unused_rules == expected.unused_rules);
}

execution with_memory(std::uint64_t bytes) {
  execution where = device_under_test();
  where.memory_limit = bytes;
  return where;
}

/// Adds neurons that only hold many spikes, so that a state takes several words.
plain_system padded(plain_system system, int neurons) {
  system.neurons.resize(system.neurons.size() + neurons, {.spikes = 1 << 25});
  return system;
}

/// A search that is complete, or nothing.
std::optional<plain_search> small_complete_search(const plain_system& system) {
  plain_search found = reference_search(system, {40, 150});
  return found.result.end == search_end::complete ? std::optional(std::move(found)) : std::nullopt;
}

/// The states with an endless or a halting computation in which `allowed` holds of every step.
std::set<plain_state> lasting_states(const plain_search& graph, bool may_halt, const auto& allowed) {
  std::set<plain_state> lasting;
  for (const auto& [state, steps] : graph.steps) lasting.insert(state);
  const auto ends = [&](const plain_state& state) {
    const std::vector<plain_step>& steps = graph.steps.at(state);
    return !(may_halt && steps.empty()) && std::ranges::none_of(steps, [&](const plain_step& step) {
      return allowed(step) && lasting.contains(step.next);
    });
  };
  while (std::erase_if(lasting, ends) > 0) {
  }
  return lasting;
}

/// The states with a halting computation in which `allowed` holds of every step.
std::set<plain_state> states_that_can_halt(const plain_search& graph, const auto& allowed) {
  std::set<plain_state> found;
  for (std::size_t before = 1; before != found.size();) {
    before = found.size();
    for (const auto& [state, steps] : graph.steps) {
      const auto leads_there = [&](const plain_step& step) { return allowed(step) && found.contains(step.next); };
      if (steps.empty() || std::ranges::any_of(steps, leads_there)) found.insert(state);
    }
  }
  return found;
}

long shown_in(const plain_system& system, const plain_step& step) {
  return (system.is_environment(system.outputs[0]) ? step.received : step.sent)[system.outputs[0]];
}

numbers reference_totals(const plain_system& system, const plain_search& graph, long up_to) {
  std::set<std::pair<plain_state, long>> seen{{first_state(system), 0}};
  std::set<std::uint32_t> totals;
  for (std::vector open(seen.begin(), seen.end()); !open.empty();) {
    const auto [state, total] = open.back();
    open.pop_back();
    if (graph.steps.at(state).empty()) totals.insert(total);
    for (const plain_step& step : graph.steps.at(state)) {
      const long more = total + std::max(shown_in(system, step), 0L);
      if (more <= up_to && seen.emplace(step.next, more).second) open.emplace_back(step.next, more);
    }
  }
  return {totals.begin(), totals.end()};
}

numbers reference_numbers(const plain_system& system, const plain_search& graph, const snp::numbers_options& options) {
  if (system.is_asynchronous()) return reference_totals(system, graph, options.up_to);
  const auto spikes = [&](const plain_step& step) { return shown_in(system, step) > 0; };
  const auto allowed = [&](const plain_step& step) { return !options.exactly_two || !spikes(step); };
  const std::set<plain_state> good =
      options.require_halting ? states_that_can_halt(graph, allowed) : lasting_states(graph, true, allowed);
  const auto follow = [&](const std::set<plain_state>& from, bool spiking) {
    std::set<plain_state> reached;
    for (const plain_state& state : from) {
      for (const plain_step& step : graph.steps.at(state)) {
        if (spikes(step) == spiking) reached.insert(step.next);
      }
    }
    return reached;
  };
  std::set<plain_state> silent{first_state(system)};
  for (std::size_t before = 0; before != silent.size(); silent.merge(follow(silent, false))) before = silent.size();
  std::set<plain_state> waiting = follow(silent, true);
  numbers found;
  for (std::uint32_t distance = 1; distance <= options.up_to; ++distance, waiting = follow(waiting, false)) {
    if (std::ranges::any_of(follow(waiting, true), [&](const auto& state) { return good.contains(state); })) {
      found.push_back(distance);
    }
  }
  return found;
}

/// The steps of a witness that replays; nothing if none exists.
std::optional<std::size_t> witness_length(backend& where, const snp::model& system, const std::string& conditions) {
  const snp::explore_result result = snp::explore_on(where, system, {.find = conditions});
  REQUIRE(result.answer != verdict::unknown);
  if (result.answer == verdict::none) return std::nullopt;
  return snp::replay(system, result.witness, conditions, {.threads = 1}).steps;
}

}  // namespace

TEST_CASE("the paper's system has 8 states and generates every number from 2", "[snp][backend]") {
  const snp::model pi1 = snp::generate("pi1");
  const snp::explore_result result = snp::explore(pi1, {}, device_under_test());
  check_counts(result, {.states = 8, .edges = 10, .halting = 1, .new_states_per_level = {1, 2, 1, 2, 1, 1}});
  CHECK(result.end == search_end::complete);
  const snp::numbers_result generated = snp::numbers(pi1, {.up_to = 8}, device_under_test());
  CHECK(generated.numbers == numbers{2, 3, 4, 5, 6, 7, 8});
  CHECK(generated.end == search_end::complete);
}

TEST_CASE("a search of a random system is the reference's", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    const int padding = seed % 20 == 0 ? 80 : seed % 3 * 2;  // 80 are too many for shared memory
    const plain_system system = padded(random_system(seed, {.neurons = 2 + seed % 6, .outputs = seed % 2}), padding);
    const snp::search_bounds bounds{static_cast<std::uint32_t>(seed % 25), seed % 20 == 0 ? 60 : 250};
    const snp::explore_result expected = reference_search(system, bounds).result;
    const snp::explore_result found = snp::explore_on(where, to_model(system), {bounds});
    check_counts(found, expected);
    REQUIRE(found.end == expected.end);
  }
}

TEST_CASE("in every mode, with anti-spikes or not, a search is the reference's", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 18 * 10; ++seed) {
    CAPTURE(seed);
    const int padding = seed % 23 == 0 ? 80 : seed % 4;
    const plain_system system =
        padded(random_system(seed, in_some_mode({.neurons = 2 + seed % 5, .outputs = seed / 18 % 2}, seed)), padding);
    const snp::search_bounds bounds{static_cast<std::uint32_t>(2 + seed % 19), padding == 80 ? 30 : 100};
    const snp::explore_result expected = reference_search(system, bounds).result;
    const snp::explore_result found = snp::explore_on(where, to_model(system), {bounds});
    check_counts(found, expected);
    REQUIRE(found.end == expected.end);
  }
}

TEST_CASE("sets chain only through neurons that can fire", "[snp][backend]") {
  backend where(device_under_test());
  snp::model system = model_from(R"(@mu = x{i} : 0<=i<=65; @masynch = 3; @ms(x{i}) = a : 0<=i<=64;
      [a --> #]'x{i} : 0<=i<=65; @mlocset += {{x{i}, x{i+1}}} : 0<=i<64;)");
  CHECK(snp::explore_on(where, system, {}).states == 2);
  system.set_spikes("x{30}", 0);
  CHECK(snp::explore_on(where, system, {}).states == 4);
  std::vector<std::vector<std::string>> too_long(65);
  for (std::size_t i = 0; i < too_long.size(); ++i)
    too_long[i] = {system.neuron_names()[i], system.neuron_names()[i + 1]};
  system.set_mode(snp::firing_mode::locally_synchronous, {}, too_long);
  CHECK_THAT(message_of<limit_error>([&] { snp::explore_on(where, system, {}); }), contains("over 64 sets"));
}

TEST_CASE("a witness must keep to the mode", "[snp]") {
  using enum snp::firing_mode;
  snp::model system = model_from(R"(@mu = x, y; @ms(x) = a*2; @ms(y) = a; [a --> #]'x "a+"; [a --> #]'y;)");
  const auto verdict_on = [&](const snp::computation& path) { return message_of([&] { snp::replay(system, path); }); };
  const snp::computation both{{{{2, 1}}, {{1, 0}}}, {{1, 2}}};
  const snp::computation only_y{{{{2, 1}}, {{2, 0}}}, {{2}}};
  const snp::computation idle{{{{2, 1}}, {{2, 1}}}, {{}}, 0};
  system.set_mode(sequential);
  CHECK_THAT(verdict_on(both), contains("exactly one neuron"));
  system.set_mode(max_sequential);
  CHECK_THAT(verdict_on(only_y), contains("\"y\" may not fire"));
  system.set_mode(min_pseudo_sequential);
  CHECK_THAT(verdict_on(idle), contains("\"y\" must use a rule"));
  system.set_mode(locally_synchronous, {}, std::vector<std::vector<std::string>>{{"x", "y"}});
  CHECK_THAT(verdict_on(only_y), contains("another of its set does"));
  system.set_mode(asynchronous);
  CHECK_THAT(verdict_on(idle), contains("no neuron fires in its cycle"));
  system.set_mode(bounded, 2);
  const snp::state waited = system.parse_state("2~1,1~1");
  CHECK_THAT(verdict_on({{{{2, 1}}, waited, waited}, {{}, {}}}), contains("in step 2, neuron \"x\" must use a rule"));
}

TEST_CASE("a tiny budget gives the levels that fit, exactly", "[snp][backend]") {
  backend where(with_memory(24 << 10));
  int out_of_memory = 0;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const plain_system system = padded(random_system(seed, {.neurons = 9}), seed % 2 * 4);
    const snp::explore_result found = snp::explore_on(where, to_model(system), {{.max_depth = 30}});
    out_of_memory += found.end == search_end::memory ? 1 : 0;
    const std::uint32_t depth = found.end == search_end::memory ? found.new_states_per_level.size() - 1 : 30;
    check_counts(found, reference_search(system, {depth}).result);
  }
  CHECK(out_of_memory > 5);
}

TEST_CASE("a state may have more successors than a batch", "[snp][backend]") {
  // Twelve choices of two rules, of which only so many make a difference.
  const int that_matter = GENERATE(6, 12);
  const snp::model system = model_from(fmt::format(R"(@mu = x{{i}} : 1<=i<=12; @ms(x{{i}}) = a*2 : 1<=i<=12;
      [a*2 --> #]'x{{i}} : 1<=i<=12; [a --> #]'x{{i}} "aa" : 1<=i<={0}; [a*2 --> #]'x{{i}} : {0}<i<=12;)",
                                                   that_matter));
  const std::uint64_t ends = 1U << that_matter;
  backend where(with_memory(256 << 10));
  check_counts(snp::explore_on(where, system, {}),
               {.states = 1 + ends, .edges = ends, .halting = ends, .new_states_per_level = {1, ends}});
  const snp::state emptied{std::vector<snp::spike_count>(12)};
  CHECK(snp::explore_on(where, system, {.predecessors_of = emptied}).predecessors.size() == 4096 / ends);
  const snp::explore_result bounded =
      snp::explore_on(where, snp::generate("branching", {.size = 45}), {{.max_states = 9}});
  CHECK(bounded.end == search_end::max_states);
  CHECK(bounded.states == 1);
}

TEST_CASE("wide levels and counts that outgrow their fields are counted exactly", "[snp][backend]") {
  backend where(device_under_test());
  CHECK(snp::explore_on(where, snp::generate("branching"), {{.max_depth = 8}}).new_states_per_level ==
        std::vector<std::uint64_t>{1, 16, 80, 320, 1080, 2875, 6273, 11866, 20358});
  // Twenty counts fill a word, and grow only after the guessing runs have ended.
  const snp::model late = model_from(R"(@mu = x{i} : 1<=i<=20; @mu += s; @ms(s) = a; @marcs = (s,x{i}) : 1<=i<=20;
      @marcs += (s,s); [a --> a*2]'s :: 300; [a*2 --> a*2]'s;)");
  const snp::explore_result result = snp::explore_on(where, late, {.find = "x{7} >= 1000"});
  CHECK(result.states == 801);
  CHECK(result.witness.states.back().spikes[19] == 1000);
}

TEST_CASE("questions about random systems have the reference's answers", "[snp][backend]") {
  backend where(device_under_test());
  int asked = 0;
  for (int seed = 0; asked < 20 + 18 * 2; ++seed) {
    CAPTURE(seed);
    const plain_system system = random_system(
        seed, in_some_mode({.neurons = 3 + seed % 2, .most_synapses = 2, .weights = false}, asked < 20 ? 0 : asked));
    const std::optional<plain_search> graph = small_complete_search(system);
    if (!graph || graph->result.edges < 6) continue;
    ++asked;
    const snp::model model = to_model(system);
    std::map<std::string, std::optional<std::size_t>> shortest{
        {"halting", {}}, {"n{0} > n{1} and n{1} != 1", {}}, {"fires(n{2})", {}}};
    const auto offer = [&](const char* conditions, std::size_t steps) {
      shortest[conditions] = std::min(shortest[conditions].value_or(steps), steps);
    };
    const plain_state target = std::next(graph->levels.begin(), seed % graph->levels.size())->first;
    std::vector<snp::predecessor> predecessors;
    for (const auto& [state, level] : graph->levels) {
      if (graph->steps.at(state).empty()) offer("halting", level);
      if (state.spikes[0] > state.spikes[1] && state.spikes[1] != 1) offer("n{0} > n{1} and n{1} != 1", level);
      for (const plain_step& step : graph->steps.at(state)) {
        if (step.spiked(system, 2)) offer("fires(n{2})", level + 1);
        if (step.next == target) predecessors.push_back({to_state(system, state), level, step.rules});
      }
    }
    for (const auto& [conditions, steps] : shortest) REQUIRE((witness_length(where, model, conditions) == steps));
    const bool endless = !lasting_states(*graph, false, [](const plain_step&) { return true; }).empty();
    REQUIRE(witness_length(where, model, "nonhalting").has_value() == endless);
    REQUIRE(std::ranges::is_permutation(
        snp::explore_on(where, model, {.predecessors_of = to_state(system, target)}).predecessors, predecessors));
    for (int mode = 0; mode < (system.is_asynchronous() ? 1 : 4); ++mode) {
      const snp::numbers_options options{9, mode % 2 == 1, mode >= 2};
      const snp::numbers_result found = snp::numbers_on(where, model, options);
      REQUIRE(found.numbers == reference_numbers(system, *graph, options));
      REQUIRE(found.end == search_end::complete);
    }
  }
}

TEST_CASE("theorems differ on which computations generate a number", "[snp][backend]") {
  // The output spikes in step 1. Then it may spike in step 2 and halt; or in 3 and 4, and halt; or in 4, and go on.
  const snp::model system = model_from(R"(@mu = c, out, twice, spin; @mout = out; @ms(c) = a; @ms(out) = a;
      @marcs = (c,out), (c,twice), (twice,out), (c,spin), (spin,spin);
      [a --> a]'c; [a --> a*2]'c :: 1; [a --> a*3]'c :: 2;
      [a --> a]'out; [a*2 --> a]'out; [a*3 --> a]'out; [a*2 --> a]'twice; [a*3 --> a*3]'spin;)");
  backend where(device_under_test());
  CHECK(snp::numbers_on(where, system, {5, false, false}).numbers == numbers{1, 2, 3});
  CHECK(snp::numbers_on(where, system, {5, true, false}).numbers == numbers{1, 2});
  CHECK(snp::numbers_on(where, system, {5, false, true}).numbers == numbers{1, 3});
  CHECK(snp::numbers_on(where, system, {5, true, true}).numbers == numbers{1});
  CHECK(snp::numbers_on(where, system, {.up_to = 5, .bounds = {.max_depth = 2}}).end == search_end::max_depth);
}

TEST_CASE("subset sum and SAT agree with brute force", "[snp][backend]") {
  backend where(device_under_test());
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    random_source random(seed);
    std::vector<std::int64_t> values(4);
    std::vector<std::int64_t> literals(11 * 3);  // eleven clauses of two
    for (std::int64_t& value : values) value = random.between(1, 9);
    for (std::size_t i = 0; i < literals.size(); ++i) {
      if (i % 3 != 2) literals[i] = random.between(1, 4) * (random.chance(0.5) ? 1 : -1);
    }
    const std::uint32_t target = random.between(1, 20);
    bool has_sum = false;
    bool satisfiable = false;
    for (unsigned chosen = 0; chosen < 16; ++chosen) {
      std::int64_t sum = 0;
      for (int i = 0; i < 4; ++i) sum += (chosen >> i & 1) * values[i];
      has_sum = has_sum || sum == target;
      const auto is_true = [&](std::int64_t literal) {
        return (chosen >> (std::abs(literal) - 1) & 1) == (literal > 0 ? 1 : 0);
      };
      bool all = true;
      for (std::size_t i = 0; i < literals.size(); i += 3) {
        all = all && (is_true(literals[i]) || is_true(literals[i + 1]));
      }
      satisfiable = satisfiable || all;
    }
    const snp::family_options instance{.values = values, .target = target};
    CHECK(witness_length(where, snp::generate("subset-sum", instance), "fires(out)").value_or(0) == (has_sum ? 4 : 0));
    CHECK(witness_length(where, snp::generate("subset-sum-uniform", instance), "halting").has_value() == has_sum);
    CHECK(witness_length(where, snp::generate("sat", {.values = literals}), "fires(out)").value_or(0) ==
          (satisfiable ? 4 : 0));
  }
}

TEST_CASE("a witness is the same on every device, and a false one is refused", "[snp][backend]") {
  const snp::model system = snp::generate("subset-sum-uniform", {.size = 9, .target = 20});
  snp::computation witness = snp::explore(system, {.find = "halting"}, device_under_test()).witness;
  CHECK((witness == snp::explore(system, {.find = "halting"}, {device_choice::cpu, 1}).witness));
  CHECK_THAT(message_of([&] { snp::replay(system, witness, "halting and fires(g{2})"); }), contains("does not meet"));
  witness.states[2].spikes[0] = 5;
  CHECK_THAT(message_of([&] { snp::replay(system, witness); }), contains("step 2 leads to another state"));
  witness.rules[0].erase(witness.rules[0].begin());
  CHECK_THAT(message_of([&] { snp::replay(system, witness); }), contains("in step 1, neuron \"c{0}\" must use a rule"));
}

TEST_CASE("an endless search ends at its bound, or when asked to", "[snp][backend]") {
  const snp::model endless = snp::generate("complete");
  const snp::explore_result result = snp::explore(endless, {{.max_depth = 50}, "halting"}, device_under_test());
  CHECK(result.end == search_end::max_depth);
  CHECK(result.answer == verdict::unknown);
  std::stop_source stop;  // NOLINT(misc-const-correctness)
  execution where = device_under_test();
  where.stop = stop.get_token();
  where.on_progress = [&](std::string_view) { stop.request_stop(); };
  CHECK_THROWS_AS(snp::explore(endless, {{.max_depth = 100'000'000}}, where), interrupted);
}

}  // namespace spikemine::test
