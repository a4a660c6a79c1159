#include <algorithm>
#include <cmath>
#include <filesystem>

#include <spikemine/summary.hpp>

#include "core/time_text.hpp"
#include "test/datasets/fixtures.hpp"
#include "test/datasets/matlab_fixtures.hpp"

namespace spikemine::test {
namespace {

std::string axion_text(const std::string& text) {
  return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(text.size())}) + text;
}

std::pair<int, std::string> axion_tag(std::uint16_t type, char identifier, std::uint32_t revision,
                                      const std::string& rest) {
  return {6, bytes_of<std::uint16_t>({type}) + std::string(14, '\0') + std::string(16, identifier) +
                 bytes_of<std::uint32_t>({revision}) + rest};
}

TEST_CASE("an Axion .spk file has its spikes at their triggers, and every well of its plate", "[datasets]") {
  auto entries = axion_spikes();
  if (GENERATE(true, false))  // the older description of a stream
    entries[2] = {3, bytes_of<double>({10'000}) + std::string(44, '\0') + bytes_of<std::uint32_t>({1, 2, 30})};
  entries.insert(entries.begin(), GENERATE(0, 130), {255, "x"});  // more than one header holds
  const std::string bytes = axion_file(entries);
  const opened file = open_bytes(GENERATE(true, false) ? gzipped(bytes) : bytes);
  CHECK(file.listing() == "A1_11@0.001 B2_34@2");
  CHECK(file.labels() == "A1/A1_11 B2/B2_34");
  CHECK(file.spikes.wells().size() == 3);
  CHECK_THAT(refusal(bytes.substr(0, bytes.size() - 1)), contains("cut short"));
}

TEST_CASE("an Axion file of voltages, or one that contradicts itself, is refused", "[datasets]") {
  const auto changed = [](std::size_t entry, std::size_t offset, const std::string& bytes) {
    auto entries = axion_spikes();
    entries[entry].second.replace(offset, bytes.size(), bytes);
    return refusal(axion_file(entries));
  };
  CHECK_THAT(changed(2, 4, "\2"), contains("holds no spikes") && contains("AxIS"));
  CHECK_THAT(changed(1, 4, "\xff\xff\xff\x7f"), contains("shorter than it says"));
  CHECK_THAT(changed(2, 32, "\xff\xff\xff\x7f"), contains("a spike is said to take"));
  CHECK_THAT(changed(3, 8, "\x09"), contains("channel 9 of chip 0"));
  std::string endless = axion_file(axion_spikes());
  endless.replace(34 + 3 * 8, 7, std::string(7, '\xff'));
  CHECK(open_bytes(endless).spikes.size() == 2);
  endless[34 + 3 * 8] = '\0';
  CHECK_THAT(refusal(endless), contains("cut short"));
}

TEST_CASE("the last revision of an Axion tag gives the plate map and the stimuli", "[datasets]") {
  const auto well = [](std::uint8_t column, std::uint8_t flags, const std::string& treatment) {
    return bytes_of<std::uint8_t>({column, 1, 0, 0, flags, 0, 0, 0}) + axion_text(treatment) + axion_text("") +
           bytes_of<double>({30e-6}) + '\6' + axion_text("M");
  };
  const auto event = [](std::int64_t sample) {
    return bytes_of<double>({10'000}) + bytes_of<std::int64_t>({sample, 0});
  };
  auto entries = axion_spikes();
  for (const auto& tag :
       {axion_tag(1, 'a', 1, well(1, 3, "TTX")), axion_tag(1, 'a', 0, well(1, 1, "typo")),
        axion_tag(1, 'b', 0, well(3, 1, "deleted")), axion_tag(0, 'b', 1, ""), axion_tag(5, 'c', 0, event(5000)),
        axion_tag(2, 'd', 0, event(7000) + "    " + axion_text("Trigger in")),
        axion_tag(2, 'e', 0, event(9000) + "    " + axion_text("lid opened"))})
    entries.push_back(tag);
  const recording spikes = open_bytes(axion_file(entries)).spikes;
  CHECK(spikes.notes().plate_map ==
        std::vector<well_attribute>{
            {"A1", "control", "true"}, {"A1", "dose", "30"}, {"A1", "treatment", "TTX"}, {"A1", "units", "uM"}});
  CHECK(std::ranges::equal(spikes.triggers(), std::vector{500 * millisecond, 700 * millisecond}));
}

TEST_CASE("a .nex5 file gives its neurons, with ticks of either width", "[datasets]") {
  std::string file(356 + 2 * 244, '\0');
  const auto put = [&](std::size_t offset, const std::string& bytes) { file.replace(offset, bytes.size(), bytes); };
  put(0, "NEX5");
  put(264, bytes_of<double>({40'000}));
  put(280, bytes_of<std::int32_t>({2}));
  put(356 + 8, "short");
  put(356 + 72, bytes_of<std::int64_t>({844, 1}));
  put(600 + 8, "long");
  put(600 + 72, bytes_of<std::int64_t>({848, 1, 1}));
  file += bytes_of<std::int32_t>({40}) + bytes_of<std::int64_t>({8'000'000'000});
  CHECK(open_bytes(file).listing() == "short@0.001 long@200000");
  CHECK_THAT(refusal(file.substr(0, file.size() - 1)), contains("cut short"));
  std::string overlapping = file + std::string(16, '\0');
  overlapping[356] = 2;  // intervals, with ticks of 64 bits
  overlapping[356 + 88] = 1;
  CHECK_THAT(refusal(overlapping), contains("variables overlap"));
  put(600 + GENERATE(72, 80), bytes_of<std::int64_t>({-1}));
  CHECK_THAT(refusal(file), contains("cut short"));
}

TEST_CASE("of MEA-NAP's detections one is read, under the names of its electrodes", "[datasets]") {
  const auto electrode = [](double frame) {
    return mat_struct(nullptr, {mat_vector("thr4", {frame, frame + 1000}), mat_vector("bior1p5", {frame})});
  };
  const std::string bytes =
      mat_file({mat_cell("spikeTimes", {electrode(100), mat_vector(nullptr, {}), electrode(200)}),
                mat_vector("channels", {11, 12, 21}), mat_vector("coords", {0, 1, 2, 5, 6, 7}, 2),
                mat_struct("Info", {mat_vector("channels", {11, 12, 21})}),
                mat_struct("spikeDetectionResult",
                           {mat_struct("params", {mat_vector("fs", {1000}), mat_text("unit", "frames")})})},
               GENERATE(MAT_FT_MAT5, MAT_FT_MAT73));
  CHECK_THAT(refusal(bytes), contains("choose one") && contains("spikeTimes.thr4"));
  CHECK_THAT(refusal(bytes, {.variables = {"thr4", "bior1p5"}}), contains("choose one"));
  CHECK_THAT(refusal(bytes, {.variables = {"spikeTimes"}}), contains("choose one"));
  for (const char* name : {"thr4", "spikeTimes.thr4"}) {
    const opened file = open_bytes(bytes, {.variables = {name}});
    CHECK(file.format == "mea-nap");
    CHECK(file.listing() == "11@0.1 21@0.2 11@1.1 21@1.2");
    CHECK(file.labels() == "11 12 21");
    CHECK(file.spikes.channels()[2].position == electrode_position{2, 7});
  }
}

TEST_CASE("CellExplorer's trains are read once, under their UID", "[datasets]") {
  const auto trains = [](const char* name, double unit) {
    return mat_cell(name, {mat_vector(nullptr, {0.5 * unit, 1.5 * unit}), mat_vector(nullptr, {unit})});
  };
  const std::string spikes = mat_file(
      {mat_struct("spikes", {trains("ts", 20'000), trains("times", 1), mat_vector("UID", {54, 83}),
                             mat_vector("shankID", {1, 2}), mat_vector("spindices", {0.5, 1, 1.5, 54, 83, 54}, 2)})});
  CHECK(open_bytes(spikes).listing() == "54@0.5 83@1 54@1.5");
  CHECK(open_bytes(spikes, {.groups = "wells"}).labels() == "1/54 2/83");
  const opened metrics = open_bytes(
      mat_file({mat_struct("cell_metrics", {mat_struct("spikes", {trains("times", 1)}), mat_vector("UID", {54, 83}),
                                            mat_struct("tags", {mat_vector("Noise", {2})}),
                                            mat_struct("general", {mat_vector("excludeIntervals", {3, 4}, 2)})})}));
  CHECK(metrics.listing() == "54@0.5 83@1 54@1.5");
  CHECK(metrics.spikes.channels()[1].quality == "noise");
  CHECK(metrics.spikes.notes().invalid_times == std::vector<time_interval>{{3 * second, 4 * second}});
}

TEST_CASE("a SpikeInterface folder names its units, alone or within an analyzer", "[datasets]") {
  const scratch_folder folder;
  std::filesystem::create_directories(folder.path("sorting/properties"));
  folder.write("spikeinterface_info.json", "{}");
  const auto save = [&](const std::string& info, const std::vector<std::int64_t>& rows) {
    folder.write("sorting/numpysorting_info.json", R"({"sampling_frequency": 1000.0, )" + info + '}');
    folder.write("sorting/spikes.npy", npy("[('sample_index', '<i8'), ('unit_index', '<i8'), ('segment_index', '<i8')]",
                                           "(2,)", bytes_of(rows)));
  };
  save(R"("unit_ids": [9, 4, 5], "num_segments": 1)", {100, 1, 0, 200, 0, 0});
  folder.write("sorting/properties/quality.npy", npy("|S4", "(3,)", "goodMUA good"));
  for (const char* name : {"", "sorting", "sorting/spikes.npy"})
    CHECK(open_path(folder.path(name)).listing() == "4@0.1 9@0.2");
  CHECK(open_path(folder.path(), {.keep = {.units = {"good"}}}).labels() == "5 9");
  folder.write("sorting/properties/group.npy", npy_integers({0, 1, 1}));
  CHECK_THAT(open_path(folder.path()).warnings, contains("--groups wells"));
  CHECK(open_path(folder.path(), {.groups = "wells"}).labels() == "1/4 1/5 0/9");
  folder.write("sorting/properties/well_id.npy", npy_integers({7, 7, 8}));
  CHECK(open_path(folder.path()).labels() == "7/4 8/5 7/9");

  const auto refused = [&] { return message_of([&] { open_path(folder.path()); }); };
  save(R"("unit_ids": ["a", "b", "c"], "num_segments": 2)", {100, 1, 0, 50, 0, 1});
  CHECK_THAT(refused(), contains("2 segments"));
  CHECK(open_path(folder.path(), {.segment = "1"}).listing() == "a@0.05");
  save(R"("unit_ids": [9], "num_segments": 1)", {100, 1, 0, 200, 0, 0});
  CHECK_THAT(refused(), contains("unit_index holds 1"));
  save("?", {});
  CHECK_THAT(refused(), contains("not JSON"));
}

TEST_CASE("a SpikeInterface .npz file has arrays for each segment", "[datasets]") {
  std::map<std::string, std::string> members{{"unit_ids.npy", npy_integers({2, 5, 0})},
                                             {"sampling_frequency.npy", npy_reals({1000})},
                                             {"spike_indexes_seg0.npy", npy_integers({100, 200})},
                                             {"spike_labels_seg0.npy", npy_integers({0, 2})}};
  CHECK(open_bytes(zipped(members)).listing() == "0@0.1 2@0.2");
  members["spike_indexes_seg1.npy"] = npy_integers({50});
  members["spike_labels_seg1.npy"] = npy("|S1", "(1,)", "5");
  CHECK_THAT(refusal(zipped(members)), contains("2 segments"));
  CHECK(open_bytes(zipped(members), {.segment = "1"}).listing() == "5@0.05");
  CHECK(open_bytes(zipped(members), {.segment = "apart"}).spikes.spike_counts() ==
        std::vector<std::size_t>{1, 0, 1, 0, 0, 1});
}

TEST_CASE("an ALF folder is read, and a Zarr store is refused by name", "[datasets]") {
  const scratch_folder folder;
  const std::string times =
      folder.write(GENERATE("spikes.times.npy", "_ibl_spikes.times.6f0c.npy"), npy_reals({0.5, 1.5}));
  CHECK_THAT(message_of([&] { open_path(folder.path()); }), contains("spikes.clusters.npy"));
  folder.write("spikes.clusters.npy", npy_integers({7, 3}));
  for (const std::string& path : {folder.path(), times}) CHECK(open_path(path).listing() == "7@0.5 3@1.5");
  folder.write(".zgroup", "{}");
  CHECK_THAT(message_of([&] { open_path(folder.path()); }), contains("Zarr") && contains("numpy_folder"));
}

TEST_CASE("Klusters files may have their number first, and a merger of them is not read twice", "[datasets]") {
  const scratch_folder folder;
  const bool number_first = GENERATE(true, false);
  folder.write("rat.xml", "<p><acquisitionSystem><samplingRate>1000</samplingRate></acquisitionSystem></p>");
  for (const std::string group : {"1", "2"}) {
    folder.write(number_first ? "rat." + group + ".res" : "rat.res." + group, group + "00\n");
    folder.write(number_first ? "rat." + group + ".clu" : "rat.clu." + group, "1\n2\n");
  }
  CHECK(open_path(folder.path("rat.xml")).listing() == "1_2@0.1 2_2@0.2");
  CHECK(open_path(folder.path(), {.groups = "wells"}).labels() == "1/1_2 2/2_2");
  folder.write("rat.res", "100\n200\n");
  folder.write("rat.clu", "2\n2\n3\n");
  CHECK(open_path(folder.path()).listing() == "1_2@0.1 2_2@0.2");
  CHECK_THAT(open_path(folder.path()).warnings, contains("merger"));
  CHECK(open_path(folder.path("rat.res")).listing() == "2@0.1 3@0.2");
}

TEST_CASE("Phy's clusters have their curator's labels and SpikeInterface's names", "[datasets]") {
  const scratch_folder folder;
  folder.write("params.py", "sample_rate = 1000\n");
  folder.write("spike_times.npy", npy_integers({100, 200}));
  folder.write("spike_clusters.npy", npy_integers({0, 1}));
  folder.write("cluster_group.tsv", "cluster_id\tKSLabel\n0\tgood\n1\tmua\n");
  folder.write("cluster_info.tsv", "cluster_id\tKSLabel\tgroup\tsh\n0\tgood\tnoise\t0\n1\tmua\tgood\t1\n");
  CHECK(open_path(folder.path(), {.keep = {.units = {"good"}}}).labels() == "1");
  CHECK(open_path(folder.path(), {.groups = "wells"}).labels() == "0/0 1/1");
  folder.write("cluster_si_unit_ids.tsv", "cluster_id\tsi_unit_id\n0\t1\n1\t2\n");
  CHECK(open_path(folder.path(), {.keep = {.units = {"good"}}}).listing() == "2@0.2");
  folder.write("spike_clusters.npy", npy_integers({0, 2}));
  CHECK(open_path(folder.path()).labels() == "0 2");
  CHECK_THAT(open_path(folder.path()).warnings, contains("does not name each cluster"));
  folder.write("cluster_well.tsv", "cluster_id\twell\n0\tctl\n2\tdrug\n");
  CHECK(open_path(folder.path()).labels() == "ctl/0 drug/2");

  const auto refused = [&] { return message_of([&] { open_path(folder.path()); }); };
  folder.write("spike_times.npy", npy("<i4", "(2,)", bytes_of<std::int32_t>({2'100'000'000, -2'100'000'000})));
  CHECK_THAT(refused(), contains("overflowed int32"));
  folder.write("spike_times.npy", npy("<u8", "(2,)", bytes_of<std::int64_t>({-12, 500})));
  CHECK_THAT(refused(), contains("negative time that was saved as unsigned"));
}

TEST_CASE("the vendors' files have the totals that other readers find", "[datasets][shared]") {
  const auto [name, variable, channels, spikes, first, last] =
      GENERATE(Catch::Generators::table<std::string, std::string, std::uint64_t, std::uint64_t, double, double>({
          {"formats/axion_Data.spk", "", 217, 36'792, -0.24192, 609.68304},
          {"studies/mea-nap/NGN2_20230208_P1_DIV14_A2_OutputData.mat", "thr4", 64, 24'941, 0.00544, 599.9592},
          {"formats/20170124.cell_metrics.cellinfo.mat", "", 2, 121'229, 0.0195, 18402.4101},
          {"formats/multiwell_excerpt_spikes.csv", "", 1, 5, 0.66005, 2.3115},
          {"formats/Maccione2014_P10_8Dec11.h5", "", 794, 827'329, 0.009509, 1799.992208},
          {"formats/bmtk_spikes.h5", "", 4, 1338, 0.2125, 23.9841},
          {"formats/libsonata_spikes.h5", "", 9, 15, 0.0001, 0.0013},
      }));
  CAPTURE(name);
  const opened file =
      open_path(shared_path(name), variable.empty() ? read_options() : read_options{.variables = {variable}});
  const recording_summary summary = summarise(file.spikes);
  CHECK(summary.channels == channels);
  REQUIRE(summary.spikes == spikes);
  CHECK(std::abs(in_seconds(*summary.first_spike) - first) < 1e-6);
  CHECK(std::abs(in_seconds(*summary.last_spike) - last) < 1e-6);
  CHECK(file.warnings.empty());
}

}  // namespace
}  // namespace spikemine::test
