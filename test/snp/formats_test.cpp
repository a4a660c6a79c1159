#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "test/snp/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using counts = std::vector<snp::spike_count>;
using strings = std::vector<std::string>;

// One system in every format: x counts down from 3 into y, which passes on each second spike a step late.
const std::map<std::string, std::string> one_system{
    {"a.json", R"({"neurons": [{"id": "x", "type": "regular", "content": 3, "rules": ["a^{+}/a\\to a;0"]},
  {"id": "y", "type": "regular", "content": 0, "rules": ["a^2 \\rightarrow a;1"]}],
 "synapses": [{"from": "x", "to": "y", "weight": 1}]})"},
    {"old.json", R"({"nodes": [{"id": 1, "type": "regular", "content": "3", "rules": ["a^\\ast/a \\to a;0"]},
  {"id": 2, "type": "regular", "content": 0, "rules": ["a^2 \\to a;1"]}],
 "edges": [{"source": 1, "target": 2, "label": 1}]})"},
    {"a.yaml",
     "neurons:\n- id: x\n  position: &at {x: 0, y: 0}\n  content: 3\n  rules:\n  - a^{+}/a\\to a;0\n"
     "- id: y\n  position: *at\n  content: 0\n  rules:\n  - a^{2}\\to a;1\nsynapses:\n- from: x\n  to: y\n"},
    {"a.xmp",
     "<content>\n<x'1,2><id>x'1,2</id><spikes>3</spikes><rules>a+/a-&gt;a;0</rules><out>out</out>\n"
     "<outWeights><out>1</out><gone>4</gone></outWeights></x'1,2>\n"
     "<out><id>out</id><startingSpikes>7</startingSpikes><spikes>0</spikes><rules>2a/2a-&gt;a;1</rules></out>\n"
     "</content>\n"},
    {"a.pli",
     "/* two */ @model<spiking_psystems>\ndef main() { call make(2); } // neurons\ndef make(n) {\n"
     "@mu = n{i} : 1<=i<=n; @ms(n{1}) = a*(2^n-1);\n@marcs = (n{i}, n{j}) : i<j<=n, 1<=i<=n;\n"
     "[a --> a]'n{1} \"a+\"; [a*n --> a]'n{n} :: n-1; }\ndef unused() { @ms( }\n"},
    {"bare.pli", "@mu = x, y\n@ms(x) = a*3\n@marcs = (x,y)\n[a --> a]'x \"a*\"\n[a*2 --> a]'y :: 1"},
    {"a.in", "2\n2\n50\n3 0\n1 1\n0\n1 a2 2 1 1\n0 a* 1 1 0\n"},
    {"a.txt", "2\n2\n3 0\n1 a+ 1 1 0\n2 a^2 2 1 1\nx\ny\n-1\n2 \n-1 \n"}};

std::string with_text(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string as_utf16(const std::string& ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

std::string written(const snp::model& system, const char* format, std::string* warnings = nullptr) {
  std::string text;
  const auto note = [&](std::string_view message) {
    if (warnings != nullptr) *warnings += message;
  };
  snp::write_model(system, format, [&](std::string_view piece) { text += piece; }, {.threads = 1, .on_warning = note});
  return text;
}

void check_same_run(const snp::model& a, const snp::model& b) {
  const execution one_thread{device_choice::cpu, 1};
  const snp::run_result first = snp::run(a, {.steps = 25, .seed = 3}, one_thread);
  snp::run_result second = snp::run(b, {.steps = 25, .seed = 3}, one_thread);
  second.spikes.resize(first.spikes.size());  // WebSnapse's outputs come after
  REQUIRE(first.steps == second.steps);
  REQUIRE(first.spikes == second.spikes);
  REQUIRE(std::ranges::is_permutation(first.outputs, second.outputs));
}

std::string websnapse_with(const std::string& rule, const std::string& synapse = "") {
  return fmt::format(R"({{"neurons": [{{"id": "carry", "content": 1, "rules": ["{}"]}}], "synapses": [{}]}})", rule,
                     synapse);
}

std::string alias_bomb() {
  std::string text = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  }
  return text + "neurons: *a19\n";
}

}  // namespace

TEST_CASE("every format gives the same system, however the file was saved", "[snp]") {
  const scratch_folder folder;
  for (const auto& [name, text] : one_system) {
    for (const std::string& saved : {text, "\xef\xbb\xbf" + with_text(text, "\n", "\r\n"), as_utf16(text)}) {
      CAPTURE(saved);
      snp::model system = snp::read_model(folder.write(name, saved));
      system.set_outputs(system.neuron_names().last(1));
      const snp::run_result result = snp::run(system, {}, {device_choice::cpu, 1});
      CHECK(result.outputs[0] == counts{0, 0, 0, 1});
      CHECK(result.lost_spikes == 1);
    }
  }
}

TEST_CASE("the matrix files are found beside each other, and checked against each other", "[snp]") {
  const scratch_folder folder;
  folder.write("m.C0", "3 3 2 0 0 0 0 0 0 0 0\n");
  folder.write("m.Rx", "aa 1 1@aa 2 0&aaa 3 1\r\n");
  const snp::model system = snp::read_model(folder.write("m.M", "3 3 -1 3 0 -2 0 0 0 -3 0\n"));
  CHECK(snp::matrix(system).values == std::vector<std::int64_t>{-1, 3, -2, -3});
  CHECK(system.outputs()[0] == 1);
  CHECK_THAT(message_of([&] { snp::read_model(folder.write("m.M", "3 3 -1 3 0 -2 1 0 0 -3 0")); }),
             contains("m.M: row 2: column 2 is 1"));
  CHECK_THAT(message_of([&] { snp::read_model(folder.write("lone.M", "1 1 -1")); }), contains("lone.C0"));
}

TEST_CASE("a model that is written and read back gives the same run", "[snp]") {
  int in_plingua = 0;
  for (int seed = 0; seed < 80; ++seed) {
    CAPTURE(seed);
    const snp::model system = to_model(random_system(
        seed, {.inputs = seed % 2 == 0, .outputs = 2, .most_synapses = 1 + seed % 4 / 3, .weights = seed % 5 == 0}));
    check_same_run(system, model_from(written(system, "websnapse-json")));
    std::string text;
    const std::string refusal = message_of([&] { text = written(system, "plingua"); });
    if (text.empty()) REQUIRE_THAT(refusal, contains("P-Lingua cannot express"));
    if (text.empty()) continue;
    check_same_run(system, model_from(text));
    ++in_plingua;
  }
  CHECK(in_plingua > 30);
}

TEST_CASE("a model of any mode is written as P-Lingua, and gives the same search", "[snp]") {
  const execution one_thread{device_choice::cpu, 1};
  for (int seed = 1; seed < 18 * 2; ++seed) {
    CAPTURE(seed);
    const snp::model system =
        to_model(random_system(seed, in_some_mode({.inputs = false, .most_synapses = 1, .weights = false}, seed)));
    const snp::model again = model_from(written(system, "plingua"));
    const snp::explore_result first = snp::explore(system, {{.max_depth = 6}}, one_thread);
    const snp::explore_result second = snp::explore(again, {{.max_depth = 6}}, one_thread);
    REQUIRE(again.mode() == system.mode());
    REQUIRE(first.new_states_per_level == second.new_states_per_level);
    REQUIRE(first.edges == second.edges);
    check_same_run(system, again);
    if (seed != 18) REQUIRE_THAT(message_of([&] { written(system, "websnapse-json"); }), contains("P-Lingua can"));
  }
}

TEST_CASE("what is written suits the tool that it is for", "[snp]") {
  const snp::model sorter = snp::generate("sorter", {.size = 2});
  const std::string json = written(sorter, "websnapse-json");
  CHECK_THAT(json, !contains(R"("rules": [])"));
  std::string warnings;
  CHECK(model_from(json, &warnings).rule_count() == sorter.rule_count());
  CHECK(warnings.empty());
  const snp::model odd =
      model_from(R"(@mu = 1a, 2{1}, environment, Let, 07; [_a*2 --> a]'07; [_a --> a]'07 "_a{3,}";)");
  const std::string text = written(odd, "plingua");
  CHECK(std::ranges::equal(model_from(text).neuron_names(), strings{"n1a", "n2_1", "nenvironment", "nLet", "07"}));
  CHECK_THAT(text, contains(R"('07 "(_a){2}";)") && contains(R"('07 "(_a){3,}";)"));
}

TEST_CASE("WebSnapse 4 names a neuron in its data, and joins those by their outer ids", "[snp]") {
  std::string warnings;
  const snp::model system = model_from(R"({"tick": 2, "nodes": [
    {"id": "n1", "type": "neuron", "data": {"id": "in", "neuronType": "input", "spikes": "101", "rules": []}},
    {"id": "n2", "type": "neuron", "selected": true,
     "data": {"id": "n1", "neuronType": "regular", "spikes": 0, "delay": 1, "rules": ["a^2 \\to a; 0"]}},
    {"id": "n3", "type": "neuron", "data": {"id": "out", "neuronType": "output", "spikes": "00"}}],
    "edges": [{"source": "n1", "target": "n2", "style": "", "data": {"weight": 2}}, {"source": "n2", "target": "n3"}]})",
                                       &warnings);
  CHECK(std::ranges::equal(system.neuron_names(), strings{"n1", "out"}));
  CHECK(snp::run(system, {}, {device_choice::cpu, 1}).outputs[0] == counts{0, 1, 0, 1});
  CHECK(warnings ==
        "model: it was saved after step 2 of a run, and starts from there\n"
        "model: neuron \"n1\" was saved in the middle of a delay; it starts open\n");
}

TEST_CASE("a writer says what its format cannot express", "[snp]") {
  std::string warnings;
  snp::model system = model_from(R"(@mu = x; @ms(x) = a*9; [a --> #]'x "a{4,5}|a{6}(aaa)*|a{7,8}";)");
  check_same_run(system, model_from(written(system, "websnapse-json", &warnings)));
  CHECK_THAT(warnings, contains("cannot express a union"));
  const snp::model intricate = model_from(R"(@mu = x; @ms(x) = a*981; [a --> #]'x "(a{994})*|(a{981})*";)");
  check_same_run(intricate, model_from(written(intricate, "plingua")));
  system.set_input("x", {12});
  CHECK_THAT(message_of([&] { written(system, "websnapse-json"); }), contains("12 spikes in one step"));
  const snp::model fed_twice = model_from(R"({"neurons": [{"id": "x", "content": 0},
    {"id": "i", "type": "input", "content": ""}, {"id": "j", "type": "input", "content": ""}],
    "synapses": [{"from": "i", "to": "x"}, {"from": "j", "to": "x"}]})");
  CHECK_THAT(message_of([&] { written(fed_twice, "plingua"); }), contains("two inputs into the neuron"));

  const snp::model odd = model_from(
      R"({"neurons": [{"id": "a\"<b>\\&", "content": 1}, {"id": "a__b___", "content": 2}], "synapses": []})");
  CHECK(model_from(written(odd, "plingua", &warnings)).neuron_names()[0] == "a__b____2");
  CHECK_THAT(warnings, contains("P-Lingua cannot express 1 name"));
  CHECK(model_from(written(odd, "websnapse-json")).neuron_names()[0] == odd.neuron_names()[0]);
  CHECK_THAT(written(odd, "dot"), contains(R"(label="a\"<b>\\&amp;\n1 spike")"));
}

TEST_CASE("a guard that can never apply is warned of", "[snp]") {
  std::string warnings;
  model_from(R"(@mu = x; [a --> a]'x "a*2"; [a*3 --> a]'x "a{1,2}"; [a*3 --> a]'x "(aa)*";)", &warnings);
  CHECK(std::ranges::count(warnings, '\n') == 2);
  CHECK_THAT(warnings, contains("neuron \"x\" can never apply: its guard \"a*2\""));
}

TEST_CASE("a P-Lingua function reads its caller's variables and never changes them", "[snp]") {
  const auto count_after = [](const std::string& callee) {
    return model_from(
               "let k = 1; def main() { @mu = x; let m = 10; call f(100); }\n"
               "def f(n) { call g(); @ms(x) += a*(k+m+n); }\ndef g() { " +
               callee + " }")
        .initial_spikes()[0];
  };
  CHECK(count_after("let n = 7; let m = 7; k = 7;") == 111);
  CHECK(count_after("let n = n+1 : 1<=n<=3;") == 111);
  CHECK(count_after("let n = n*10; let n = n*2; @ms(x) = a*n;") == 2111);
  CHECK_THAT(message_of([] { model_from("def main() { @mu = x; call g(); @ms(x) = a*n; } def g() { let n = 7; }"); }),
             contains("\"n\" has no value"));
}

TEST_CASE("independent ranges are refused before they run, and others are not taken for them", "[snp]") {
  // The first repetition would divide by 0.
  CHECK_THAT(message_of([] { model_from("@mu = x; let z = 1/0 : 1<=i<=10^4, 1<2, 1<=j<=10^4, 1<=k<=10^4;"); }),
             contains("ranges expand"));
  for (const char* few :
       {"let z = 2 : 1<=i<=10^5, j==1, 1<=j<=10^5;", "let z = 2 : j<=i<=3, 1<=j<=10^5;",
        "let z = 2; let z = 0 : 1<=i<=10^9, 1<=j<=10^9, z==0;", "let z = 10^5; let z = 2 : 1<=i<=z, 1<=j<=10^5;"}) {
    CHECK(model_from(fmt::format("@mu = x; {} @ms(x) = a*z;", few)).initial_spikes()[0] == 2);
  }
}

TEST_CASE("the starting spikes of an output without rules are dropped with a warning", "[snp]") {
  std::string warnings;
  const snp::model system =
      model_from("@mu = x, y, z; @ms(x) = a; @ms(y) = a*5; @mout = x, y, z; [a --> a]'x;", &warnings);
  CHECK(std::ranges::equal(system.initial_spikes(), counts{1, 0, 0}));
  CHECK(warnings == "model: the starting spikes of \"y\" are dropped: an output without rules has no count\n");
}

TEST_CASE("an unknown key of WebSnapse is warned of once", "[snp]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"neurons:\n- {id: x, content: 1, rule: []}\n- {id: y, content: 1, rule: []}\nsynapses: []",
       R"(neuron "x": the unknown key "rule" is ignored; did you mean "rules"?)"},
      {websnapse_with("a->a", R"({"from": "carry", "to": "carry", "wieght": 2})"),
       R"(synapse 1: the unknown key "wieght" is ignored; did you mean "weight"?)"},
      {websnapse_with("a->a", R"({"from": "carry", "to": "carry", "delay": 2})"),
       R"(synapse 1: the unknown key "delay" is ignored)"},
      {"<content><x><id>x</id><spikes>1</spikes><rule/></x></content>",
       R"(neuron "x": the unknown key "rule" is ignored; did you mean "rules"?)"}};
  for (const auto& [text, expected] : cases) {
    std::string warnings;
    model_from(text, &warnings);
    CHECK(warnings == "model: " + expected + "\n");
  }
}

TEST_CASE("no public WebSnapse model has an unknown key", "[snp][shared]") {
  int read = 0;
  for (const char* folder : {"websnapse-json", "websnapse-yaml", "websnapse-xml"}) {
    for (const auto& file : std::filesystem::directory_iterator(shared_path(std::string("snp-models/") + folder))) {
      if (file.path().filename() == "adder_empty.json") continue;  // its synapses name neurons that it lacks
      const auto check = [](std::string_view warning) { CHECK_THAT(std::string(warning), !contains("unknown key")); };
      snp::read_model(file.path(), {}, {.threads = 1, .on_warning = check});
      ++read;
    }
  }
  CHECK(read > 30);
}

TEST_CASE("a bad model is refused with its place and its cause", "[snp]") {
  const std::string brackets(100'000, '[');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "model: the file is empty"},
      {"hello", "not a model in a known format"},
      {"{\"neurons\": [\n,]}", "model:2: this is not valid JSON"},
      {R"({"neurons": []})", "\"synapses\" is missing"},
      {R"({"neurons": [], "synapses": []})", "no neurons"},
      {R"({"neurons": [{"id": "x", "content": 1, "content": 2}]})", R"(neuron "x": "content" is given twice)"},
      {"neurons:\n- {id: x, content: 1}\nsynapses: []\nsynapses: []\n", R"("synapses" is given twice)"},
      {"<content><x><id>x</id><spikes>1</spikes><spikes>2</spikes></x></content>", "<spikes> is given twice"},
      {"<content><x><id>x</id><spikes>1</spikes><outWeights><y>1</y><y>2</y></outWeights></x></content>",
       "has a neuron twice"},
      {R"({"neurons": [{"id": "x", "content": -1}]})", "neuron \"x\": the content is -1"},
      {R"({"neurons": [{"id": "x", "content": 1}, {"id": "x", "content": 1}]})", "the same id"},
      {websnapse_with("a^2 a"), R"(neuron "carry": rule "a^2 a": it has no arrow)"},
      {websnapse_with("a^{+}\\\\to a;0"), "is not one count"},
      {websnapse_with("a\\\\to \\\\overline{a};0"), "anti-spikes"},
      {websnapse_with("a->a", R"({"from": "carry", "to": "cary"})"),
       "synapse 1: \"cary\" is not a neuron; did you mean \"carry\"?"},
      {websnapse_with("a->a", R"({"from": "carry", "to": "carry", "weight": -1})"), "inhibitory"},
      {brackets, "nest over"},
      {"neurons: " + brackets, "nest over"},
      {"neurons:\n- id: x\n  content: many\n", "model:2: neuron \"x\": the content is \"many\""},
      {alias_bomb(), "aliases expand"},
      {"neurons: &a [*a]", "inside what it names"},
      {"<content>\n<x><id>x</id></content>", "model:2: this is not valid XML"},
      {"<content>\n\n<x><id>x</id><spikes>1</spikes><out>y</out></x></content>",
       "model:3: neuron \"x\": \"y\" is not a neuron"},
      {"@model<transition>", "spiking_psystems"},
      {"@mu = x;\n@marcs = (x, y);", "model:2: \"y\" is not a neuron"},
      {"@mu = x; [a --> a, _a]'x;", "cannot stand together"},
      {"@mu = x; [_a --> a]'x \"a+\";", "is over spikes, so the rule must consume those"},
      {"@mu = x; [_a --> a]'x \"_a|a\";", "has spikes and anti-spikes"},
      {"@mu = x, y; [a]'x --> [a]'y;", "the same label"},
      {"@mu = x; []'x --> []'y / []'z{1} \"a\";", "neuron budding is not"},
      {R"({"nodes": [{"id": "n", "data": {"var_": [], "prf": []}}]})", "numerical SN P systems"},
      {"@mu = x; []'x --> []'y || []'z \"a\";", "neuron division is not"},
      {"@mu = x; @masynch = 1; @mseq = 1;", "both asynchronous"},
      {"@mu = x; @masynch = 2;", "needs @mboundall"},
      {"@mu = x; @mseq = 6;", "must be from 0 to 5"},
      {"@mu = x; @ms(x) = a*@log 0;", "logarithm of 0"},
      {"@mu = x; @ms(x) = a*((-1)^.5);", "not a real number"},
      {"@mu = x; let $s = 3;", "must be given text"},
      {"@mu = x; let $s = \"x\"; let $s = $s + $s : 1<=i<=99;", "longer than"},
      {"@mu = x; /* ", "comment is never closed"},
      {"@mu = x; " + std::string(100'000, '{'), "nest over"},
      {"@mu = x; @mastp = 1;", "astrocytes"},
      {"@mu = x; @ms(x) = a*(1/0);", "divides by 0"},
      {"@mu = x; @ms(x) = a*(2^64);", "overflows"},
      {"@mu = x; @ms(x) = a*n;", "\"n\" has no value"},
      {"@mu = x; @ms(x) = a*" + std::string(100'000, '('), "nests over"},
      {"@mu = x{i} : 1<=i<=10^12;", "ranges expand"},
      {"@mu = x{i,j} : 1<=i<=10^6, 1<=j<=10^6;", "ranges expand"},
      {"@mu = x{i} : j<=i<=3, 1<=j<=i;", "in a circle"},
      {"def main() { call f(); }\ndef f() { call main(); }", "model:2: def \"main\" is recursive"},
      {"2\n1\n9\n1 1\n1 2\n0\n0 a 1 1 0\n", "model:5: there is no neuron 2"},
      {"1\n2\n1 1\n1 a 0 1 0\n", "model:4: a rule must consume"},
      {"2000000000\n1\n9\n1", "the file ends before a starting count"}};
  for (const auto& [text, reason] : cases) {
    CHECK_THAT(message_of([&, &bad = text] { model_from(bad); }), contains(reason));
  }
}

TEST_CASE("a state's text reads back", "[snp]") {
  const snp::model system = model_from("@mu = x, out, y; @mout = out; @min = x; @minst = (9,1); [a --> a]'y :: 5;");
  const snp::state parsed = system.parse_state("2, 0[3:1]@4");
  CHECK((parsed == snp::state{{2, 0, 0}, {{2, 3, 1}}, 4}));
  CHECK(system.describe_state(parsed) == "2,0[3:1]@4");
  CHECK_THAT(message_of([&] { system.parse_state("2"); }), contains("no count for neuron \"y\""));
  CHECK_THAT(message_of([&] { system.parse_state("2,x"); }), contains("is not a state"));
  CHECK_THAT(message_of([&] { system.parse_state("2,-1"); }), contains("is not a state"));
  const snp::model signed_system = model_from("@mu = x, y; [a --> _a]'y :: 5;");
  CHECK(signed_system.describe_state(signed_system.parse_state("-2~1, 0[3:-1]")) == "-2~1,0[3:-1]");
}

}  // namespace spikemine::test
