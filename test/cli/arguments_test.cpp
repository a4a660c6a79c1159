#include <nlohmann/json.hpp>

#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {

TEST_CASE("a long help leads with the usual options, and lists the others", "[cli]") {
  const std::string help = run_shell("spikemine analyze --help").out;
  const std::size_t others = help.find("Less often needed:");
  REQUIRE(others != std::string::npos);
  CHECK(help.find("  --layout ") < others);
  CHECK_THAT(help.substr(others), contains("  --sttc-window ") && !contains("  --layout "));
}

TEST_CASE("every command's help ends with an example", "[cli]") {
  const outcome names = run_shell(R"(spikemine --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]* \?[a-z]*\)  .*/\1/p')");
  std::istringstream lines("snp\n" + names.out);
  int commands = 0;
  for (std::string name; std::getline(lines, name); ++commands) {
    CAPTURE(name);
    const outcome help = run_shell("spikemine $1 --help", {name});
    CHECK(help.status == 0);
    CHECK_THAT(help.out.substr(help.out.rfind("\n\n")), contains("Example:\n  spikemine "));
  }
  CHECK(commands > 1);
}

TEST_CASE("a mistyped command line is refused with the likely fix", "[cli]") {
  const auto [line, message] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"spikemine", "a command is missing"},
      {"spikemine devises", "did you mean \"devices\"?"},
      {"spikemine devices --fromat csv", "did you mean \"--format\"?"},
      {"spikemine devices --format xml", "one of table|csv|json"},
      {"spikemine devices --format csv --format json", "given twice"},
      {"spikemine devices extra", "unexpected \"extra\""},
  }));
  const outcome result = run_shell(line);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, contains(message));
}

TEST_CASE("devices lists the CPU, and JSON carries the run", "[cli]") {
  const auto json = nlohmann::json::parse(run_program({"devices", "--format", "json"}).out);
  CHECK(json["devices"][0]["device"] == "cpu");
  CHECK(json["run"]["options"]["format"] == "json");
  for (const char* phase : {"read", "device_start", "compute", "write"}) CHECK(json["run"]["seconds"][phase] >= 0);
}

}  // namespace spikemine::test
