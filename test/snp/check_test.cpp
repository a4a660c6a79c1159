#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <sstream>
#include <stop_token>

#include "api/snp_jobs.hpp"
#include "core/random.hpp"
#include "snp/conditions/compiler.hpp"
#include "snp/search/language.hpp"
#include "test/snp/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using snp::check_answer;
using values = std::vector<std::int64_t>;

/// A state, and the output's train and the steps in which neuron 1 spiked on the way to it.
struct plain_path {
  plain_state state;
  std::vector<long> train;
  long spiked = 0;

  auto operator<=>(const plain_path&) const = default;
};

struct plain_condition {
  std::string text;
  std::function<bool(const plain_path&, long a, long b)> holds;
  /// Whether it can change while the system goes round a cycle.
  bool counts = false;
};

enum class claim_part : std::uint8_t { expect, always, possible };

long weighted_sum(const std::vector<long>& train, long base) {
  long sum = 0;
  for (std::size_t i = train.size(); i-- > 0;) sum = sum * base + std::max(train[i], 0L);
  return sum;
}

long first_interval(const std::vector<long>& train) {
  const auto spikes = [](long count) { return count > 0; };
  const auto first = std::ranges::find_if(train, spikes);
  const auto second = first == train.end() ? first : std::find_if(first + 1, train.end(), spikes);
  return second == train.end() ? 0 : second - first;
}

plain_condition random_condition(random_source& random, bool with_time) {
  const long k = random.between(0, 6);
  const std::vector<plain_condition> all{
      {fmt::format("n{{0}} + n{{1}} <= {} + a", k),
       [=](const auto& p, long a, long) { return p.state.spikes[0] + p.state.spikes[1] <= k + a; }},
      {fmt::format("not fires(n{{1}}) or n{{0}} * b != {}", k),
       [=](const auto& p, long, long b) { return p.spiked == 0 || p.state.spikes[0] * b != k; }},
      {fmt::format("abs(n{{1}} - a) < {} and b < 9", k + 1),
       [=](const auto& p, long a, long) { return std::abs(p.state.spikes[1] - a) < k + 1; }},
      {fmt::format("spiked(n{{1}}) + b != {}", k), [=](const auto& p, long, long b) { return p.spiked + b != k; }},
      {fmt::format("binary(n{{2}}) % 7 != {}", k),
       [=](const auto& p, long, long) { return weighted_sum(p.train, 2) % 7 != k; }},
      {fmt::format("unary(n{{2}}) + interval(n{{2}}) != {}", k + 1),
       [=](const auto& p, long, long) { return weighted_sum(p.train, 1) + first_interval(p.train) != k + 1; }},
      {fmt::format("step < {}", k + 4), [=](const auto& p, long, long) { return std::ssize(p.train) < k + 4; }}};
  const std::size_t chosen = random.below(with_time ? all.size() : 4);
  return {all[chosen].text, all[chosen].holds, chosen >= 3};
}

std::set<plain_path> next_paths(const plain_system& system, const plain_search& graph,
                                const std::set<plain_path>& paths) {
  std::set<plain_path> next;
  for (const plain_path& path : paths) {
    for (const plain_step& step : graph.steps.at(path.state)) {
      plain_path longer{step.next, path.train, path.spiked + (step.spiked(system, 1) ? 1 : 0)};
      longer.train.push_back((system.is_environment(2) ? step.received : step.sent)[2]);
      next.insert(std::move(longer));
    }
  }
  return next;
}

/// Looks at every path that is no longer than twice the states. Nothing if there are too many, or they do not tell.
std::optional<bool> reference_holds(const plain_system& system, claim_part part, const plain_condition& condition,
                                    long a, long b) {
  const plain_search graph = reference_search(system, {12, 40});
  if (graph.result.end != snp::search_end::complete) return std::nullopt;
  const bool decisive = part == claim_part::possible;
  std::set<plain_path> paths{{first_state(system)}};
  for (std::size_t step = 0; step <= 2 * graph.levels.size() && !paths.empty(); ++step) {
    if (paths.size() > 60) return std::nullopt;
    for (const plain_path& path : paths) {
      if (part == claim_part::expect && !graph.steps.at(path.state).empty()) continue;
      if (condition.holds(path, a, b) == decisive) return decisive;
    }
    paths = next_paths(system, graph, paths);
  }
  if (part == claim_part::expect) return paths.empty();
  return condition.counts && !paths.empty() ? std::nullopt : std::optional(!decisive);
}

std::vector<int> plain_train(int form, long number) {
  std::vector<int> train(form == 0 ? 0 : form == 1 ? number : number + 1, form == 1 ? 1 : 0);
  for (; form == 0 && number > 0; number /= 2) train.push_back(static_cast<int>(number % 2));
  if (form == 2) train.front() = train.back() = 1;
  return train;
}

snp::check_result checked(backend& where, const snp::model& system, const snp::check_options& options) {
  snp::check_result result = snp::check_on(where, system, options);
  if (result.failure && !result.failure->find.empty()) {
    snp::replay(result.failure->system, result.failure->witness, result.failure->find, {.threads = 1});
  }
  return result;
}

}  // namespace

TEST_CASE("a check of a random claim is a loop over the reference", "[snp][backend]") {
  backend where(device_under_test());
  std::map<check_answer, int> answers;
  for (int seed = 0, made = 0; made < 108; ++seed) {
    CAPTURE(seed);
    random_source random(seed);
    plain_system system =
        random_system(seed, in_some_mode({.neurons = 3, .inputs = false, .most_synapses = 1, .weights = false},
                                         made % 2 == 0 ? 0 : made / 2));
    system.inputs = {{{}, {{1}}}};
    const int form = static_cast<int>(random.below(3));
    const long a = random.between(0, 2);
    const long b = random.between(1, 2);
    snp::check_options options{{{"a", a, a + random.between(0, 2)}, {"b", b, b + random.between(0, 2)}},
                               {{"n{0}", "2*a + 1"}},
                               {{"in0", std::array{"binary(b)", "unary(b)", "interval(b)"}[form]}}};
    // The reference has no step in which nothing happens.
    const bool with_time = !system.is_asynchronous() || system.mode == snp::firing_mode::bounded;
    std::map<claim_part, plain_condition> conditions;
    for (int i = 0; i < 1 + made % 3 / 2; ++i) {
      const std::size_t part = random.below(3);
      *std::array{&options.expect, &options.always, &options.possible}[part] =
          (conditions[static_cast<claim_part>(part)] = random_condition(random, with_time)).text;
    }
    const snp::model model = to_model(system);
    values least;
    bool is_small = true;
    for (long i = a; is_small && i <= options.variables[0].last; ++i) {
      for (long j = b; is_small && j <= options.variables[1].last; ++j) {
        system.neurons[0].spikes = static_cast<int>(2 * i + 1);
        system.inputs[0].train = plain_train(form, j);
        for (const auto& [part, condition] : conditions) {
          const std::optional<bool> holds = reference_holds(system, part, condition, i, j);
          is_small = is_small && holds.has_value();
          if (holds == false && least.empty()) least = {i, j};
        }
      }
    }
    if (!is_small) continue;
    ++made;
    CAPTURE(options.expect.value_or(""), options.always.value_or(""), options.possible.value_or(""));
    const snp::check_result result = checked(where, model, options);
    REQUIRE(result.answer == (least.empty() ? check_answer::holds : check_answer::fails));
    REQUIRE(result.values == least);
    ++answers[result.answer];
  }
  CHECK(std::min(answers[check_answer::holds], answers[check_answer::fails]) > 20);
}

TEST_CASE("the words of a random system are the reference's", "[snp][backend]") {
  for (int seed = 0, made = 0; made < 24; ++seed) {
    CAPTURE(seed);
    const plain_system system =
        random_system(seed, in_some_mode({.neurons = 3, .most_synapses = 2}, std::array{0, 2, 4, 9}[made % 4]));
    const plain_search graph = reference_search(system, {7, 200});
    if (graph.result.end == snp::search_end::max_states || graph.result.halting == 0) continue;
    ++made;
    std::vector<std::string> words;
    std::set<plain_path> paths{{first_state(system)}};
    for (int length = 0; length <= 6; ++length, paths = next_paths(system, graph, paths)) {
      std::set<std::vector<snp::signed_count>> trains;
      for (const plain_path& each : paths) {
        if (graph.steps.at(each.state).empty()) trains.emplace(each.train.begin(), each.train.end());
      }
      for (const auto& train : trains) words.push_back(snp::word_text(train));
    }
    REQUIRE(snp::language(to_model(system), {6}, device_under_test()).words == words);
  }
}

TEST_CASE("a cycle fails a claim, and a bound leaves it unknown", "[snp][backend]") {
  backend where(device_under_test());
  // With 3 spikes x goes round for ever, and with 2 it makes y grow. The choice sends each case to the search.
  const std::string choice = GENERATE("", "[a --> #]'z;");
  const snp::model system = model_from("@mu = x, y, z; @marcs = (x,x), (x,y); @ms(z) = a; [a --> #]'z;" + choice +
                                       "[a*2 --> a*2]'x; [a*3 --> a*3]'x; [a*3 --> #]'y;");
  snp::check_options options{
      .variables = {{"n", 0, 5}}, .spikes = {{"x", "n"}}, .expect = "spiked(x) == 0", .bounds = {2000}};
  snp::check_result result = checked(where, system, options);
  CHECK((result.values == values{3} && result.unknown_cases == 1));
  CHECK(result.failure.value().broken == snp::counterexample::part::halting);
  options.variables[0].last = 2;
  result = checked(where, system, options);
  CHECK((result.answer == check_answer::unknown && result.values == values{2}));
  options = {.variables = {{"n", 3, 5000}}, .spikes = {{"x", "n"}}, .always = "y <= 3", .possible = "x != 4321"};
  CHECK(checked(where, system, options).values == values{4321});
  options = {.variables = {{"n", 4, 900}}, .spikes = {{"x", "n"}}, .expect = "x != 700 and 1 / (n - 701) < 2"};
  CHECK(checked(where, system, options).values == values{700});
  options.variables[0].first = 701;
  CHECK_THAT(message_of([&] { checked(where, system, options); }),
             contains("with n=701: \"x != 700 and 1 / (n - 701) < 2\" divides by 0"));
  options = {.spikes = {{"x", "3"}}, .always = "spiked(z) == 0", .bounds = {2000}};
  CHECK(checked(where, system, options).answer == check_answer::holds);
  options.always = "spiked(x) < 100";
  CHECK(checked(where, system, options).failure.value().witness.rules.size() == 100);
}

TEST_CASE("a condition that reads the time sees the steps in which everyone waits", "[snp][backend]") {
  backend where(device_under_test());
  const std::string mode = GENERATE("@masynch = 1;", "@mlocset = {{x,y}}; @masynch = 3;");
  const snp::model system = model_from("@mu = x, y; @ms(x) = a*2; @mout = x; [a --> a]'x \"a+\";" + mode);
  const auto check = [&](const char* expect) { return checked(where, system, {.expect = expect, .bounds = {20}}); };
  for (const char* each : {"interval(x) == 1", "binary(x) == 3", "step == 2"})
    CHECK(check(each).failure.value().witness.rules.size() == 3);
  CHECK(check("step >= 2").answer == check_answer::unknown);
  CHECK(check("unary(x) == 2 and spiked(x) == 2").answer == check_answer::holds);
  CHECK(snp::explore_on(where, system, {.find = "interval(x) == 7"}).witness.rules.size() == 8);
}

TEST_CASE("an adder adds, a sorter sorts, and a long check can be stopped", "[snp][backend]") {
  backend where(device_under_test());
  snp::check_options adds{.variables = {{"a", 0, 63}, {"b", 0, 63}},
                          .inputs = {{"x", "binary(a)"}, {"y", "binary(b)"}},
                          .expect = "binary(out) == 2*(a+b)"};
  CHECK(checked(where, snp::generate("adder"), adds).answer == check_answer::holds);
  const snp::check_options sorts{{{"a", 0, 15}, {"b", 0, 15}, {"c", 0, 15}},
                                 {{"in{1}", "a"}, {"in{2}", "b"}, {"in{3}", "c"}},
                                 {},
                                 "out{1} == min(a,b,c) and out{3} == max(a,b,c) and out{1} + out{2} + out{3} == a+b+c"};
  std::string sorter;
  snp::write_model(snp::generate("sorter", {.size = 3}), "plingua", [&](std::string_view piece) { sorter += piece; });
  CHECK(checked(where, model_from(sorter), sorts).answer == check_answer::holds);
  sorter.replace(sorter.find("in{2} \"a+\""), 10, "in{2} \"a{1,11}\"");
  CHECK(checked(where, model_from(sorter), sorts).values == values{0, 12, 0});
  std::stop_source stop;  // NOLINT(misc-const-correctness)
  execution stopping = device_under_test();
  stopping.stop = stop.get_token();
  stopping.on_progress = [&](std::string_view) { stop.request_stop(); };
  adds.variables[0].last = 1LL << 40;
  CHECK_THROWS_AS(snp::check(snp::generate("adder"), adds, stopping), interrupted);
}

TEST_CASE("formulas are whole-number arithmetic, and say where they are wrong", "[snp]") {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, std::int64_t>>{{"2+3*4", 14},
                                                         {"-2^2", -4},
                                                         {"2^3^2", 512},
                                                         {"-7/2", -4},
                                                         {"-7 % 2", 1},
                                                         {"10-2-3", 5},
                                                         {"max(1,min(7,5,6),2)", 5},
                                                         {"(1 < 2 or 1/0 > 0) + (2 < 1 and 1/0 > 0)", 1},
                                                         {"(not 1 == 2 and 1 == 2 or 3 >= 3)", 1},
                                                         {"2^62 + (2^62 - 1)", INT64_MAX}}) {
    CHECK(snp::compile_number(text).value_for({}) == value);
  }
  const snp::model system = snp::generate("adder");
  for (const auto& [text, reason] : std::vector<std::pair<std::string, std::string>>{
           {"add + 1", "this is a number"},
           {"halting and ad > 1", "did you mean \"add\"?\n  halting and ad > 1\n              ^"},
           {"out == 1", "ask fires(out) or unary(out)"},
           {"1 < add < 3", "but found \"<\""},
           {"size(add) > 1", "is not a function"},
           {"2^63 > add", "overflows"},
           {"add % add == 0", "divides by 0"},
           {"halting or nonhalting", "describes a cycle"},
           {std::string(100'000, '(') + "halting" + std::string(100'000, ')'), "nests over 100"}}) {
    CHECK_THAT(message_of([&, &bad = text] { snp::explore(system, {.find = bad}, {device_choice::cpu, 1}); }),
               contains(reason));
  }
}

TEST_CASE("the public modules meet their claims, and planted errors are found", "[snp][backend][shared]") {
  struct proof {
    std::string file;
    snp::check_options claim;
    std::string right;
    std::string wrong;
    values least;
  };
  const snp::check_options::variable from_0{"n", 0, 1000};
  const snp::check_options::variable from_1{"n", 1, 1000};
  const std::vector<snp::check_options::variable> pairs{{"i", 0, 63}, {"j", 0, 63}};
  backend where(device_under_test());
  for (const proof& each : std::vector<proof>{
           {"snp-variants/proofs/add.pli",
            {{from_0}, {{"r{2}", "2*n"}}, {}, "r{2} == 2*n + 2 and spiked(l{1}) + spiked(l{2}) == 1"},
            "[a --> a]'c{i,3} :: 1;",
            "[a --> a]'c{i,3} :: 2;",
            {0}},
           {"snp-variants/proofs/sub.pli",
            {{from_0},
             {{"r{2}", "2*n"}},
             {},
             "r{2} == max(2*n - 2, 0) and spiked(l{1}) == (n > 0) and spiked(l{2}) == (n == 0)"},
            "\"a(aa)+\";",
            "\"a(aa){1,40}\";",
            {41}},
           {"snp-variants/proofs/fin.pli",
            {{from_1}, {{"r{1}", "2*n"}}, {}, "interval(out) == n and spiked(out) == 2"},
            "[a*2 --> #]'out;",
            "",
            {2}},
           {"snp-variants/proofs/dbl.pli",
            {{{"n", 1, 200}}, {{"r{2}", "2*n"}}, {}, "interval(out) == 2*n"},
            "[a*2 --> a]'r{r} \"a(aa)+\"",
            "[a*2 --> a]'r{r} \"a(aa){1,50}\"",
            {26}},
           {"snp-models/websnapse-json/adder_7_11.json",
            {pairs, {}, {{"in_{0}", "binary(i)"}, {"in_{1}", "binary(j)"}}, "binary(out) == 2*(i+j)"},
            "a^{3}/a^{2}",
            "a^{4}/a^{2}",
            {3, 3}},
           {"snp-models/websnapse-json/comparator_4_2.json",
            {pairs, {}, {{"a", "unary(i)"}, {"b", "unary(j)"}}, "unary(min) == min(i,j) and unary(max) == max(i,j)"},
            "a^{2}\\\\to a;0",
            "a^{2}\\\\to a;1",
            {2, 2}}}) {
    CAPTURE(each.file);
    std::stringstream file;
    file << std::ifstream(shared_path(each.file)).rdbuf();
    std::string text = file.str();
    CHECK(checked(where, model_from(text), each.claim).answer == check_answer::holds);
    text.replace(text.find(each.right), each.right.size(), each.wrong);
    CHECK(checked(where, model_from(text), each.claim).values == each.least);
  }
}

}  // namespace spikemine::test
