#include <sys/stat.h>

#include <spikemine/study.hpp>

#include "results/folder_lock.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

/// A folder with in/a.csv, which has the channels 14 and 15, and in/b.csv, which has 14. Results go to out.
class two_recordings : public scratch_folder {
 public:
  two_recordings() {
    write("in/a.csv", "time_s,channel\n0.5,14\n20.5,15\n40.5,14\n");
    write("in/b.csv", "time_s,channel\n0.5,14\n20.5,14\n40.5,14\n");
  }

  batch_summary run(const study_options& options = {}) {
    return batch(std::vector{path("in")}, path("out"), options, settings).run();
  }
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

  std::string warnings;
  execution settings{.device = device_choice::cpu,
                     .on_warning = [this](std::string_view message) { warnings += message; }};
};

std::string joined_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

TEST_CASE("a second run into a folder is refused, and harms nothing", "[study]") {
  two_recordings lab;
  lab.run();
  {
    const results::folder_lock first(lab.path("out"));
    CHECK_THAT(message_of([&] { lab.run(); }), contains("another run is writing into"));
    CHECK_THAT(message_of([&] { analyze_file(lab.path("in/a.csv"), lab.path("out")); }), contains("another run"));
    CHECK(lab.has("out/summary.csv"));
  }
  CHECK(lab.run().skipped == 2);
}

TEST_CASE("a failed rerun leaves the old results marked as stale", "[study]") {
  two_recordings lab;
  lab.run();
  const std::string good = read_file(lab.path("in/a.csv"));
  const std::string old = read_file(lab.path("out/a/measures.csv"));
  lab.write("in/a.csv", good + "soon,14\n");
  SECTION("in a batch") { CHECK(lab.run().failed == 1); }
  SECTION("alone") {
    CHECK_THROWS_AS(analyze_file(lab.path("in/a.csv"), lab.path("out/a"), {}, lab.settings), input_error);
  }
  CHECK_THAT(lab.warnings, contains("now end in .stale"));
  for (const auto& file : std::filesystem::directory_iterator(lab.path("out/a")))
    CHECK(file.path().extension() == ".stale");
  CHECK(read_file(lab.path("out/a/measures.csv.stale")) == old);

  lab.write("in/a.csv", good);
  CHECK(lab.run().skipped == 1);
  CHECK(!lab.has("out/a/measures.csv.stale"));
  CHECK_THROWS_AS(lab.run({.layout_file = lab.write("layout.csv", "recording,well\na,B7\n")}), input_error);
  CHECK(!lab.has("out/summary.csv"));
}

TEST_CASE("a name in a batch's selection is an error only if no recording has it", "[study]") {
  two_recordings lab;
  for (const std::size_t skipped : {0, 2}) {
    const batch_summary done = lab.run({.reading = {.keep = {.exclude_channels = {"15"}}}});
    CHECK(done.failed == 0);
    CHECK(done.skipped == skipped);
    CHECK(done.summary.at(0, "spikes") == table::cell(std::uint64_t{2}));
  }
  CHECK(lab.run({.reading = {.keep = {.channels = {"14", "15"}}}}).failed == 0);
  for (int again = 0; again < 2; ++again) {
    CHECK_THAT(message_of([&] { lab.run({.reading = {.keep = {.exclude_channels = {"51"}}}}); }),
               contains("no recording has the channel \"51\""));
  }
}

TEST_CASE("a batch passes over pipes and lists of stimulus times, and says so", "[study]") {
  two_recordings lab;
  REQUIRE(mkfifo(lab.path("in/live").c_str(), 0600) == 0);
  lab.write("in/stim_times.txt", "1.5\n3.5\n5.5\n");
  CHECK(is_collection(lab.path("in")));
  const batch_summary done = lab.run();
  CHECK(done.recordings == 2);
  CHECK_THAT(joined_lines(done.notes), contains("a pipe") && contains("stim_times.txt"));
}

TEST_CASE("an excluded interval applies to the recording that it names, and is accounted for", "[study]") {
  two_recordings lab;
  const study_options options{.exclude_times_file =
                                  lab.write("times.csv", "recording,start,end\nb,10,30.5\n,1,2\nc.csv,3,9\n")};
  const batch_summary done = lab.run(options);
  CHECK(done.summary.at(0, "duration_s") == table::cell(39.0));
  CHECK(done.summary.at(1, "duration_s") == table::cell(18.5));
  CHECK_THAT(joined_lines(done.notes), contains("start in column 2") && contains("left out 22.5 s in all"));
  CHECK_THAT(lab.warnings, contains("\"c.csv\" name no recording"));
  const file_analysis alone = analyze_file(lab.path("in/a.csv"), lab.path("one"), options);
  CHECK(alone.result.duration == 39 * second);
  CHECK_THAT(joined_lines(alone.notes), contains("read as delimited") && contains("left out 1 s"));
}

TEST_CASE("a layout says why its wells or recordings were not found", "[study]") {
  two_recordings lab;
  const auto run = [&](const std::string& text) { lab.run({.layout_file = lab.write("layout.csv", text)}); };
  run("recording,Well ID\na.csv,A1\n");
  CHECK_THAT(lab.warnings, contains("\"Well ID\" is only copied"));
  CHECK_THAT(message_of([&] { run("recording,Well ID\na.csv,A1\na.csv,A2\n"); }), contains("head a column just well"));
  CHECK_THAT(message_of([&] { run("recording,group\na.csv,x\n,y\n"); }), contains(":3: the recording is missing"));
}

TEST_CASE("a layout's values may have spaces and numbers in them", "[study]") {
  two_recordings lab;
  const batch_summary done =
      lab.run({.layout_file = lab.write("layout.csv", "recording,group\na.csv,TTX 10 uM\nb.csv,DIV 14\n")});
  CHECK(done.summary.at(0, "group") == table::cell("TTX 10 uM"));
}

}  // namespace
}  // namespace spikemine::test
