// P-Lingua's fine points, after the grammar of pLinguaCore. docs/snp-semantics.md lists where we depart from it.

#include <fmt/core.h>

#include <algorithm>

#include "test/snp/reference.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// The state in which a model halts.
std::string end_of(const snp::model& system) {
  return system.describe_state(snp::run(system, {.trace = true}, {device_choice::cpu, 1}).trace.states.back());
}

}  // namespace

TEST_CASE("P-Lingua's arithmetic is pLinguaCore's", "[snp]") {
  for (const auto& [formula, value] :
       std::vector<std::pair<std::string, unsigned>>{{"n/2*(n+1)", 15},
                                                     {"2^3^2", 64},
                                                     {"10+(-2^2)", 14},
                                                     {"10-2^2", 6},
                                                     {"2^-1*8", 4},
                                                     {"n//2", 2},
                                                     {"9+(-n)//2", 7},
                                                     {"n // 2 * 2", 4},
                                                     {"7.5%2*2", 3},
                                                     {"1e2+.5e1+25e-1*2", 110},
                                                     {"@floor(7/2)", 3},
                                                     {"@ceil 7/2*2", 7},
                                                     {"@CEIL(7/2)", 4},
                                                     {"@ceil@log(2^29)", 29},
                                                     {"@log 8^2", 9},
                                                     {"@round(2.5)+@round(2.4)", 5},
                                                     {"@max0(2-n)+@max0 n", 5},
                                                     {"@round(100*@sin(@pi/6)+@cos 0)", 51},
                                                     {"1/3*3", 1},
                                                     {"(10^17+1)%10", 1},
                                                     {"v{1,n-3}+v{n/2}", 30},
                                                     {"+n", 5}}) {
    CAPTURE(formula);
    std::string warnings;
    CHECK(model_from(fmt::format("@mu = x; let n = 5; let v{{1,2}} = 10; let v{{2.5}} = 20; @ms(x) = a*({});", formula),
                     &warnings)
              .initial_spikes()[0] == value);
    CHECK(warnings.empty());
  }
}

TEST_CASE("two slashes divide where that can be read, and are a comment otherwise", "[snp]") {
  for (const auto& [lines, value] :
       std::vector<std::pair<std::string, unsigned>>{{"@ms(x) = a*n//2;", 4},
                                                     {"@ms(x) = a*n // 2;", 4},
                                                     {"@ms(x) = a*n//2", 4},
                                                     {"@ms(x) = a*n//2 // halve it\n;", 4},
                                                     {"@ms(x) = a*n//2 // halve; really\n;", 4},
                                                     {"@ms(x) = a*(n // 2) +\n1;", 5},
                                                     {"@ms(x) = a*n//2//2; /* two\nlines */", 2},
                                                     {"@ms(x) += a*(n//i) : 1<=i<=2;", 12},
                                                     {"let h = n//2;\n{ @ms(x) = a*h; }", 4},
                                                     {"def main() { let h = n//2; @ms(x) = a*h; }", 4},
                                                     {"@ms(x) = a*n // two spikes", 8},
                                                     {"@ms(x) = a*n // 2*n", 8},
                                                     {"@ms(x) = a*n // n", 8},
                                                     {"@ms(x) = a*n//spikes", 8},
                                                     {"@ms(x) = a*n // size;", 8},
                                                     {"@ms(x) = a*n // 2; see the paper", 8},
                                                     {"@ms(x) = a*n//2 each", 8},
                                                     {"@ms(x) = a*n//\nlet k = 1", 8},
                                                     {"@ms(x) = a*n//it's \"odd /* here", 8},
                                                     {"@ms(x) = a*(n // first\n + 1 // 2\n);", 9},
                                                     {"@ms(x) = a*n; // 2;", 8},
                                                     {"@ms(x) = a // 2;", 1},
                                                     {"@ms(x) = a*n\n// 2;", 8}}) {
    CAPTURE(lines);
    CHECK(model_from("@mu = x; let n = 8;\n" + lines + "\n").initial_spikes()[0] == value);
  }
}

TEST_CASE("P-Lingua's statements mean what they do in pLinguaCore", "[snp]") {
  for (const auto& [text, end] : std::vector<std::pair<std::string, std::string>>{
           {"@mu = x; @ms(x) += a : 5/2<=i<=5;", "3"},
           {"@mu = x; @ms(x) += a*(2*i) : 1/2<i=<3;", "8"},
           {"@mu = 0,1,2; @ms(2) = a; @marcs = ({i+1},{i}) : 0<=i<=1; [a --> a]'{i} : 1<=i<=2;", "1,0,0"},
           {R"(@mu = x,y; @ms(x) = a*3; @marcs = (x,y); [a]'x --> [a]'x "aa+"; [a]'x --> [#];)", "0,2"},
           {R"(@mu = x; @ms(x) = a*3; [a]'x "aaa" --> # ; [a*2 --> ]'x @debug "gone";)", "0"},
           {"[a --> a]'x; @ms(x) = a; @mu = x, y; @marcs = ; @marcs = (x,y);", "0,1"},
           {"@mu = x, y; @marcs = (x,y); @mu += y, x; @ms(x) = a; [a --> a]'x;", "0,1,0,0"},
           {"{ @mu += x{i}; { let k = i*j; @ms(x{i}) += a*k; } : 1<=j<=2; } : 1<=i<=2;", "3,6"},
           {R"(let $o = "_" + "a"; DEF Main() { @MU = p1; Call F("p"); call g; } def g() { @ms(p1) += a; }
               def f($n) { let $l = $n + "1"; @ms($l) = $o*3; })",
            "-2"},
           {"let k = 1; def main() { @mu = x; let k = 2; call f(); } def f() { @ms(x) = a*k; }", "1"},
           {"@mu = x; @min = x; @minst = (1,1); @minst += (1,2), (2,1);", "3"},
           {"@mu = x, y; @min = x; @minst = (1,1); @min = y; @minst = (2,5);", "0,5"},
           {R"(@mu = x, y; @ms(x) = a*4; @marcs = (x,y), (x,y); [a --> a]'x "a+";)", "0,4"}}) {
    CAPTURE(text);
    CHECK(end_of(model_from("@model<spiking_psystems> " + text)) == end);
  }
  CHECK(model_from("@mu = x, y; @marcs = (y,environment); [a --> a]'y;").outputs()[0] == 1);
}

TEST_CASE("what P-Lingua settles silently is warned of", "[snp]") {
  for (const auto& [text, warning] : std::vector<std::pair<std::string, std::string>>{
           {"@marcs = (x,y) : 1<=i<=3;", R"(the arc from "x" to "y" is repeated; in P-Lingua it is one synapse)"},
           {"@ms(x) = a*(7/2);", "line 2: the count is 3.5, and is cut to 3"},
           {"@min = x; @minst = (1,1), (1,2);",
            "line 2: @minst gives step 1 twice; as in pLinguaCore, the last counts"},
           {"@min = x; @min = y;", R"(line 2: as in pLinguaCore, "@min =" drops the input and the @minst before it)"},
           {"@mlocset = {{x,y}};", "@mlocset has no effect without @masynch = 3"},
           {"@ms(x) = a*8//n;", R"(line 2: // starts a comment, since "n" has no value to divide by)"},
           {"@ms(x) = a*8 // 2", "line 2: // starts a comment; to divide, leave out the blank before it"}}) {
    std::string warnings;
    model_from("@mu = x, y;\n" + text, &warnings);
    CHECK(warnings == "model: " + warning + "\n");
  }
}

TEST_CASE("a free parameter is filled from outside, and no other", "[snp]") {
  const scratch_folder folder;
  const std::string path =
      folder.write("m.pli", "def main(m) { let k = 1; @mu = x; @ms(x) = a*(k + m + 8//n + v{2}); }");
  std::map<std::string, double> given{{"m", 10}, {"n", 0.5}, {"v{1}", 9}, {"v{ 2 }", 100}};
  CHECK(snp::read_model(path, {}, {}, given).initial_spikes()[0] == 127);
  const auto refusal_with = [&](const std::string& name) {
    auto more = given;
    more[name] = 1;
    return message_of([&] { snp::read_model(path, {}, {}, more); });
  };
  CHECK_THAT(refusal_with("k"), contains("\"k\" is not a free parameter"));
  CHECK_THAT(refusal_with("size"), contains("no parameter \"size\""));
  CHECK_THAT(message_of([&] { snp::read_model(path); }), contains("give --param m=8"));
  CHECK_THAT(message_of([&] { snp::read_model(folder.write("m.json", "{}"), {}, {}, given); }),
             contains("only a P-Lingua"));
}

}  // namespace spikemine::test
