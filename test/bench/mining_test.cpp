#include <nlohmann/json.hpp>

#include "bench/mining.hpp"
#include "bench/mining_lab.hpp"
#include "test/mining/reference.hpp"
#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {

TEST_CASE("a time is refused when the result is wrong", "[bench]") {
  bench::mining_lab lab({.device = device_choice::cpu}, 1);
  const recording spikes = recording_of("A:0 B:1 A:10 B:11");
  bench::workload work = lab.prepare(spikes, {.gaps = {{0, 5 * millisecond}}, .min_count = 1});
  CHECK(lab.time(work, {&lab.cpu(), mining_engine::ptpe}).levels.at(1).frequent == 1);
  work.options.gaps[0].high = 20 * millisecond;
  CHECK_THAT(message_of<std::logic_error>([&] { lab.time(work, {&lab.cpu(), mining_engine::ptpe}); }),
             contains("disagrees"));
}

TEST_CASE("the large experiments refuse a recording or a search", "[bench]") {
  for (const std::string& name : bench::large_mining_experiments()) {
    for (const std::string extra : {"spikes.csv", "--min-count=10"}) {
      CAPTURE(name, extra);
      const outcome result = run_program({"bench", "mining", "--experiment", name, extra});
      CHECK(result.status == 2);
      CHECK_THAT(result.err, contains("has its own recordings"));
    }
  }
}

TEST_CASE("bench mining measures and draws every experiment", "[bench][backend]") {
  const scratch_folder folder;
  const outcome result = run_shell(
      "cd \"$1\"; spikemine generate culture --channels 8 --duration 30 -o c.csv -q; $2 "
      "spikemine bench mining c.csv --min-count 10 --runs 1 --threads 2 --charts charts --format json",
      {folder.path(), testing_gpu() ? "env" : "env CUDA_VISIBLE_DEVICES="});
  REQUIRE(result.status == 0);
  CHECK((result.err.find("only the CPU's rows") == std::string::npos) == testing_gpu());
  const auto measurements = nlohmann::json::parse(result.out)["measurements"];
  for (const std::string& name : bench::mining_experiments()) {
    CAPTURE(name);
    CHECK(std::ranges::any_of(measurements,
                              [&](const auto& row) { return row["experiment"] == name && row["value"] > 0; }));
    CHECK_THAT(read_file(folder.path("charts/" + name + ".svg")), contains("<circle") && !contains("nan"));
  }
}

}  // namespace spikemine::test
