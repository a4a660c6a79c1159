#include "core/text.hpp"
#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("info shows the plate map and the invalid times", "[cli]") {
  const std::string text =
      "time_s,channel,well,not_spike,invalid_until_s,map_key,map_value\n0.5,7,A1,,,,\n2,,,invalid,3.5,,\n,,A1,plate_"
      "map,,treatment,TTX\n";
  CHECK(run_program({"convert", "-"}, text).out == text);
  CHECK_THAT(run_program({"info", "-"}, text).out,
             contains("1.5 s in 1 interval, 2 s to 3.5 s") && contains("well  treatment\nA1    TTX"));
  std::string json = run_program({"info", "-", "--format", "json"}, text).out;
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  CHECK_THAT(json, contains(R"("invalid_times":[{"start_s":2,"end_s":3.5}])") &&
                       contains(R"("plate_map":[{"well":"A1","name":"treatment","value":"TTX"}])"));
}

TEST_CASE("warnings do not reach a result when standard error is closed", "[cli]") {
  const scratch_folder folder;
  const std::string doubtful = "trial,time,channel\n1,0.5,A\n2,0.7,A\n";
  const std::string clean = "time_s,channel\n0.5,A\n0.7,A\n";
  CHECK(run_shell("spikemine convert - 2>&-", {}, doubtful).out == clean);
  CHECK(run_shell("spikemine convert - -o \"$1\" 2>&-", {folder.path("out.csv")}, doubtful).status == 0);
  CHECK(read_file(folder.path("out.csv")) == clean);
  CHECK(run_shell("spikemine convert - >&-", {}, doubtful).status == 2);
}

TEST_CASE("text is not written under the name of a binary format", "[cli]") {
  const scratch_folder folder;
  const std::string path = folder.path(GENERATE("x.xlsx", "x.CSV.GZ", "x.mat"));
  const outcome run = run_program({"mine", "-", "--gap", "0:5", "--min-count", "1", "-o", path}, "0.5,A\n");
  CHECK(run.status == 2);
  CHECK_THAT(run.err, contains("name the file .csv"));
  CHECK(folder.names().empty());
}

TEST_CASE("any bytes are well formed in XML", "[cli]") {
  CHECK(xml_text("é\U0001f600\ufffd") == "é\U0001f600\ufffd");
  // A noncharacter, a surrogate, two overlong forms, and what lies past Unicode.
  const std::string bytes =
      GENERATE("\xef\xbf\xbe", "\xef\xbf\xbf", "\xed\xa0\x80", "\xe0\x80\x80", "\xf0\x80\x80\x80", "\xf4\x90\x80\x80");
  CHECK(xml_text(bytes).find_first_not_of("\\x0123456789abcdef") == std::string::npos);
}

TEST_CASE("WebSnapse's booleans are read in any spelling, or refused", "[cli]") {
  const scratch_folder folder;
  const auto run = [&](const std::string& flag) {
    const std::string model =
        "<content><a><id>a</id><rules>a/a->a;0</rules><spikes>1</spikes><isInput>False</isInput><out>b</out></"
        "a><b><id>b</id><spikes>0</spikes><isOutput>" +
        flag + "</isOutput></b></content>";
    return run_program({"snp", "run", folder.write("model.xml", model), "--format", "csv"});
  };
  const std::string as_output = run("true").out;
  CHECK(as_output != run("false").out);
  CHECK(run("True").out == as_output);
  CHECK(run("1").out == as_output);
  CHECK_THAT(run("perhaps").err, contains("<isOutput> is \"perhaps\", but must be true or false"));
}

}  // namespace
}  // namespace spikemine::test
