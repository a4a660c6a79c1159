// Layouts, and files of times to leave out.

#include "datasets/side_table.hpp"

#include <fmt/core.h>

#include "core/time_text.hpp"
#include "datasets/exclusions.hpp"
#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

datasets::side_table layout_in(const std::string& text, const std::string& encoding = {}) {
  const scratch_folder folder;
  return datasets::read_side_table(folder.write("layout", text), {"recording"}, encoding);
}

datasets::exclusion_file exclusions_in(const std::string& text) {
  const scratch_folder folder;
  return datasets::read_exclusions(folder.write("times", text));
}

/// "15-30 60-90", in seconds.
std::string listing(const datasets::exclusion_file& file) {
  std::string text;
  for (const datasets::exclusion& each : file.rows) {
    text += fmt::format("{}{}-{}", text.empty() ? "" : " ", format_time(each.times.from, second),
                        format_time(each.times.to, second));
  }
  return text;
}

TEST_CASE("a layout's separator is the one of its header, whatever its cells hold", "[datasets]") {
  const std::string title = GENERATE("", "Screen 2 of May\n\n", "Recording,plate 3\n", "Recording; the second\n");
  const std::string separator = GENERATE(",", ";", "\t", "|");
  const std::string rows =
      replaced("Recording,well,group\na.csv,,ms\n\nb.csv,,TTX 10 uM\nc.csv,B2,DIV 14\n", ",", separator);
  CAPTURE(title, rows);
  const datasets::side_table table = layout_in(title + rows);
  REQUIRE(table.rows.size() == 3);
  CHECK(table.column("recording") == 0);
  CHECK(table.column("group") == 2);
  CHECK(table.rows[0].cell(2) == "ms");
  CHECK(table.rows[1].cells == std::vector<std::string>{"b.csv", "", "TTX 10 uM"});
}

TEST_CASE("a row of a layout that is ambiguous for its number of cells is refused", "[datasets]") {
  const std::string start = "recording,group,dose\na,drug,10\n";
  CHECK(layout_in(start + "b,control\nc,drug\nd,5,\ne\n").rows.size() == 5);
  const auto [text, message] = GENERATE_COPY(Catch::Generators::table<std::string, std::string>({
      {start + "b,30\n", "layout:3: this row has 2 cells where 3"},
      {start + "b,drug,0,5\n", "layout:3: this row has 4 cells where 3"},
      {"recording,well,group\na,A1,drug\nb,control\n", "layout:3: this row has 2 cells"},
      {"recording group\na control\nb TTX 10 uM\n", "layout:3: this row has 4 cells"},
      {"file,group\na,control\n", "layout:1: found no column \"recording\" among \"file\", \"group\""},
      {"", "the file has no rows"},
  }));
  CHECK_THAT(message_of([&, layout = text] { layout_in(layout); }), contains(message));
}

TEST_CASE("a layout may be in any encoding", "[datasets]") {
  const std::string text = "recording,group\na,\xea\xee\xf2\n";
  CHECK(layout_in(text, "cp1251").rows[0].cell(1) == "кот");
  CHECK(layout_in(text, "cp1251").warnings.empty());
  CHECK_THAT(layout_in(text).warnings.at(0), contains("not valid UTF-8") && contains("--encoding"));
}

TEST_CASE("intervals are found by their headings, in the unit that is stated", "[datasets]") {
  const std::string text =
      GENERATE("15,30\n60,90\n", "Stimuli of plate 3\n15 30 first of 2\n60 90\n", "15000ms;0,5 min\n1min;90\n",
               "trial,time,duration\n1,15.0,15\n2,60.0,30\n", "start (min),end (min)\n0.25,0.5\n1,1.5\n",
               "Stop;Start\nmin;min\n0,5;0,25\n1,5;1\n", "# times in ms\nfrom,to\n15000,30000\n60000,90000\n",
               "# end_ms start_ms\n30000 15000\n90000 60000\n",
               "End time (ms) Start time (ms)\n30000 15000\n90000 60000\n", "end start\n30\t15\n90\t60\n",
               "start,end,unit\n15000,30000,ms\n60000,90000,msec\n", "Time unit,on,off\nmin,0.25,0.5\nmin,1,1.5\n",
               "onset,duration_ms\n15,15000\n60,30000\n", "start_ms,end\n15000,30000\n60000,90000\n",
               ",t_on,t_off,note\n0,15,30\n1,60,90,light 2\n", "start (µs),end (µs)\n15e6,30e6\n60e6,90e6\n");
  CAPTURE(text);
  const datasets::exclusion_file file = exclusions_in(text);
  CHECK(listing(file) == "15-30 60-90");
  CHECK(file.warnings.empty());
}

TEST_CASE("an interval keeps its recording and well, and other columns that could matter are named", "[datasets]") {
  const datasets::exclusion_file file =
      exclusions_in("File name,Well,Electrode,start_ms,length_ms\nday 2.csv,B1,12,500,250\n");
  CHECK(file.rows.at(0).recording == "day 2.csv");
  CHECK(file.rows.at(0).well == "B1");
  CHECK(file.columns ==
        "start in column 4 \"start_ms\" (ms), duration in column 5 \"length_ms\" (ms), recording in column 1 \"File "
        "name\", well in column 2 \"Well\"");
  CHECK_THAT(file.warnings.at(0), contains("\"Electrode\" is not used"));
  CHECK_THAT(exclusions_in("start,end,use\n1,2,yes\n3,4,No\n").warnings.at(0), contains("\"use\" is not used"));
  CHECK_THAT(exclusions_in("# pulses of 2 ms\n1,2\n").warnings.at(0), contains("not taken for the unit"));
}

TEST_CASE("intervals in doubt are refused, and never taken from the first two columns", "[datasets]") {
  const auto [text, message] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"trial,when\n1,10\n2,20\n", "times:1: cannot tell the start and the end among \"trial\", \"when\""},
      {"trial,start\n1,10\n", "times:1: cannot tell the start and the end"},
      {"1,10.0,10.5\n", "times:1: this row has 3 cells where 2"},
      {"start,end\n1,2\n10,5,20,5\n", "times:3: this row has 4 cells where 2"},
      {"start end\n1 2 ms\n", "times:2: this row has 3 cells"},
      {"start,end,trial\n1,2,1\n3,4\n", "times:3: this row has 2 cells where 3"},
      {"trial_start,stim_start,end\n1,2,3\n", "could be the start"},
      {"start_sample,end_sample\n100,200\n", "the unit of \"start_sample\" is not"},
      {"onset (min),duration\n1,2\n", "\"duration\" does not"},
      {"start,end,unit\n1,2,s\n3,4,min\n", "times:3: this row is in \"min\" and the first in \"s\""},
      {"start,end\n1,soon\n", "times:2: found \"1\" and \"soon\""},
      {"1O,20\n30,40\n", "times:1: found \"1O\""},
      {"inf,20\n30,40\n", "times:1: found \"inf\""},
      {"trial,start,end\n1,2,3\nTotal,2,3\n", "times:3: this row sums up"},
      {"start,end\n", "found no interval"},
  }));
  CHECK_THAT(message_of([&, times = text] { exclusions_in(times); }), contains(message));
}

}  // namespace
}  // namespace spikemine::test
