#include <nlohmann/json.hpp>

#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

using nlohmann::json;

/// Runs a line of bash in a folder of its own that holds pi1.pli.
outcome with_pi1(const std::string& line) {
  const scratch_folder folder;
  return run_shell("cd \"$1\" && spikemine snp generate pi1 -q -o pi1.pli && " + line, {folder.path()});
}

json json_of(const std::string& line) {
  const outcome result = with_pi1(line + " --format json");
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  return json::parse(result.out);
}

}  // namespace

TEST_CASE("snp matrix prints the paper's equation 1", "[cli]") {
  const json printed = json_of("spikemine snp matrix pi1.pli");
  CHECK(printed["M"] == json::parse("[[-1,1,1], [-2,1,1], [1,-1,1], [0,0,-1], [0,0,-2]]"));
  CHECK(printed["C0"] == json{2, 1, 1});
  CHECK_THAT(with_pi1("spikemine snp matrix pi1.pli").out, contains("r2   1: a^2 -> a     -2   1   1\n"));
  CHECK_THAT(with_pi1("spikemine snp matrix pi1.pli --set 3=7 --format mtx").out,
             contains("% C0 2 1 7\n5 3 11\n1 1 -1\n"));
}

TEST_CASE("snp run takes a case from its options", "[cli]") {
  const json result = json_of(
      "spikemine snp generate chain --size 2 | spikemine snp run - --set 'n{0}=0' "
      "--input 'n{0}=0100' --output-neuron 'n{1}' --trace");
  CHECK(result["halted"] == true);
  CHECK(result["steps"] == 4);
  CHECK(result["outputs"] == json::parse(R"({"n{1}": [1, 0, 0, 1]})"));
  CHECK(result["spikes"] == json::parse(R"({"n{0}": 0, "n{1}": 0})"));
  CHECK(result["trace"][2]["configuration"] == json{1, 0});
  CHECK(result["trace"][2]["spiking_vector"] == json{1, 0});

  const outcome endless = with_pi1("spikemine snp generate complete --size 3 | spikemine snp run -");
  CHECK(endless.status == 0);
  CHECK_THAT(endless.out, contains("n{2},10001,\n"));
  CHECK_THAT(endless.err, contains("had not halted after 10,000 steps"));
}

TEST_CASE("a trace names its counts, and says what is left", "[cli]") {
  const std::string run =
      R"(echo "@mu = x, c{1,2}, z; @ms(x) = a*n; @marcs = (x,c{1,2}); [a --> _a]'x \"a+\" :: 1; [a --> #]'z; [a --> a]'z;" |)"
      " spikemine snp run - --param n=1 ";
  const outcome traced = with_pi1(run + "--trace");
  CHECK(traced.out ==
        "step,state,spiking_vector,rules,counts\n0,\"1,0,0\",\"1,0,0\",\"x: a+/a -> _a; 1\",x=1\n"
        "1,\"0[1:-1],0,0\",\"0,0,0\",,x=0[1:-1]\n2,\"0,-1,0\",,,\"c{1,2}=-1\"\n");
  CHECK_THAT(traced.err, contains("Left at halting: c{1,2}=-1\n"));
  CHECK_THAT(traced.err, contains("with 1 spike, neuron \"z\" can both forget (a -> 0) and fire (a -> a)"));
  CHECK_THAT(with_pi1(run + "--watch 'z,c{1,2}' --format table").out,
             contains("step  counts          rules\n   0  z=0, c{1,2}=0\n"));
  const json result = json_of(run + "--set z=-4 --watch z");
  CHECK(result["trace"][2]["counts"] == json{{"z", -4}});
  CHECK(result["spikes"]["c{1,2}"] == -1);
  CHECK_THAT(with_pi1("spikemine snp run pi1.pli").err, !contains("standard form"));
}

TEST_CASE("--mode tries a model in another mode", "[cli]") {
  CHECK(json_of("spikemine snp numbers pi1.pli --up-to 2 --mode asynchronous")["numbers"] == json{0, 1, 2});
  const int synchronous = json_of("spikemine snp explore pi1.pli")["states"];
  CHECK(json_of("spikemine snp explore pi1.pli --mode locally-synchronous --local-set 1,2,3")["states"] == synchronous);
  const std::string save = "spikemine snp explore pi1.pli --mode bounded --bound 3 --find '3 > 3' -o w.json && ";
  CHECK_THAT(with_pi1(save + "spikemine snp run pi1.pli --replay w.json").err, contains("give --mode bounded"));
  CHECK_THAT(with_pi1(save + "spikemine snp convert pi1.pli --mode bounded --bound 3 -o b.pli && "
                             "spikemine snp run b.pli --replay w.json")
                 .err,
             contains("The witness holds"));
}

TEST_CASE("snp run --runs counts the generated numbers", "[cli]") {
  const json result = json_of("spikemine snp run pi1.pli --runs 4000");
  CHECK(result["halted_runs"] == 4000);
  CHECK(result["distribution"][0]["number"] == 2);
  CHECK(result["distribution"][0]["runs"].get<double>() == Approx(2000).margin(150));
  CHECK(result["distribution"][1]["runs"].get<double>() == Approx(1000).margin(150));
}

TEST_CASE("mining a simulated system recovers its chain", "[cli]") {
  // Each neuron of the chain has a delay of its own. The source and two bystanders fire at random.
  const json mined = json_of(R"(cat > chain.pli <<'END'
    @mu = A, B, C, D, X, Y; @ms(A) = a; @ms(X) = a; @ms(Y) = a;
    @marcs = (A,A), (X,X), (Y,Y), (A,B), (B,C), (C,D);
    [a --> a]'A :: d : 20<=d<=60; [a --> a]'X :: d : 20<=d<=60; [a --> a]'Y :: d : 20<=d<=60;
    [a --> a]'B :: 1; [a --> a]'C :: 3; [a --> a]'D :: 2;
END
    spikemine snp run chain.pli --steps 8000 --spikes spikes.csv >/dev/null &&
    spikemine mine spikes.csv --gap 1:2 --gap 2:3 --gap 3:4 --min-count 150)");
  const json& longest = mined["episodes"].back();
  CHECK(longest["channels"] == json{"A", "B", "C", "D"});
  CHECK(longest["gaps_ms"] == json::parse("[[1,2], [3,4], [2,3]]"));
  CHECK(mined["episodes"].size() == 6 + 3 + 2 + 1);
}

TEST_CASE("snp explore and snp numbers give their counts, graph and states", "[cli]") {
  const json result = json_of("spikemine snp explore pi1.pli --predecessors 1,1,2");
  CHECK(result["states"] == 8);
  CHECK(result["edges"] == 10);
  CHECK(result["halting"] == 1);
  CHECK(result["complete"] == true);
  CHECK(result["new_states_per_level"] == json{1, 2, 1, 2, 1, 1});
  CHECK(result["predecessors"][1]["state"] == "2,1,2");
  CHECK(result["predecessors"][1]["rules"] == json{2, 3, 5});
  CHECK(json_of("spikemine snp explore pi1.pli --set 1=0 --set 2=0")["unused_rules"] == json{1, 2, 3, 5});
  CHECK(json_of("spikemine snp numbers pi1.pli --up-to 4")["numbers"] == json{2, 3, 4});

  const std::string files =
      with_pi1("spikemine snp explore pi1.pli --graph g.dot --states s.csv && cat g.dot s.csv").out;
  CHECK_THAT(files, contains("s0 -> s2 [label=\" 1 3 4 / 1\"];"));
  CHECK_THAT(files, contains("number,level,halting,state,1,2,3\n0,0,false,\"2,1,1\",2,1,1\n"));
}

TEST_CASE("snp run --replay checks what snp explore --find saved", "[cli]") {
  const std::string find = GENERATE("'halting and fires(3)'", "nonhalting");
  const std::string save = "spikemine snp explore pi1.pli --find " + find + " -o w.json && ";
  CHECK_THAT(with_pi1(save + "spikemine snp run pi1.pli --replay w.json").err, contains("The witness holds"));
  const outcome other = with_pi1(save +
                                 "sed -i 's/\\[1, 3, 4\\]/[1, 3, 5]/; s/\\[2, 3, 4\\]/[2, 3, 5]/' w.json && "
                                 "spikemine snp run pi1.pli --replay w.json");
  CHECK(other.status == 2);
  CHECK_THAT(other.err, contains("in step 1, rule 5 cannot be used"));
}

TEST_CASE("snp check has a status for each answer, and a witness that replays", "[cli]") {
  const std::string check =
      "spikemine snp generate adder -q -o a.json; spikemine snp check a.json --for a=0..2^3-1 --for b=0..7 "
      "--input 'x=binary(a)' --input 'y=binary(b)' ";
  const outcome held = with_pi1(check + "--expect 'binary(out) == 2*(a+b)' -q");
  CHECK((held.status == 0 && held.out.empty() && held.err == "Holds in all 64 cases\n"));
  CHECK(with_pi1(check + "--expect 'add == 0' --max-depth 3").status == 5);
  const outcome failed = with_pi1(check + "--always 'add < 3' --format json");
  CHECK(failed.status == 4);
  CHECK(json::parse(failed.out)["counterexample"]["values"] == json{{"a", 3}, {"b", 3}});
  CHECK_THAT(failed.err, contains("Fails for a=3, b=3: \"add < 3\" is false after 2 steps"));
  CHECK_THAT(
      with_pi1(check + "--expect 'unary(out) <= a' -o w.json; spikemine snp run a.json --replay w.json").err,
      contains("The witness holds: a computation of 2 steps that meets \"halting and not (unary(out) <= (0))\""));
}

TEST_CASE("snp language, snp accepts and a number's witness", "[cli]") {
  const std::string two =
      R"(echo "@mu = x; @ms(x) = a*2; @mout = x; [a --> a]'x \"a+\"; [a --> #]'x \"a+\";" > t.pli; )";
  CHECK(json_of(two + "spikemine snp language t.pli --up-to-length 5")["words"] == json{"00", "01", "10", "11"});
  CHECK(json_of(two + "spikemine snp language t.pli --word 10 --word 101")["words"] == json{"10"});
  CHECK(with_pi1(two + "spikemine snp explore t.pli --graph g.dot >/dev/null; grep -c -e '->' g.dot").out == "4\n");
  // The first spike starts a clock with a period of 2, which only a spike in step with it stops.
  const std::string even =
      R"(echo "@mu = p, q; @marcs = (p,q), (q,p); [a --> a]'p; [a --> a]'q; [a*2 --> #]'p;" > e.pli; )";
  CHECK(json_of(even + "spikemine snp accepts e.pli --input p --up-to 7")["accepted"] == json{2, 4, 6});
  CHECK(json_of(even +
                "printf '11\\r\\n\\r\\n101\\r\\n' > w; spikemine snp accepts e.pli --input p --words w")["accepted"] ==
        json{"101"});
  CHECK_THAT(
      with_pi1(
          "spikemine snp numbers pi1.pli --up-to 9 --witness 4 -o w.json && spikemine snp run pi1.pli --replay w.json")
          .err,
      contains("5 steps that meets \"interval(3) == 4\""));
}

TEST_CASE("a search that runs out of memory writes its levels and exits with 3", "[cli]") {
  const outcome result = with_pi1("spikemine snp generate branching | spikemine snp explore - --memory-limit 1M");
  CHECK(result.status == 3);
  CHECK_THAT(result.out, contains("level,new_states\n0,1\n1,16\n2,80\n"));
  CHECK_THAT(result.err, contains("ran out of memory"));
}

TEST_CASE("--quiet keeps a search's verdict", "[cli]") {
  const std::string find = "spikemine snp explore pi1.pli -q --find '1 > 9'";
  CHECK(with_pi1(find).err == "None exists: no computation meets \"1 > 9\"\n");
  CHECK(with_pi1(find + " --max-depth 1").err == "Unknown: none meets \"1 > 9\" within the bound\n");
  for (const std::string list : {"numbers pi1.pli -q --up-to 9", "explore pi1.pli -q --predecessors 1,1,2"}) {
    CHECK(with_pi1("spikemine snp " + list).err.empty());
    CHECK_THAT(with_pi1("spikemine snp " + list + " --max-depth 2").err, contains("there may be others"));
  }
}

TEST_CASE("rows that are written one at a time line up", "[cli]") {
  const std::string chain =
      "echo \"@mu = x; @ms(x) = a; @marcs = (x,x); [a --> a*10^5]'x;\" | spikemine snp explore - ";
  CHECK(with_pi1(chain + "--find halting --format table").out ==
        "step  state   rules\n   0  1       x: a -> a^100000\n   1  100000\n");
  CHECK(with_pi1(chain + "--find halting").out == "step,state,rules\n0,1,x: a -> a^100000\n1,100000,\n");
  CHECK(with_pi1(chain + "--find nonhalting --format table").out == "step  state  rules\n");
}

TEST_CASE("an output that is replaced becomes an ordinary neuron", "[cli]") {
  const std::string run =
      "echo \"@mu = x, y, z; @ms(x) = a; @ms(z) = a; @marcs = (x,y), (x,z); @mout = y; [a --> a]'x;\" | "
      "spikemine snp run - --output-neuron z --set y=4";
  const outcome result = with_pi1(run);
  CHECK(result.out == "neuron,spikes,output\nz,1,1\nx,0,\ny,5,\n");
  CHECK_THAT(result.err, contains("warning: the starting spikes of \"z\" are dropped"));
}

TEST_CASE("snp commands say which inputs there are", "[cli]") {
  const std::string two_inputs = "echo '@mu = p, q; @min = p, q;' | spikemine snp ";
  for (const char* command : {"run -", "run - --runs 2", "explore -", "numbers - --up-to 2 --output-neuron q"}) {
    CHECK_THAT(with_pi1(two_inputs + command).err,
               contains(R"(no train for the inputs "p", "q"; give one with --input)"));
  }
  CHECK_THAT(with_pi1(two_inputs + "run - --input p=1 --input q=").err, !contains("no train"));
  CHECK_THAT(with_pi1(two_inputs + "run - --input first=1").err, contains(R"(the inputs are "p", "q")"));
}

TEST_CASE("snp commands name what is wrong with their arguments", "[cli]") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"run pi1.pli --set 4=1", "\"4\" is not a neuron"},
      {"run pi1.pli --input 1=01x", "not a whole number"},
      {"run pi1.pli --runs 2 --trace", "cannot go with"},
      {"run pi1.pli --spikes pi1.pli", "will not be overwritten"},
      {"numbers pi1.pli --up-to 3 --output-neuron 1 --output-neuron 2", "has 2 outputs"},
      {"explore pi1.pli --find stops", "is not a condition"},
      {"explore pi1.pli --find 'fires(1) && fires(2)'", "but found \"&&\"\n  fires(1) && fires(2)\n           ^\n"},
      {"check pi1.pli", "nothing to check"},
      {"check pi1.pli --for n=0..10^30 --expect halting", "overflows"},
      {"check pi1.pli --for n=0..10^15 --for m=0..10^15 --expect halting", "more cases than the limit"},
      {"check pi1.pli --for n=0..3 --set 1=2-n --always 'n < 9'", "with n=3: the count of \"1\" is -1"},
      {"check pi1.pli --input 1=ternary --always halting", "is not a train"},
      {"check pi1.pli --for n=0-9 --always 'n < 9'", "write a range as FIRST..LAST"},
      {"check pi1.pli --set 1=2 --set '1 = 3' --always halting", "\"1\" is given twice"},
      {"language pi1.pli", "give either"},
      {"accepts pi1.pli --input 1", "give either"},
      {"run pi1.pli --mode bounded", "give --bound"},
      {"run pi1.pli --bound 3", "only the bounded mode"},
      {"run pi1.pli --mode locally-synchronous", "with --local-set"},
      {"run pi1.pli --watch 1,4", "\"4\" is not a neuron"},
      {"run pi1.pli --param n=many", "is not a number"},
      {"explore pi1.pli --watch 1", "give --find"},
      {"numbers pi1.pli --up-to 3 --mode asynchronous --exactly-two", "has no use"},
      {"convert pi1.pli -o pi1.xml", "not written as"},
      {"generate ring --target 3", "takes no --target"},
      {"generate life -o life.pli", "cannot express the weight 2"}};
  for (const auto& [arguments, reason] : cases) {
    const outcome result = with_pi1("spikemine snp " + arguments);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, contains(reason));
  }
}

TEST_CASE("bench snp times the dense and the sparse form", "[cli][backend]") {
  const std::string device = testing_gpu() ? "gpu" : "cpu";
  const json rows = json_of("spikemine bench snp --workload sorter-16 --runs 1 --device " + device)["measurements"];
  REQUIRE(rows.size() == 2);
  CHECK(rows[0]["form"] == "dense");
  CHECK(rows[1]["device"] == device);
  CHECK(rows[1]["kernel_ms"] <= rows[1]["compute_ms"]);
  CHECK(rows[1]["process_ms"] > 0);
}

}  // namespace spikemine::test
