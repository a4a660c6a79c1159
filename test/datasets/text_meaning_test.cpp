// What a text says about its spikes is honoured, or named in a warning.

#include <fmt/core.h>

#include "datasets/companions.hpp"
#include "datasets/csv_writer.hpp"
#include "datasets/fingerprint.hpp"
#include "datasets/format.hpp"
#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

/// "A1.treatment=TTX A2.dose=10".
std::string plate_map_of(const opened& file) {
  std::string text;
  for (const auto& [well, name, value] : file.spikes.notes().plate_map)
    text += fmt::format("{}{}.{}={}", text.empty() ? "" : " ", well, name, value);
  return text;
}

std::string multiwell_export(const std::string& rows) {
  return "\"Channel ID\",\"Channel Label\",\"Well ID\",\"Well Label\",\"Compound Name\",\"Dose [pM]\",\"Dose "
         "Label\",\"Timestamp [µs]\",\"Maximum Amplitude [pV]\"\n" +
         rows;
}

TEST_CASE("text is decoded as --encoding says, and a guess at a name is reported", "[datasets]") {
  const std::string text = "time,channel\n0.5,\x83\x65\n";
  CHECK(open_bytes(text, {.encoding = "shift_jis"}).labels() == "テ");
  CHECK(open_bytes(text, {.encoding = "shift_jis"}).warnings.empty());
  CHECK(open_bytes(text).labels() == "ƒe");
  CHECK_THAT(open_bytes(text).warnings, contains("not valid UTF-8") && contains("--encoding"));
  CHECK_THAT(open_bytes("t [\xb5s],channel\n5,A\n").warnings, contains("not valid UTF-8"));
  CHECK(open_bytes("t [\xb5s],channel\n5,A\n", {.encoding = "latin-1"}).warnings.empty());
  CHECK(open_bytes("# 37 \xb0\n0.5,A\n").warnings.empty());
  CHECK_THAT(refusal(text, {.encoding = "utf-8"}), contains("spikes:2: this line has bytes that are not \"utf-8\""));
  CHECK_THAT(refusal(text, {.encoding = GENERATE("runes", "ascii//IGNORE")}), contains("is unknown"));
  CHECK(datasets::fingerprint({.encoding = "cp1251"}) != datasets::fingerprint({}));
}

TEST_CASE("a character may lie across two blocks of a long text", "[datasets]") {
  const auto [encoding, label] =
      GENERATE(Catch::Generators::table<std::string, std::string>({{"", "テ"}, {"shift_jis", "\x83\x65"}}));
  std::string text;
  for (int row = 0; row < 30'000; ++row) text += fmt::format("{0}.5,{1}{1}{1}\n", row % 17, label);
  const opened file = open_bytes(text, {.encoding = encoding});
  CHECK(file.labels() == "テテテ");
  CHECK(file.spikes.size() == 30'000);
}

TEST_CASE("times are not taken from another column than their heading's", "[datasets]") {
  const std::string rows = "7,900,61.5\n8,100,22.5\n7,500,48.5\n8,300,30.5\n";
  const std::string header =
      GENERATE("Channel,Time (µs),Amplitude (µV)\n", "Channel,t [μs],Vpp\n", "CHANNEL,TIME (\u039cS),VPP\n");
  CHECK(open_bytes(header + rows).listing() == "8@0.0001 8@0.0003 7@0.0005 7@0.0009");
  CHECK_THAT(open_bytes("channel,time (мс)\nA,0.5\n").warnings, contains("no unit of time is known"));
  CHECK_THAT(refusal("Channel,Moment (µs),Vpp\n" + rows), contains("may hold amplitudes"));
  CHECK_THAT(refusal(GENERATE("unit\ttime (ms)\n4\t\n5\t\n4\t\n", "Day 3\nelectrode,time\n4,\n5,\n")),
             contains("the time column is empty"));
}

TEST_CASE("the sorted units of an electrode are trains of their own, unless pooled", "[datasets]") {
  const std::string text =
      GENERATE(as<std::string>(), "Channel,Unit,Timestamp,PC 1\n3,0,0.1,1.5\n3,1,0.2,2.5\n4,1,0.3,0.5\n",
               "\"unit\";\"time\";\"electrode\"\n\"0\";0,1;\"3\"\n\"1\";0,2;\"3\"\n\"1\";0,3;\"4\"\n",
               "MC_DataTool ASCII conversion\nt\tSpikes 1 3\tUnit\n[ms]\t[uV]\n100.0\t-9.5\t0\n200.0\t-9.5\t1\n"
               "t\tSpikes 1 4\tUnit\n[ms]\t[uV]\n300.0\t-9.5\t1\n");
  const opened file = open_bytes(text);
  CHECK(file.listing() == "3_0@0.1 3_1@0.2 4_1@0.3");
  CHECK(file.labels() == "3_0 3_1 4_1");
  CHECK(file.warnings.empty());
  CHECK(open_bytes(text, {.pool_units = true}).listing() == "3@0.1 3@0.2 4@0.3");
}

TEST_CASE("units leave their electrode's label and well alone where they can", "[datasets]") {
  CHECK(open_bytes("channel,unit,time\n3,0,0.1\n4,0,0.2\n").labels() == "3 4");
  CHECK(open_bytes("electrode,unit,time\nA1_11,a,0.1\nB1_11,b,0.2\n").labels() == "A1/A1_11_a B1/B1_11_b");
  CHECK(open_bytes("3,1,0.1\n3,2,0.2\n", {.columns = {"channel", "unit", "time"}}).labels() == "3_1 3_2");
  CHECK(open_bytes("tetrode,cluster,time\n3,1,0.1\n3,2,0.2\n", {.pool_units = true}).labels() == "3");
  CHECK_THAT(open_bytes("cluster,time\n1,0.1\n", {.pool_units = true}).warnings, contains("pools none"));
}

TEST_CASE("an unknown column that may tell trains apart is reported", "[datasets]") {
  const std::string text = "time,channel,layer\n0.1,1,upper\n0.2,1,lower\n";
  CHECK_THAT(open_bytes(text).warnings, contains("\"layer\" is not used") && contains("--columns well=3"));
  CHECK(open_bytes(text, {.columns = {"-=layer"}}).warnings.empty());
  CHECK(open_bytes(replaced(text, "2,1,", "2,2,")).warnings.empty());
  CHECK(open_bytes("time,channel,pc1\n0.1,1,0.5\n0.2,1,0.7\n").warnings.empty());
}

TEST_CASE("a column of time units is no sorted unit", "[datasets]") {
  const std::string heading = GENERATE("unit", "time_unit", "Units");
  const std::string text = "time,channel," + heading + "\n100.5,1,ms\n200.5,2,ms\n";
  CHECK(open_bytes(text).listing() == "1@0.1005 2@0.2005");
  CHECK(open_bytes(text).warnings.empty());
  CHECK_THAT(refusal(text + "3.5,1,s\n"), contains(":4: this row is in \"s\""));
  CHECK(open_bytes("time,channel,unit\n0.5,1,r\n1.5,1,s\n").listing() == "1_r@0.5 1_s@1.5");
}

TEST_CASE("sweeps of MC_DataTool whose clock starts again are reported", "[datasets]") {
  CHECK_THAT(open_bytes("MC_DataTool ASCII conversion\nt\tSpikes 1 3\n[ms]\t[uV]\n90.0\t-9.5\n20.0\t-9.5\n").warnings,
             contains("go back in the block at line 2"));
}

TEST_CASE("Axion's well information is a plate map, whatever its values look like", "[datasets]") {
  const std::string spikes = "Investigator,,Time (s),Electrode,Amplitude(mV)\nRecording Name,x,0.5,A1_11,0.1\n\n";
  const std::string wells =
      "Well Information\nWell,A1,A2,A3\nActive,True,True,True\nWell "
      "Coloring,#00FF00,#00FF00,#00FF00\nControl,TRUE,FALSE,FALSE\nTreatment,,7,K2_3\nConcentration,,,5 uM \n";
  const opened file = open_bytes(spikes + wells);
  CHECK(file.listing() == "A1_11@0.5");
  CHECK(plate_map_of(file) ==
        "A1.control=true A2.control=false A2.treatment=7 A3.concentration=5 uM A3.control=false A3.treatment=K2_3");
  CHECK(file.warnings.empty());
  CHECK(open_bytes(spikes + replaced(wells, "A2,A3", "a2,A3,Remarks")).spikes == file.spikes);
  CHECK_THAT(open_bytes(spikes + replaced(wells, "5 uM", "0,5 uM")).warnings, contains("line 10 has more cells"));
  CHECK_THAT(open_bytes(spikes + "Notes\nTime(s),Text\n0.4,Fed\n").warnings, contains("\"Fed at 0.4\""));
  CHECK_THAT(refusal(spikes + wells + spikes), contains("spikes:11: a second spike list"));
}

TEST_CASE("a Multiwell export has its labels, wells and doses", "[datasets]") {
  const std::string control =
      "5,21,0,A1,TTX,0,Control,1000000,7\n5,21,0,A1,TTX,0,Control,3000000,7\n17,21,1,A2,,0,Control,1500000,7\n";
  const opened one = open_bytes(multiwell_export(control));
  CHECK(one.format == "mcs-multiwell");
  CHECK(one.listing() == "21@1 21@1.5 21@3");
  CHECK(one.labels() == "A1/21 A2/21");
  CHECK(plate_map_of(one) ==
        "A1.compound=TTX A1.dose=0 A1.dose_label=Control A1.dose_unit=pM A2.dose=0 A2.dose_label=Control "
        "A2.dose_unit=pM");
  CHECK(one.warnings.empty());

  const opened restarted = open_bytes(multiwell_export(control + "5,21,0,A1,TTX,1000,1 nM,2000000,7\n"));
  CHECK(restarted.labels() == "A1 (1 nM)/21 A1 (Control)/21 A2 (Control)/21");
  CHECK_THAT(plate_map_of(restarted), contains("A1 (1 nM).dose=1000"));
  CHECK_THAT(restarted.warnings, contains("clock starts again"));

  const opened running = open_bytes(multiwell_export(control + "5,21,0,A1,TTX,1000,1 nM,9000000,7\n"));
  CHECK(running.labels() == "A1/21 A2/21");
  CHECK_THAT(plate_map_of(running), contains("A1.dose=0; 1000"));
  CHECK_THAT(running.warnings, contains("\"1 nM\" start at 9 s"));
}

TEST_CASE("an export without spikes is refused by name, and passed over in a batch", "[datasets]") {
  const auto [text, what] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"Interval Start (S),Interval End (S),,A1,,A1_11,A1_12\n0.0,1.0,,3,,1,2\n", "Axion's spike counts"},
      {"Investigator,,Interval Start (S),Interval End (S),,A1\nDescription,,0.0,1.0,,3\n", "Axion's spike counts"},
      {"Investigator,,Time (s),Well,Size (spikes),Duration (s)\n,,0.5,A1,40,0.2\n", "Axion burst list"},
      {"Investigator: me\n\nWell Averages,A1,A2\nNumber of Spikes,5,7\n", "Axion's neural metrics"},
      {replaced(multiwell_export("5,21,0,A1,TTX,0,Control,100,7\n"), "Timestamp", "Start timestamp"), "burst export"},
      {"Well ID,Well Label,Dose Label,Spike Count\n0,A1,Control,7\n", "Multiwell export with no time"},
  }));
  const scratch_folder folder;
  CHECK_THAT(refusal(text), contains(what) && contains("; export the spike"));
  CHECK_THAT(datasets::holds_no_spikes(folder.write("other.csv", text)).value_or(""), contains(what));
}

TEST_CASE("a list of other times does not make a folder one recording", "[datasets]") {
  const scratch_folder folder;
  const std::string first =
      folder.write("a.csv", GENERATE("time,channel\n0.5,A\n", "channel,time_ms\n3,1200\n4,1500\n"));
  const std::string list = folder.write(GENERATE("stim_times.txt", "feeding.txt"), "10.5\n20.5\n");
  CHECK(!datasets::is_recording_folder(folder.path()));
  CHECK(datasets::holds_no_spikes(list));
  CHECK(!datasets::holds_no_spikes(first));
  CHECK(!datasets::holds_no_spikes(folder.path("absent")));
  folder.write("unit 1.txt", "0.5\n");
  folder.write("unit 2.txt", "0.7\n");
  CHECK(datasets::is_recording_folder(folder.path()));
  folder.write("trigger.txt", "0.9\n");
  CHECK_THAT(open_path(folder.path()).warnings, contains("named like stimuli") && contains("\"trigger.txt\""));
}

TEST_CASE("a first line that gives the length of the recording is not a spike", "[datasets]") {
  const scratch_folder folder;
  const read_options options{.sample_rate = 100};
  const std::string first = folder.write("a", "900\n10\n30\n");
  folder.write("b", "900\n20\n");
  folder.write("c", "900\n");
  CHECK(open_path(folder.path(), options).listing() == "a@0.1 b@0.2 a@0.3");
  CHECK_THAT(open_path(folder.path(), options).warnings, contains("taken for the length of the recording"));
  CHECK_THAT(open_path(first, options).warnings, contains("if it is the length of the recording"));
  folder.write("a", "2\n10\n30\n");
  folder.write("b", "1\n20\n");
  folder.write("c", "");
  CHECK_THAT(open_path(folder.path(), options).warnings, contains("the number of lines below it"));
}

TEST_CASE("electrodes named by number may stand above whole numbers", "[datasets]") {
  const read_options options{.time_unit = millisecond};
  CHECK(open_bytes(GENERATE("7,Ref,8\n100,,200\n300,,\n", "7,8,Ref\n100,200,\n300,,\n"), options).listing() ==
        "7@0.1 8@0.2 7@0.3");
  const std::string numbers = "7,8,9\n100,200,400\n300,500,600\n";
  CHECK_THAT(refusal(numbers, options), contains("--input-format column-per-unit"));
  CHECK(open_bytes(numbers, {.format = "column-per-unit", .time_unit = millisecond}).labels() == "7 8 9");
}

TEST_CASE("a table may have a column for each of many thousand units", "[datasets]") {
  constexpr int units = 6000;
  std::string names;
  std::string times;
  for (int unit = 0; unit < units; ++unit) {
    names += fmt::format("electrode_of_the_dense_array_{:06},", unit);
    times += fmt::format("0.{:09},", unit + 1);
  }
  const opened file = open_bytes(names + '\n' + times + '\n');
  CHECK(file.spikes.channels().size() == units);
  CHECK(file.spikes.size() == units);
}

TEST_CASE("plate maps and invalid times survive convert", "[datasets]") {
  const std::string well = GENERATE("", "A1");
  const std::vector<tick> times = GENERATE(std::vector<tick>{}, std::vector<tick>{second});
  const recording_notes notes{
      .plate_map = {{well, "dose", "-1"}, {well, "treatment", "=A1, \"10\"\n# uM "}, {"B2", "unit", "ms"}},
      .invalid_times = {{-1, 2 * second}, {3 * second, 4 * second + 1}}};
  const recording spikes({{"7", well}}, times, std::vector<channel_id>(times.size()), {}, {}, notes);
  const scratch_folder folder;
  output_file csv(folder.path("copy.csv"));
  datasets::write_csv(spikes, csv);
  csv.commit();
  CHECK(open_path(folder.path("copy.csv")).spikes == spikes);
  CHECK_THAT(read_file(folder.path("copy.csv")), contains("\"'=A1"));
}

}  // namespace
}  // namespace spikemine::test
