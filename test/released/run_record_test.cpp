#include <nlohmann/json.hpp>

#include "results/run_record.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("the run.json of each release opens whole", "[released]") {
  const std::string release = GENERATE("0.1.0", "0.2.0");
  const std::string text = read_file(source_path("test/released/" + release + "/results/plate/run.json"));
  const auto record = results::parse_run_record(text);
  REQUIRE(record);
  CHECK(nlohmann::json::parse(to_json(*record)) == nlohmann::json::parse(text));
}

TEST_CASE("a record that lacks a column, or has one more, keeps the rest in place", "[released]") {
  const auto record = results::parse_run_record(R"({"format_version": 1, "run": {}, "settings_sha256": "5e",
    "warnings": [], "input": {"path": "in/a.csv", "files": ["a.csv"], "sha256": "c4"},
    "wells": [{"well": "A1", "status": "ok", "newer": 1, "duration_s": 60.0, "spikes": 120, "active_channels": 1,
               "sequences": 0, "links": 0, "density": null, "message": ""}]})");
  REQUIRE(record);
  CHECK_THAT(to_csv(record->wells()), contains("\nA1,ok,60,120,1,,0,0,,\n"));
}

}  // namespace
}  // namespace spikemine::test
