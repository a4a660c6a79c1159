#include <nlohmann/json.hpp>
#include <sstream>

#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

std::vector<nlohmann::json> events_of_type(const std::string& type, const std::string& lines) {
  std::vector<nlohmann::json> events;
  std::istringstream in(lines);
  for (std::string line; std::getline(in, line);) {
    if (auto event = nlohmann::json::parse(line); event["type"] == type) events.push_back(std::move(event));
  }
  return events;
}

/// Runs a line of bash in `folder`, where `await TEXT FILE` waits until the file has the text.
outcome run_watching(const scratch_folder& folder, const std::string& line) {
  return run_shell(
      R"(cd "$1"; await() { for _ in {1..3000}; do grep -qs -- "$1" "$2" && return; sleep 0.01; done; echo "no $1" >&2; }; )" +
          line,
      {folder.path()});
}

}  // namespace

TEST_CASE("watch gives the results of mine and count from every finished source", "[cli][watch]") {
  const std::string start = GENERATE("cat a.csv | spikemine watch -", "spikemine watch a.csv --replay max",
                                     "gzip -c a.csv | spikemine watch - --replay max",
                                     "mkfifo pipe; cat a.csv > pipe & spikemine watch pipe");
  const std::string input = start.ends_with('-') ? " --exclude-channels 3 --from 2.5 --to 31" : "";
  CAPTURE(start);
  const scratch_folder folder;
  run_watching(folder, "spikemine generate culture --channels 20 --duration 40 -o a.csv");
  const std::string search = " --gap 0:5 --min-count 4 --device cpu";
  const outcome watched = run_watching(folder, start + search + input + " --window 15 --every 10 --episode '1(0,9]2'");
  CHECK(watched.status == 0);
  CHECK(events_of_type("warning", watched.out).empty());
  const auto windows = events_of_type("window", watched.out);
  REQUIRE(windows.size() == 4);
  run_watching(folder, "spikemine convert a.csv -o kept.csv" + input);
  for (const auto& window : {windows[0], windows[3]}) {
    const outcome mined = run_watching(folder, "spikemine mine kept.csv --format json --from " +
                                                   window["from_s"].dump() + " --to " + window["to_s"].dump() + search);
    CHECK(window["episodes"] == nlohmann::json::parse(mined.out)["episodes"]);
  }
  std::string times;
  for (const auto& found : events_of_type("occurrence", watched.out)) {
    CHECK(found["episode"] == "1 (0,9] 2");
    times += found["start_s"].dump() + '\n' + found["end_s"].dump() + '\n';
  }
  CHECK_FALSE(times.empty());
  CHECK(
      times ==
      run_watching(folder, "spikemine count kept.csv '1(0,9]2' --occurrences - -o /dev/null | sed '1d; s/.*,//'").out);
}

TEST_CASE("watch triggers at once, and its record is whole after a signal", "[cli][watch]") {
  const std::string signal = GENERATE("INT", "KILL");
  const scratch_folder folder;
  folder.write("live.csv", "time_s,channel\n1.5,A\n");
  const outcome ended = run_watching(folder, R"(
    spikemine watch live.csv --gap 0:5 --min-count 1 --episode 'A (0,5] B' --max-lateness 0 --record kept.csv > out &
    await 1.5 kept.csv; printf '1.25,C\n1.502,B\n1.6,' >> live.csv; await occurrence out
    kill -)" + signal + " $!; wait $!");
  CHECK(ended.status == (signal == "INT" ? 130 : 137));
  CHECK(read_file(folder.path("kept.csv")) == "time_s,channel,well\n1.5,A,\n1.25,C,\n1.502,B,\n");
  CHECK(events_of_type("occurrence", read_file(folder.path("out"))).size() == 1);
  if (signal == "INT") CHECK_THAT(ended.err, contains("3 spikes received, 1 of them left out"));
}

TEST_CASE("a replay keeps time through a silence", "[cli][watch]") {
  const scratch_folder folder;
  folder.write("a.csv", "time_s,channel\n100.5,A\n9000,B\n");
  run_watching(folder, R"(spikemine watch a.csv --replay 20 --gap 0:5 --min-count 1 --record kept.csv > out &
                          await '"to_s": 103' out; kill $!; wait $!)");
  CHECK(events_of_type("window", read_file(folder.path("out"))).size() >= 3);
  CHECK(read_file(folder.path("kept.csv")) == "time_s,channel,well\n100.5,A,\n");
}

TEST_CASE("watch serves its page, and says when the port is taken", "[cli][watch]") {
  const scratch_folder folder;
  folder.write("a.csv", "time_s,channel\n0.5,A\n0.502,B\n2,A\n");
  const outcome served = run_watching(folder, R"(
    spikemine watch a.csv --gap 0:5 --min-count 1 --serve 0 > out 2> err &
    await window out; port=$(grep -oP '127.0.0.1:\K\d+' err)
    exec 3<> /dev/tcp/127.0.0.1/$port; printf 'GET /state HTTP/1.1\r\nHost: localhost\r\n\r\n' >&3; cat <&3
    spikemine watch - --gap 0:5 --min-count 1 --serve $port
    kill -INT $!; wait $!)");
  CHECK(served.status == 130);
  CHECK_THAT(served.out, contains("200 OK") && contains(R"("names": ["A", "B"])"));
  CHECK_THAT(served.err, contains("cannot listen on port"));
}

TEST_CASE("watch refuses what it cannot do", "[cli][watch]") {
  const auto [words, message] = GENERATE(Catch::Generators::table<std::string, std::string>(
      {{"absent.csv", "cannot open absent.csv"},
       {"a.csv --record a.csv", "is an input"},
       {"- --record a.csv", "will not be overwritten"},
       {"a.csv --replay fast", "--replay is \"fast\""},
       {"a.csv --replay max --episode 'A (0,5] Z'", "no channel \"Z\""},
       {"- --episode 'A (5,0] B'", "is not valid"},
       {"- --max-lateness -1", "--max-lateness"},
       {"- --units good", "--units does not apply"},
       {"tcp://127.0.0.1", "is not an address"}}));
  const scratch_folder folder;
  folder.write("a.csv", "time_s,channel\n0.5,A\n");
  const outcome refused = run_watching(folder, "spikemine watch --gap 0:5 --min-count 1 " + words);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, contains(message));
}

}  // namespace spikemine::test
