#include <nlohmann/json.hpp>

#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

const std::string spikes = "time_s,channel\n0.000,10\n0.002,2\n0.004,=1+1\n0.100,10\n0.105,2\n0.200,2\n";

/// Every episode of this is frequent, without end.
const std::string endless_search = "spikemine mine sym26.csv --gap 0:50 --min-count 1 --repeats --device cpu ";

/// Runs a line of bash in a folder that holds spikes.csv and sym26.csv, and checks that it leaves nothing else there.
outcome run_leaving_nothing(const std::string& line) {
  const scratch_folder folder;
  folder.write("spikes.csv", spikes);
  REQUIRE(run_program({"generate", "sym26", "-o", folder.path("sym26.csv")}).status == 0);
  const std::vector<std::string> before = folder.names();
  outcome result = run_shell("cd \"$1\"; " + line, {folder.path()});
  CHECK(folder.names() == before);
  CHECK(read_file(folder.path("spikes.csv")) == spikes);
  return result;
}

}  // namespace

TEST_CASE("mine writes CSV in the documented order, with no formulas", "[cli]") {
  const outcome result = run_program({"mine", "-", "--gap", "0:5", "--min-count", "1"}, spikes);
  CHECK(result.out ==
        "well,episode,size,count\n,2,1,3\n,10,1,2\n,'=1+1,1,1\n"
        ",\"10 (0,5] 2\",2,2\n,\"2 (0,5] =1+1\",2,1\n,\"10 (0,5] =1+1\",2,1\n,\"10 (0,5] 2 (0,5] =1+1\",3,1\n");
  CHECK_THAT(result.err, contains("7 frequent episodes among 6 spikes") && contains("on the CPU"));
}

TEST_CASE("mine's JSON has the episodes, the levels and the run", "[cli]") {
  const auto json = nlohmann::json::parse(
      run_shell("spikemine mine - --gap 0:5 --gap 0.5ms:4 --min-count 2 --engine ptpe --format json", {}, spikes).out);
  CHECK(json["episodes"].size() == 3);
  CHECK(json["episodes"][2] == nlohmann::json::parse(R"({"channels": ["10", "2"], "gaps_ms": [[0, 5]], "count": 2})"));
  CHECK(json["levels"][1]["candidates"] == 4);
  CHECK(json["levels"][1]["removed_by_preelim"] == 3);
  CHECK(json["run"]["engine"] == "ptpe");
  CHECK(json["run"]["device"] == "cpu");
  CHECK(json["run"]["options"]["gap"].size() == 2);
}

TEST_CASE("a result that threads sort and write in pieces is whole and in order", "[cli]") {
  const std::string search = endless_search + "--max-size 3 --to 3 ";
  const std::string csv = run_leaving_nothing(search + "--threads 1").out;
  CHECK((run_leaving_nothing(search + "--threads 3").out == csv));
  const auto json = nlohmann::json::parse(run_leaving_nothing(search + "--threads 2 --format json").out);
  REQUIRE(json["episodes"].size() > 17'000);
  std::vector<std::pair<std::size_t, std::int64_t>> keys;
  std::size_t line_end = csv.find('\n');
  for (const auto& row : json["episodes"]) {
    keys.emplace_back(row["channels"].size(), -row["count"].get<std::int64_t>());
    line_end = csv.find('\n', line_end + 1);
    if (!std::string_view(csv).substr(0, line_end).ends_with(',' + row["count"].dump())) FAIL(row.dump());
  }
  CHECK(line_end + 1 == csv.size());
  CHECK(std::ranges::is_sorted(keys));
}

TEST_CASE("results name their well, and no episode crosses wells", "[cli]") {
  const std::string plate = "time_s,channel,well\n0.001,a,W1\n0.002,b,W2\n0.003,b,W1\n";
  CHECK(run_shell("spikemine mine - --gap 0:5 --min-count 1", {}, plate).out ==
        "well,episode,size,count\nW1,a,1,1\nW1,b,1,1\nW2,b,1,1\nW1,\"a (0,5] b\",2,1\n");
}

TEST_CASE("ties between wells that share labels go by the whole episode", "[cli]") {
  const std::string plate = "time_s,channel,well\n0.001,a,W1\n0.002,c,W1\n0.001,a,W2\n0.002,b,W2\n";
  CHECK_THAT(run_shell("spikemine mine - --gap 0:5 --min-count 1", {}, plate).out,
             contains("W1,c,1,1\nW2,\"a (0,5] b\",2,1\nW1,\"a (0,5] c\",2,1\n"));
}

TEST_CASE("an output that is an open descriptor is written through, not replaced", "[cli]") {
  const scratch_folder folder;
  run_shell("spikemine count - 2 -o /dev/fd/3 3>>\"$1\"", {folder.write("log", "before\n")}, spikes);
  CHECK(read_file(folder.path("log")) == "before\nwell,episode,size,count\n,2,1,3\n");
}

TEST_CASE("count lists the spikes of each occurrence", "[cli]") {
  const scratch_folder folder;
  const outcome result =
      run_program({"count", "-", "10 (0,5] 2", "'=1+1", "--occurrences", folder.path("o.csv")}, spikes);
  CHECK(result.out == "well,episode,size,count\n,\"10 (0,5] 2\",2,2\n,'=1+1,1,1\n");
  CHECK(
      read_file(folder.path("o.csv")) ==
      "well,episode,occurrence,position,channel,time_s\n"
      ",\"10 (0,5] 2\",1,1,10,0\n,\"10 (0,5] 2\",1,2,2,0.002\n,\"10 (0,5] 2\",2,1,10,0.1\n,\"10 (0,5] 2\",2,2,2,0.105\n"
      ",'=1+1,1,1,'=1+1,0.004\n");
}

TEST_CASE("every engine finds the chains planted in sym26, byte for byte", "[cli][backend]") {
  const scratch_folder folder;
  REQUIRE(run_program({"generate", "sym26", "-o", folder.path("s.csv")}).status == 0);
  const auto csv_with = [&](const std::string& options) {
    return run_shell("spikemine mine \"$1\" --gap 0:5 --min-count 100 $2", {folder.path("s.csv"), options}).out;
  };
  const std::string expected = csv_with("--device cpu --threads 1");
  CHECK_THAT(expected, contains("\",7,"));
  for (const std::string engine :
       {"lists", "ptpe", "mtpe", "hybrid", "ptpe --no-preelim", "mtpe --no-preelim", "hybrid --no-preelim"}) {
    CAPTURE(engine);
    CHECK((csv_with("--engine " + engine + (testing_gpu() ? " --device gpu" : " --device cpu")) == expected));
  }
}

TEST_CASE("a search that cannot be done ends with its cause and leaves no file", "[cli]") {
  struct failure {
    std::string line;
    int status;
    std::string message;
  };
  const std::string mine = "spikemine mine spikes.csv -o out.csv ";
  for (const failure& each : std::vector<failure>{
           {"spikemine mine absent.csv --gap 0:5 --min-count 1 -o out.csv", 2, "absent.csv"},
           {"(cat spikes.csv; echo soon,2) | spikemine mine - --gap 0:5 --min-count 1 -o out.csv", 2, ":8:"},
           {mine + "--gap 5:0 --min-count 1", 2, "0 <= low < high"},
           {mine + "--gap=-1:5 --min-count 1", 2, "0 <= low < high"},
           {mine + "--gap 5 --min-count 1", 2, "LOW:HIGH"},
           {mine + "--min-count 1", 2, "--gap is missing"},
           {mine + "--gap 0:5 --min-count 0", 2, "1 or more"},
           {mine + "--gap 0:5 --min-count 1 --max-size 65", 2, "from 1 to 64"},
           {mine + "--gap 0:5 --min-count 1 --no-preelim", 2, "lists has no such pass"},
           {mine + "--gap 0:5 --min-count 1 --memory-limit lots", 2, "such as 512M"},
           {"CUDA_VISIBLE_DEVICES= " + mine + "--gap 0:5 --min-count 1 --device gpu", 3, "no usable GPU"},
           {"CUDA_VISIBLE_DEVICES= " + mine + "--gap 0:5 --min-count 1 --device both", 3, "no usable GPU"},
           {"spikemine count spikes.csv 2 --device both", 2, "must be one of auto|cpu|gpu"},
           {"spikemine mine spikes.csv --gap 0:5 --min-count 1 -o ./spikes.csv", 2, "is an input"},
           {"spikemine count spikes.csv 2 --occurrences spikes.csv", 2, "is an input"},
           {"spikemine count spikes.csv 2 --occurrences out.csv -o out.csv", 2, "a file of its own"},
           {"spikemine count spikes.csv 3 --occurrences out.csv", 2, "no channel \"3\""},
           {endless_search + "--max-episodes 500 -o out.csv", 3, "try --min-count"},
           {endless_search + "--max-size 1 >/dev/full", 3, "No space left"},
           {"ulimit -f 1; " + endless_search + "--max-size 2 -o out.csv", 3, "out.csv"},
       }) {
    CAPTURE(each.line);
    const outcome result = run_leaving_nothing(each.line);
    CHECK(result.status == each.status);
    CHECK_THAT(result.err, contains(each.message));
    CHECK(result.out.empty());
  }
}

TEST_CASE("Ctrl-C ends a search with status 130 and leaves no file", "[cli]") {
  const std::string wait_for_it_to_start = "until compgen -G '.spikemine-*' >/dev/null; do sleep 0.01; done; ";
  CHECK(run_leaving_nothing(endless_search + "-o out.csv & " + wait_for_it_to_start + "kill -INT $!; wait $!").status ==
        130);
}

TEST_CASE("a terminal gets a short table that says what it left out", "[cli]") {
  const outcome result = run_leaving_nothing("script -qec '" + endless_search + "--max-size 2' /dev/null");
  CHECK_THAT(result.out, contains("size  count  episode") && contains("(0,50]") && contains("and 682 more rows"));
}

}  // namespace spikemine::test
