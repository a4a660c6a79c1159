// Texts that could pass for another recording than the one they hold.

#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("a row index is neither a unit, nor the channel, nor the time", "[datasets]") {
  const opened trains =
      open_bytes(GENERATE(",4,5\n0,0.1,0.2\n1,0.3,\n", "Unnamed: 0,4,5\n7,0.1,0.2\n9,0.3,\n",
                          "\"\",\"4\",\"5\"\n\"1\",0.1,0.2\n\"2\",0.3,NA\n", ",0,1\n0,0.1,4\n1,0.2,5\n2,0.3,4\n",
                          ",wann,wo\n3,0.1,4\n8,0.2,5\n9,0.3,4\n", "id,time,site\n1,0.1,4\n2,0.2,5\n3,0.3,4\n",
                          "time channel\n3 0.1 4\n8 0.2 5\n9 0.3 4\n", "0,0.1,4\n1,0.2,5\n2,0.3,4\n"));
  CHECK(trains.listing() == "4@0.1 5@0.2 4@0.3");
  CHECK(trains.warnings.empty());
  CHECK(open_bytes("\"a\" \"b\"\n\"1\" 0.1 0.2\n\"2\" 0.3 NA\n").listing() == "a@0.1 b@0.2 a@0.3");
  CHECK(open_bytes(",a\n0,0.1\n1,0.2\n").listing() == "a@0.1 a@0.2");
  CHECK(open_bytes(",,\n0,100,4\n1,200,5\n2,300,4\n", {.time_unit = millisecond}).listing() == "4@0.1 5@0.2 4@0.3");
  CHECK(open_bytes("channel,time\n1,0.1\n2,0.2\n3,0.3\n").labels() == "1 2 3");
  CHECK(open_bytes(",time\n4,0.1\n5,0.2\n4,0.3\n").labels() == "4 5");
  CHECK_THAT(open_bytes("n,a,b\n1,0.1,0.2\n2,0.3,0.4\n3,0.5,0.6\n").warnings,
             contains("\"n\" seems to number the rows"));
  CHECK_THAT(refusal("0,0.1\n1,0.2\n2,0.3\n"), contains("column 1 seems to number the rows") && contains("--columns"));
  CHECK_THAT(open_bytes("0,1\n0.1,4\n0.2,5\n0.3,4\n").warnings, contains("line 1 is taken for a spike"));
}

TEST_CASE("amplitudes are not taken for times or channels", "[datasets]") {
  CHECK(open_bytes("onset,ch,Amplitude (uV)\n100,4,1.5\n200,5,2.5\n", {.sample_rate = 1000}).listing() ==
        "4@0.1 5@0.2");
  CHECK(open_bytes("0.1,-53,4\n0.2,-61,5\n0.3,-53,4\n").listing() == "4@0.1 5@0.2 4@0.3");
  const auto [text, message] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"time,amplitude\n0.1,53\n0.2,61\n", "is the channel, as \"amplitude\" names something else"},
      {"peak,channel\n0.1,4\n0.2,5\n", "is the time, as \"peak\" names something else"},
      {"0.1,-53\n0.2,-61\n0.3,-40\n", "is the channel"},
      {"100,A,3.5\n200,B,1.5\n300,A,2.5\n400,A,0.5\n", "column 3 is out of order and may hold amplitudes"},
      {"-3.5,A\n-7.5,B\n-1.5,A\n-2.5,B\n", "column 1 is out of order and may hold amplitudes"},
  }));
  CHECK_THAT(refusal(text), contains(message) && contains("--columns"));
}

TEST_CASE("units of different tetrodes stay apart, and merged trials are reported", "[datasets]") {
  CHECK(open_bytes("tetrode,cluster,time\n1,2,0.1\n3,2,0.2\n").listing() == "1_2@0.1 3_2@0.2");
  CHECK(open_bytes("time,unit,Shank ID\n0.1,2,1\n0.2,2,3\n", {.columns = {"-=3"}}).labels() == "2");
  CHECK(open_bytes("time,tetrode\n0.1,7\n0.2,3\n").labels() == "3 7");
  const std::string name = GENERATE("trial", "segment_index", "Sweep", "sessionid");
  const std::string text = name + ",unit,time\n1,A,0.1\n2,A,0.1\n";
  CHECK_THAT(open_bytes(text).warnings, contains("are merged") && contains("--columns well=1"));
  CHECK(open_bytes(text, {.columns = {"well=1"}}).labels() == "1/A 2/A");
  CHECK(open_bytes(text, {.columns = {"-=1"}}).warnings.empty());
  CHECK(open_bytes(replaced(text, "2,A", "1,A")).warnings.empty());
  CHECK_THAT(refusal(name + ",time\n1,0.1\n1,0.2\n2,0.1\n"), contains("names something else"));
}

TEST_CASE("wells are found in any heading and any format", "[datasets]") {
  const std::string name = GENERATE("wellid", "wells", "Well ID", "WellName");
  CHECK(open_bytes("time,channel," + name + "\n0.1,1,A1\n0.2,1,B1\n").labels() == "A1/1 B1/1");
  CHECK(open_bytes("A1_11,B1_11\n0.1,0.2\n").labels() == "A1/A1_11 B1/B1_11");
  CHECK(open_bytes("0.1,A1_11\n0.2,B1_11\n").labels() == "A1/A1_11 B1/B1_11");
  const opened doubtful = open_bytes("C1_1,C2_1\n0.1,0.2\n");
  CHECK(doubtful.labels() == "C1_1 C2_1");
  CHECK_THAT(doubtful.warnings, contains("several wells"));
  const scratch_folder folder;
  folder.write("A1_11.txt", "0.1\n");
  folder.write("B1_11.txt", "0.2\n");
  CHECK(open_path(folder.path()).labels() == "A1/A1_11 B1/B1_11");
}

TEST_CASE("a time unit counts wherever it is stated", "[datasets]") {
  const opened file =
      open_bytes(GENERATE("# times in ms\n1.5,A\n2.5,A\n", "Day 3, spike times (ms)\ntime,channel\n1.5,A\n2.5,A\n",
                          "Time unit: milliseconds\nA,B\n1.5,\n2.5,\n", "% all values in ms\n1.5\n2.5\n",
                          "a_ms,b_ms\n1.5,2.5\n", "a_ms\n1.5\n2.5\n", "timems,channel\n1.5,A\n2.5,A\n",
                          "spiketimesms,channel\n1.5,A\n2.5,A\n", "Time (?s),channel\n1500,A\n2500,A\n",
                          "Time [\ufffds],channel\n1500,A\n2500,A\n", "t,channel\nÂµs,-\n1500,A\n2500,A\n"));
  CHECK(std::vector(file.spikes.times().begin(), file.spikes.times().end()) == std::vector<tick>{1'500'000, 2'500'000});
  CHECK(file.time_unit_from == "file");
  CHECK(file.warnings.empty());
}

TEST_CASE("a time unit that is in doubt is reported", "[datasets]") {
  const opened mention = open_bytes(GENERATE("# dead time (ms): 2\n1.5,A\n", "# dead time 2 ms\na,b\n1.5,2.5\n"));
  CHECK(mention.time_unit == "s");
  CHECK_THAT(mention.warnings, contains("line 1 has") && contains("--time-unit"));
  CHECK(open_bytes("stim_10ms,sig01s\n1.5,2.5\n").time_unit_from == "assumed");
  CHECK_THAT(refusal("a_ms,b_s\n1.5,2.5\n"), contains("\"b_s\" has another time unit than \"a_ms\""));
  CHECK_THAT(refusal("cell_ns,cell_ws\n1.5,2.5\n"), contains("\"cell_ws\" does not") && contains("--time-unit"));
  CHECK(open_bytes("cell_ns,cell_ws\n1.5,2.5\n", {.time_unit = second}).listing() == "cell_ns@1.5 cell_ws@2.5");
  CHECK_THAT(refusal("# times in samples\n1.5,A\n"), contains("--sample-rate"));
}

TEST_CASE("the files of a folder must agree on their time unit", "[datasets]") {
  const scratch_folder folder;
  const auto refused = [&] { return message_of([&] { open_path(folder.path()); }); };
  folder.write("a", "a_ms\n1.5\n");
  folder.write("b", "# times in ms\n2.5\n");
  folder.write("c_ms.txt", "3.5\n");
  CHECK(open_path(folder.path()).listing() == "a@0.0015 b@0.0025 c_ms@0.0035");
  folder.write("b", "time (s)\n2.5\n");
  CHECK_THAT(refused(), contains("\"b\" has another time unit"));
  folder.write("b", "2.5\n");
  CHECK_THAT(refused(), contains("\"b\" does not"));
  folder.write("a", "3000\n6000\n9000\n");
  folder.write("c_ms.txt", "");
  CHECK_THAT(refused(), contains("\"a\" has only whole numbers"));
}

TEST_CASE("a title with a number in it is not a spike", "[datasets]") {
  const std::string title = GENERATE("Recording 3\n", "Sample_rate 25000\nDay 14\n", "Retina 3\n", "3 May 2020\n");
  const std::string rows = GENERATE("4 0.1\n5 0.2\n4 0.3\n", "0.1 4\n0.2 5\n0.3 4\n", "wo wann\n4 0.1\n5 0.2\n4 0.3\n");
  const std::string separator = GENERATE(" ", ",");
  CAPTURE(title, rows, separator);
  CHECK(open_bytes(replaced(title + rows, " ", separator)).listing() == "4@0.1 5@0.2 4@0.3");
}

TEST_CASE("a title with a word for each column is not the header", "[datasets]") {
  const std::string title = GENERATE("Recording three\n", "Retina times\n", "Spike times\n", "# time unit: s\n");
  const std::string rows = GENERATE("4 0.1\n5 0.2\n", "0.1 4\n0.2 5\n", "4\t0.1\n5\t0.2\n");
  CAPTURE(title, rows);
  CHECK(open_bytes(title + rows).listing() == "4@0.1 5@0.2");
}

TEST_CASE("a first row that may be a title or a spike is reported", "[datasets]") {
  CHECK(open_bytes("Recording 3\nA 0.1\nB 0.2\n").listing() == "A@0.1 B@0.2");
  CHECK(open_bytes("A 3\nB 3.5\nA 4.5\n").warnings.empty());
  CHECK_THAT(open_bytes("Retina 3\n4 0.1\n5 0.2\n").warnings, contains("line 1 is taken for a title"));
  CHECK_THAT(open_bytes("Retina 3\nA 0.1\nB 0.2\n").warnings, contains("line 1 is taken for a spike"));
  CHECK_THAT(refusal("4,about 0.1\n5,0.2\n4,0.3\n"), contains("spikes:1: the time"));
  CHECK_THAT(open_bytes("ref 0.1\n4 0.2\n4 0.3\n").warnings, contains("line 1 is taken for a spike"));
}

TEST_CASE("thousands marks are not taken for decimals", "[datasets]") {
  const auto [rows, warns] = GENERATE(Catch::Generators::table<std::string, bool>({
      {",channel\n\"1,234\",A\n\"12,345\",A\n", true},
      {"\tchannel\n987\tA\n1,234\tA\n12,345\tA\n", true},
      {";channel\n987;A\n1.234;A\n12.345;A\n", true},
      {",channel\n\"1,234\",A\n\"12,345\",A\n\"1,234,567\",A\n", false},
      {";channel\n1.234;A\n12.345;A\n13.000,5;A\n", false},
  }));
  const opened file = open_bytes("time_ms" + rows);
  CHECK_THAT(file.listing(), contains("A@1.234 A@12.345"));
  CHECK((file.warnings.find("are read as 1234") != std::string::npos) == warns);
  CHECK(open_bytes("a\tb\n1,234\t2,345\n", {.sample_rate = 1000}).listing() == "a@1.234 b@2.345");
  CHECK(open_bytes("1,234;A\n").listing() == "A@1.234");
  CHECK_THAT(open_bytes("1,234\tA\n").warnings, contains("could also mark thousands"));
}

TEST_CASE("ordinary columns of trains are recognised", "[datasets]") {
  const auto [text, listing] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"Q,R,S,T\n0.1,0.2,0.3,0.4\n", "Q@0.1 R@0.2 S@0.3 T@0.4"},
      {"12,13a\n0.1,0.2\n", "12@0.1 13a@0.2"},
      {"12,13\n0.1,2\n0.3,2.5\n", "12@0.1 12@0.3 13@2 13@2.5"},
      {"a,b\n0.1,\n0.2,\n", "a@0.1 a@0.2"},
      {"a,b\n0.1,2\n0.2,-\n", "a@0.1 a@0.2 b@2"},
      {"Unit 1 Unit 2\n0.1 0.2\n", "Unit 1@0.1 Unit 2@0.2"},
      {"a,b\n0.1,0.2\n0.3,0\n0.4,0\n0.5,0\n", "a@0.1 b@0.2 a@0.3 a@0.4 a@0.5"},
  }));
  const opened file = open_bytes(text);
  CHECK(file.format == "column-per-unit");
  CHECK(file.listing() == listing);
}

TEST_CASE("columns that may be trains are refused with the way to read them so", "[datasets]") {
  const std::string unsorted = "a,b\n0.9,0.8\n0.7,0.6\n0.5,0.4\n";
  CHECK_THAT(refusal(unsorted), contains("--input-format column-per-unit"));
  CHECK(open_bytes(unsorted, {.format = "column-per-unit"}).spikes.size() == 6);
  CHECK_THAT(refusal("0.1,0.2\n0.3,0.4\n"), contains("add a row of names"));
  CHECK_THAT(open_bytes("a,b\n0.1,0.2\n0.3,0.0\n").warnings, contains("taken for padding"));
}

TEST_CASE("headings of several words stay whole between spaces", "[datasets]") {
  const std::string header = GENERATE("Time (ms) Channel", "Time in ms Channel number", "Time stamp [ms] Unit ID",
                                      "Spike time ( ms ) Electrode no.", "# Time (ms) Channel name");
  const std::string rows = GENERATE("100 4\n200 5\n", "100\t4\n200\t5\n");
  CAPTURE(header, rows);
  CHECK(open_bytes(header + '\n' + rows).listing() == "4@0.1 5@0.2");
  CHECK(open_bytes("Peak amplitude (uV) Time (ms) Channel\n1.5 100 4\n").listing() == "4@0.1");
}

TEST_CASE("a column of text where times belong is named as the cause", "[datasets]") {
  CHECK_THAT(refusal("time,channel\n00:01.5,4\n00:02.5,5\n"), contains("column 1, taken for the time, holds text"));
  CHECK_THAT(refusal("a,b,note\n0.1,0.2,fine\n"), contains("remove the text in column 3"));
  CHECK_THAT(refusal("a,b,note\n0.1,0.2,fine\n", {.format = "column-per-unit"}), contains("column 3 holds text"));
}

}  // namespace
}  // namespace spikemine::test
