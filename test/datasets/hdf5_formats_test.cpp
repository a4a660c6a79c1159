#include <algorithm>
#include <cmath>

#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

using attributes = std::vector<well_attribute>;
using intervals = std::vector<time_interval>;

/// The units 0 and 1, with the spikes 0@0.5 1@1.5 0@9.5.
hdf5_builder& add_units(hdf5_builder& file, const std::string& table = "/units") {
  return file.reals(table + "/spike_times", {0.5, 9.5, 1.5})
      .integers(table + "/spike_times_index", {2, 3})
      .integers(table + "/id", {0, 1});
}

TEST_CASE("NWB units take the names that their sorter gave them", "[datasets]") {
  hdf5_builder named;
  CHECK(open_bytes(add_units(named).texts("/units/unit_name", {"7", "x"}).bytes()).labels() == "7 x");
  hdf5_builder repeated;
  const opened file = open_bytes(add_units(repeated).texts("/units/unit_name", {"7", "7"}).bytes());
  CHECK(file.labels() == "0 1");
  CHECK_THAT(file.warnings, contains("unit_name"));
}

TEST_CASE("NWB units are found in processing modules", "[datasets]") {
  hdf5_builder file;
  file.attribute("/", "nwb_version", "2.7.0");
  add_units(file, "/processing/ecephys/first");
  CHECK(open_bytes(file.bytes()).listing() == "0@0.5 1@1.5 0@9.5");
  add_units(file, "/processing/ecephys/second").texts("/processing/ecephys/second/unit_name", {"a", "b"});
  CHECK_THAT(refusal(file.bytes()), contains("--variable") && contains("/processing/ecephys/second"));
  CHECK(open_bytes(file.bytes(), {.variables = {"/processing/ecephys/second"}}).labels() == "a b");
  CHECK_THAT(open_bytes(add_units(file).bytes()).warnings, contains("/units is read"));
}

TEST_CASE("NWB electrode groups are wells if they are named so, or if the user says so", "[datasets]") {
  const bool by_reference = GENERATE(true, false);
  const auto with_groups = [&](const char* one, const char* other) {
    const std::string root = "/general/extracellular_ephys/";
    hdf5_builder file;
    add_units(file).integers(root + one + "/x", {0}).integers(root + other + "/y", {0});
    if (by_reference) return file.references("/units/electrode_group", {root + one, root + other}).bytes();
    return file.integers("/units/electrodes", {1, 0}).texts(root + "electrodes/group_name", {other, one}).bytes();
  };
  CHECK(open_bytes(with_groups("A1", "B1")).labels() == "A1/0 B1/1");
  CHECK(open_bytes(with_groups("A1", "B1"), {.groups = "together"}).labels() == "0 1");
  const std::string shanks = with_groups("left", "right");
  CHECK(open_bytes(shanks).labels() == "0 1");
  CHECK_THAT(open_bytes(shanks).warnings, contains("2 groups") && contains("--groups wells"));
  CHECK(open_bytes(shanks, {.groups = "wells"}).labels() == "left/0 right/1");
  CHECK(open_bytes(shanks, {.groups = "together"}).warnings.empty());
  CHECK(open_bytes(with_groups("probe", "probe")).warnings.empty());
}

TEST_CASE("an NWB column of wells counts for the units or their electrodes, whatever it holds", "[datasets]") {
  const std::string electrodes = "/general/extracellular_ephys/electrodes/";
  const std::string path = GENERATE_COPY(std::string("/units/"), electrodes) + GENERATE("well", "well_id", "WellName");
  const bool is_numbered = GENERATE(true, false);
  hdf5_builder file;
  add_units(file).integers("/units/electrodes", {0, 1}).texts(electrodes + "group_name", {"left", "right"});
  is_numbered ? file.integers(path, {3, 4}) : file.texts(path, {"ctl", "drug"});
  CAPTURE(path);
  CHECK(open_bytes(file.bytes()).labels() == (is_numbered ? "3/0 4/1" : "ctl/0 drug/1"));
  CHECK(open_bytes(file.bytes()).warnings.empty());
  CHECK(open_bytes(file.bytes(), {.groups = "together"}).labels() == "0 1");
}

TEST_CASE("a choice that a file has no use for is refused", "[datasets]") {
  hdf5_builder builder;
  for (const std::string& file : {add_units(builder).bytes(), std::string("time,channel\n0.5,A\n")}) {
    CHECK_THAT(refusal(file, {.groups = "wells"}), contains("--groups is for"));
    CHECK_THAT(refusal(file, {.groups = "yes"}), contains("must be wells or together"));
    CHECK_THAT(refusal(file, {.segment = "apart"}), contains("--segment is for"));
  }
  CHECK_THAT(refusal(builder.bytes(), {.pool_units = true}), contains("--pool-units is for"));
}

TEST_CASE("NWB's invalid times travel with the recording", "[datasets]") {
  hdf5_builder builder;
  add_units(builder).reals("/intervals/invalid_times/start_time", {3, 1, 5});
  const opened file = open_bytes(builder.reals("/intervals/invalid_times/stop_time", {4, 2, NAN}).bytes());
  CHECK(file.spikes.size() == 3);
  CHECK(file.spikes.notes().invalid_times == intervals{{second, 2 * second}, {3 * second, 4 * second}});
  CHECK_THAT(file.warnings, contains("1 row without"));
}

TEST_CASE("time that no NWB unit was observed in is invalid, and a unit that was seen less gets a warning",
          "[datasets]") {
  const auto observed = [](const std::vector<double>& bounds, const std::vector<std::int64_t>& index) {
    hdf5_builder file;
    add_units(file).reals("/units/obs_intervals", bounds, {bounds.size() / 2, 2});
    return open_bytes(file.integers("/units/obs_intervals_index", index).bytes());
  };
  const opened paused = observed({0, 2, 8, 10, 0, 2, 8, 10}, {2, 4});
  CHECK(paused.spikes.notes().invalid_times == intervals{{2 * second + 1, 8 * second}});
  CHECK(paused.warnings.empty());
  const opened lost = observed({0, 10, 1, 2}, {1, 2});
  CHECK(lost.spikes.notes().invalid_times.empty());
  CHECK_THAT(lost.warnings, contains("obs_intervals") && contains("1 unit (\"1\")") && contains("1 of 9 s"));
}

TEST_CASE("trains that all run back to their start are not laid over one another in silence", "[datasets]") {
  const auto nwb = [](const std::vector<double>& second_unit) {
    std::vector<double> times{0.1, 1.1, 2.1, 3.1, 0.2, 1.2, 2.2, 3.2, 4.2};
    times.insert(times.end(), second_unit.begin(), second_unit.end());
    hdf5_builder file;
    file.reals("/units/spike_times", times).integers("/units/id", {1, 2});
    return file.integers("/units/spike_times_index", {9, std::ssize(times)}).bytes();
  };
  const std::string restarted = nwb({2.5, 0.5});
  CHECK_THAT(open_bytes(restarted).warnings, contains("clock starts again") && contains("--segment apart"));
  CHECK(open_bytes(restarted, {.segment = "1"}).listing() == "1@0.1 1@1.1 1@2.1 2@2.5 1@3.1");
  const opened apart = open_bytes(restarted, {.segment = "apart"});
  CHECK(apart.labels() == "1/1 2/1 1/2 2/2");
  CHECK(apart.spikes.spike_counts() == std::vector<std::size_t>{4, 5, 1, 1});
  CHECK_THAT(refusal(restarted, {.segment = "3"}), contains("no segment \"3\""));
  CHECK_THAT(refusal(nwb({0.5}), {.segment = "apart"}), contains("equally often"));
  CHECK(open_bytes(nwb({0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9})).warnings.empty());  // one unit, merged from two
}

TEST_CASE("an EPA file has its plate map", "[datasets]") {
  hdf5_builder file;
  file.reals("/spikes", {0.5}).integers("/sCount", {1}).texts("/names", {"A1_11"}).texts("/well", {"A1", "A2"});
  file.texts("/treatment", {"TTX", "NA"}).reals("/dose", {0.3, 0}).texts("/units", {"uM", ""});
  CHECK(open_bytes(file.bytes()).spikes.notes().plate_map ==
        attributes{{"A1", "dose", "0.3"}, {"A1", "treatment", "TTX"}, {"A1", "units", "uM"}, {"A2", "dose", "0"}});
}

TEST_CASE("MCS groups are wells, and its recordings are segments", "[datasets]") {
  hdf5_builder file;
  const std::string segments = "/Data/Recording_0/SegmentStream/Stream_0/";
  file.table(segments + "InfoSegment", {{"SourceChannelIDs", {"0", "12"}}}, {{"SegmentID", {0, 1}}});
  file.table(segments + "SourceInfoChannel", {{"Label", {"21", "21"}}}, {{"ChannelID", {0, 12}}, {"GroupID", {0, 1}}});
  file.integers(segments + "SegmentData_ts_0", {2000});
  CHECK(open_bytes(file.bytes()).labels() == "0/21 1/21");
  CHECK(open_bytes(file.bytes()).warnings.empty());

  const std::string stamps = "/Data/Recording_1/TimeStampStream/Stream_0/";
  file.table(stamps + "InfoTimeStamp", {{"Label", {"", ""}}, {"SourceChannelLabels", {"21", "21"}}},
             {{"TimeStampEntityID", {0, 1}}, {"Exponent", {-6, -6}}, {"GroupID", {0, 1}}});
  file.integers(stamps + "TimeStampEntity_1", {5000});
  CHECK_THAT(refusal(file.bytes()), contains("--segment apart"));
  CHECK(open_bytes(file.bytes(), {.segment = "1"}).listing() == "21@0.005");
  CHECK(open_bytes(file.bytes(), {.segment = "apart"}).labels() ==
        "0_Recording_0/21 0_Recording_1/21 1_Recording_0/21 1_Recording_1/21");
}

TEST_CASE("SONATA nodes are numbered within their population", "[datasets]") {
  hdf5_builder file;
  file.reals("/spikes/V1/timestamps", {0.5, 2}).integers("/spikes/V1/node_ids", {11, 12});
  CHECK(open_bytes(file.bytes()).listing() == "11@0.0005 12@0.002");
  file.reals("/spikes/L4/timestamps", {0.25}).integers("/spikes/L4/node_ids", {11});
  file.attribute("/spikes/L4/timestamps", "units", "s");
  CHECK(open_bytes(file.bytes()).listing() == "V1_11@0.0005 V1_12@0.002 L4_11@0.25");
  CHECK(open_bytes(file.bytes()).spikes.wells().empty());
  CHECK(open_bytes(file.bytes(), {.variables = {"L4"}, .groups = "wells"}).labels() == "L4/L4_11");
  CHECK_THAT(refusal(file.bytes(), {.variables = {"L5"}}), contains("no population \"L5\""));
  CHECK(open_bytes(hdf5_builder().reals("/spikes/timestamps", {1.5}).integers("/spikes/gids", {3}).bytes()).listing() ==
        "3@0.0015");
  CHECK_THAT(refusal(hdf5_builder().reals("/spikes/timestamps", {1.5}).integers("/spikes/gids", {3, 4}).bytes()),
             contains("2 values for 1 spike"));
}

void add_maxwell_map(hdf5_builder& file, const std::string& path) {
  file.table(path, {}, {{"channel", {4, -1, 0}}, {"electrode", {700, 800, 900}}, {"x", {35, 0, 70}}, {"y", {0, 0, 0}}});
}

void add_maxwell_recording(hdf5_builder& file, const std::string& group, std::int64_t later_frame) {
  add_maxwell_map(file, group + "/settings/mapping");
  file.reals(group + "/settings/sampling", {10'000});
  file.table(group + "/spikes", {}, {{"frameno", {5010, later_frame}}, {"channel", {4, 0}}});
}

TEST_CASE("MaxWell spikes are named by electrode, and timed from the first frame", "[datasets]") {
  hdf5_builder file;
  file.texts("/version", {"20190530"});
  add_maxwell_recording(file, "/wells/well000/rec0000", 6000);
  CHECK(open_bytes(file.bytes()).listing() == "700@0.0001 900@0.0991");
  file.integers("/wells/well000/rec0000/groups/routed/frame_nos", {5000, 5001});
  CHECK(open_bytes(file.bytes()).listing() == "700@0.001 900@0.1");
  CHECK(open_bytes(file.bytes()).spikes.channels()[0].position == electrode_position{35, 0});

  add_maxwell_recording(file, "/wells/well001/rec0001", 7009);
  file.texts("/wellplate/well001/group_name", {"TTX"});
  CHECK(open_bytes(file.bytes()).labels() == "well000/700 well001/700 well000/900 well001/900");
  CHECK(open_bytes(file.bytes()).spikes.notes().plate_map == attributes{{"well001", "group", "TTX"}});
  add_maxwell_recording(file, "/wells/well001/rec0002", 8009);
  CHECK_THAT(refusal(file.bytes()), contains("3 recordings") && contains("--segment"));
  CHECK(open_bytes(file.bytes(), {.segment = "rec0002"}).listing() == "700@0.0001 900@0.3");
  CHECK(open_bytes(file.bytes(), {.segment = "apart"}).spikes.wells().size() == 3);
}

TEST_CASE("MaxWell's first version has its frame numbers below the voltages", "[datasets]") {
  hdf5_builder file;
  add_maxwell_map(file.texts("/version", {"20160704"}), "/mapping");
  file.integers("/sig", {9, 9, 4, 5, 1, 1}, {3, 2});
  CHECK_THAT(refusal(file.bytes()), contains("MaxWell") && contains("no spike times") && contains("2 electrodes"));
  file.table("/proc0/spikeTimes", {}, {{"frameno", {65'560, 65'570}}, {"channel", {4, 77}}});
  CHECK(open_bytes(file.bytes()).listing() == "700@0.001");
  CHECK_THAT(open_bytes(file.bytes()).warnings, contains("1 spike on channels to which no electrode"));
}

TEST_CASE("every generation of 3Brain's results is read, and its voltages are refused", "[datasets]") {
  hdf5_builder old;
  old.reals("/3BRecInfo/3BRecVars/SamplingRate", {1000});
  CHECK_THAT(refusal(old.bytes()), contains(".brw") && contains("BrainWave"));
  old.integers("/3BResults/3BChEvents/SpikeTimes", {5, 2000}).integers("/3BResults/3BChEvents/SpikeChIDs", {65, 65});
  hdf5_builder five;
  five.texts("/ExperimentSettings", {R"({"TimeConverter": {"FrameRate": 1000.0}})"});
  five.integers("/Well_A1/SpikeTimes", {5, 2000}).integers("/Well_A1/SpikeChIdxs", {65, 65});
  hdf5_builder six;
  six.texts("/ExperimentInfo", {R"({"SignalConverter": {"SampleToTimeConverter": {"FrameRateHerz": 1000}}})"});
  six.integers("/Well_A1/SpikeTimes", {5, 2000}).integers("/Well_A1/SpikePlateElIdxs", {65, 65});
  for (const hdf5_builder* file : {&old, &five, &six}) CHECK(open_bytes(file->bytes()).listing() == "65@0.005 65@2");

  five.attribute("/", "SamplingRate", "500").integers("/Well_A1/SpikeUnits", {1, 2});
  five.integers("/Well_B2/SpikeTimes", {7}).integers("/Well_B2/SpikeChIdxs", {65});
  five.integers("/TOC", {0, 100, 100, 500, 1500, 2500}, {3, 2});
  CHECK(open_bytes(five.bytes()).labels() == "B2/65 A1/65_1 A1/65_2");
  CHECK(open_bytes(five.bytes(), {.pool_units = true}).labels() == "A1/65 B2/65");
  CHECK(open_bytes(five.bytes()).spikes.notes().invalid_times == intervals{{second, 3 * second}});
}

TEST_CASE("h5py's LZF is unpacked, and another filter is named", "[datasets]") {
  // One number as it is, and then 16 bytes from 8 back.
  const std::string packed = '\7' + bytes_of<double>({0.5}) + "\xe0\7\7";
  const auto eglen = [](int filter, std::string_view bytes) {
    return hdf5_builder().filtered("/spikes", 3, filter, bytes).integers("/sCount", {1, 1, 1}).bytes();
  };
  CHECK(open_bytes(eglen(32000, packed)).listing() == "1@0.5 2@0.5 3@0.5");
  CHECK_THAT(refusal(eglen(32000, "\xe0\7\7")), contains("/spikes cannot be read"));
  CHECK_THAT(refusal(eglen(32999, packed)), contains("filter 32999") && contains("gzip"));
}

TEST_CASE("a dataset in a newer layout says which version reads it, and what to do", "[datasets]") {
  std::string file = hdf5_builder().reals("/spikes", {0.5}).integers("/sCount", {1}).bytes();
  const std::size_t layout = file.find(std::string("\x08\0\x18\0", 4));  // the type and length of its message
  REQUIRE(layout != std::string::npos);
  file[layout + 8] = 99;
  CHECK_THAT(refusal(file), contains("newer HDF5") && contains("libver"));
}

TEST_CASE("a large dataset arrives whole, however it is stored", "[datasets]") {
  using shape = std::vector<std::uint64_t>;
  constexpr std::int64_t count = 42'000;
  const auto [lengths, chunk] = GENERATE(Catch::Generators::table<shape, shape>(
      {{{count}, {count}}, {{1, count}, {1, 5000}}, {{count / 3, 3}, {1001, 2}}}));
  std::vector<double> times(count);
  std::vector<tick> expected(count);
  for (std::int64_t i = 0; i < count; ++i) {
    times[i] = static_cast<double>(i) / 8;
    expected[i] = i * second / 8;
  }
  const opened file =
      open_bytes(hdf5_builder().chunked("/spikes", times, lengths, chunk).integers("/sCount", {count}).bytes());
  CHECK(std::ranges::equal(file.spikes.times(), expected));
}

}  // namespace
}  // namespace spikemine::test
