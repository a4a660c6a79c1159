#include <cmath>

#include "test/datasets/fixtures.hpp"
#include "test/datasets/matlab_fixtures.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("an .npz file is read when one reading is plain", "[datasets]") {
  const std::string ids = npy("<i8", "(3,)", bytes_of<std::int64_t>({4, 5, 4}));
  const std::string letters = npy("<U2", "(3,)", bytes_of<std::uint32_t>({'4', 0, '5', 0, '4', 0}));
  const std::string file = GENERATE_COPY(
      zipped({{"times.npy", npy_reals({0.1, 0.2, 0.3})}, {"ids.npy", ids}, {"nodes.npy", npy_reals({4, 5})}}),
      zipped({{"t_ms.npy", npy_reals({100, 200, 300})},
              {"channel.npy", letters},
              {"notes.npy", npy("|O", "(1,)", "pickle")}}),
      zipped({{"spike_times.npy", npy_reals({3000, 6000, 9000})},
              {"spike_clusters.npy", ids},
              {"fs.npy", npy_reals({30000})}}),
      zipped({{"4.npy", npy_reals({0.1, 0.3})}, {"5.npy", npy_reals({0.2, NAN})}}),
      npy("<f8", "(3, 2)", bytes_of<double>({4, 0.1, 5, 0.2, 4, 0.3})),
      npy("<f8", "(3, 2)", bytes_of<double>({0.1, 0.2, 0.3, 4, 5, 4}), true));
  CHECK(open_bytes(file).listing() == "4@0.1 5@0.2 4@0.3");
  CHECK_THAT(refusal(file.substr(0, file.size() - 9)), contains("cut short"));
}

TEST_CASE("otherwise its variables are listed, to be chosen from", "[datasets]") {
  const std::string file = zipped(
      {{"a.npy", npy_reals({0.1, 0.2})}, {"b.npy", npy_reals({7, 8})}, {"also.npy", npy_reals({0.3, 0.4, 0.5})}});
  CHECK_THAT(refusal(file), contains("--variable") && contains("\n  a: 2 numbers\n  also: 3 numbers"));
  CHECK(open_bytes(file, {.variables = {"a", "b"}}).listing() == "7@0.1 8@0.2");
  CHECK(open_bytes(file, {.variables = {"a*"}}).labels() == "a also");
  CHECK_THAT(refusal(file, {.variables = {"also", "b"}}), contains("differ in length"));
  CHECK_THAT(refusal(file, {.variables = {"c"}}), contains("no variable is called \"c\""));
  CHECK_THAT(refusal(zipped({{"t.npy", npy("<f8", "(1000000000000,)", "")}})), contains("cut short"));
}

TEST_CASE("positions, waveforms and row numbers in a container are not taken for spikes", "[datasets]") {
  const std::string places = npy("<f8", "(3, 2)", bytes_of<double>({0, 12.5, 0, 37.5, 16, 62.5}));
  const auto trains = [](const char* name, const std::vector<double>& values) {
    return mat_cell(name, {mat_vector(nullptr, values), mat_vector(nullptr, values)});
  };
  const std::string file = GENERATE_COPY(
      zipped({{"chanpos.npy", places}}), zipped({{"m.npy", places}, {"times.npy", npy("|O", "(1,)", "pickle")}}),
      mat_file({trains("waveforms", {0.1, 0.2}), mat_vector("spike_times", {0.1, 0.2, 0.3})}),
      mat_file({trains("c", {0.1, 0.2}), mat_vector("times", {0.1, 0.2, 0.3})}),
      mat_file({trains("c", {0.1, 0.2}), trains("stim_times", {0.1, 0.2})}),
      mat_file({trains("c", {0.1, -8.5, 3.5, 0.2})}));
  CHECK_THAT(refusal(file), contains("cannot tell which variables hold the spikes"));
  CHECK(open_bytes(mat_file({trains("spikes", {0.1, -8.5, 3.5, 0.2}), trains("ts", {0.5})})).listing() ==
        "1@0.5 2@0.5");
  CHECK(open_bytes(
            zipped({{"chanpos.npy", places}, {"u1.npy", npy_reals({0.1, 0.2})}, {"u2.npy", npy_reals({0.3, 0.4})}}))
            .labels() == "u1 u2");
  CHECK_THAT(refusal(npy("<f8", "(3, 2)", bytes_of<double>({0, 0.1, 1, 0.2, 2, 0.3}))), contains("number the rows"));
  CHECK_THAT(refusal(npy("<f8", "(3, 2)", bytes_of<double>({10, 3.5, 20, 1.5, 30, 0.5}))), contains("--columns"));
  CHECK_THAT(open_bytes(zipped({{"t.npy", npy_reals({0.1, 0.2, 0.3})}, {"id.npy", npy_reals({0, 1, 2})}})).warnings,
             contains("each spike has its own"));
}

TEST_CASE("a container's wells, tetrodes and trials are not lost", "[datasets]") {
  const auto with = [](const std::string& name, const std::string& array) {
    return open_bytes(
        zipped({{"times.npy", npy_reals({0.1, 0.2})}, {"unit.npy", npy_reals({7, 7})}, {name + ".npy", array}}));
  };
  CHECK(with("well", npy("|S2", "(2,)", "A1B1")).labels() == "A1/7 B1/7");
  CHECK(with("tetrode", npy_reals({1, 2})).labels() == "1_7 2_7");
  CHECK_THAT(with("trial", npy_reals({1, 2})).warnings, contains("\"trial\" is not used"));
  CHECK_THAT(with("wells", npy_reals({1, 2, 3})).warnings, contains("\"wells\" is not used"));
  CHECK(with("trial", npy_reals({1, 1})).warnings.empty());
  CHECK(open_bytes(mat_file({mat_cell("spikes", {mat_vector(nullptr, {0.1}), mat_vector(nullptr, {0.2})}),
                             mat_vector("well", {3, 4})}))
            .labels() == "3/1 4/2");
  CHECK(open_bytes(zipped({{"A1_11.npy", npy_reals({0.1, 0.2})}, {"B1_11.npy", npy_reals({0.3, 0.4})}})).labels() ==
        "A1/A1_11 B1/B1_11");
}

TEST_CASE("a container's units are numbered within their electrodes", "[datasets]") {
  const auto with = [](const std::vector<double>& units, const read_options& options = {}) {
    return open_bytes(zipped({{"times.npy", npy_reals({0.1, 0.2, 0.3})},
                              {"electrode.npy", npy_reals({11, 11, 12})},
                              {"cluster.npy", npy_reals(units)}}),
                      options);
  };
  CHECK(with({1, 2, 1}).listing() == "11_1@0.1 11_2@0.2 12_1@0.3");
  CHECK(with({1, 2, 1}).warnings.empty());
  CHECK(with({0, 0, 0}).labels() == "11 12");
  CHECK(with({1, 2, 1}, {.pool_units = true}).labels() == "11 12");
  CHECK(with({1, 2, 1}, {.variables = {"times"}}).labels() == "11_1 11_2 12_1");
  CHECK_THAT(with({1, 2, 1}, {.variables = {"times", "electrode"}}).warnings, contains("\"cluster\" is not used"));
  CHECK_THAT(with({1, 2, 1}, {.variables = {"times", "cluster"}}).warnings, contains("\"electrode\" is not used"));
  CHECK(with({2, 1, 3}, {.variables = {"times", "cluster"}}).warnings.empty());
}

TEST_CASE("a container's time unit may be in a struct's name or in a text", "[datasets]") {
  const auto in_struct = [](const char* name) {
    return open_bytes(mat_file({mat_struct(name, {mat_vector("ch1", {1.5, 2.5}), mat_vector("ch2", {3.5, 4.5})})}));
  };
  CHECK(in_struct("spikes_ms").listing() == "ch1@0.0015 ch1@0.0025 ch2@0.0035 ch2@0.0045");
  CHECK(in_struct("s").time_unit_from == "assumed");
  CHECK(
      open_bytes(
          zipped({{"t.npy", npy_reals({1.5})}, {"ids.npy", npy_reals({4})}, {"time_unit.npy", npy("|S2", "()", "ms")}}))
          .listing() == "4@0.0015");
  CHECK_THAT(refusal(zipped({{"a_ms.npy", npy_reals({1.5})}, {"a_us.npy", npy_reals({1.5})}}), {.variables = {"a*"}}),
             contains("another time unit"));
}

TEST_CASE("two variables that are trains are not taken for times and channels", "[datasets]") {
  const std::string file = zipped({{"unit_1.npy", npy_reals({100, 300})},
                                   {"unit_2.npy", npy_reals({200, 400})},
                                   {"left.npy", npy_reals({0.5})},
                                   {"right.npy", npy_reals({0.7, 0.9})},
                                   {"note.npy", npy("|S2", "(2,)", "nono")}});
  CHECK(open_bytes(file, {.variables = {"unit_1", "unit_2"}, .time_unit = millisecond}).listing() ==
        "unit_1@0.1 unit_2@0.2 unit_1@0.3 unit_2@0.4");
  CHECK(open_bytes(file, {.variables = {"left", "right"}}).listing() == "left@0.5 right@0.7 right@0.9");
  CHECK_THAT(refusal(file, {.variables = {"note", "unit_1"}}), contains("not a vector of times, but 2 texts"));
}

TEST_CASE("a variable past the size limit matters only if it is needed", "[datasets]") {
  const std::vector<double> zeros(3 << 20);
  const std::string mat = mat_file({mat_vector("raw", zeros), mat_vector("times", {0.1}), mat_vector("ids", {4})},
                                   MAT_FT_MAT5, MAT_COMPRESSION_ZLIB);
  for (const std::string& file :
       {zipped({{"raw.npy", npy_reals(zeros)}, {"times.npy", npy_reals({0.1})}, {"ids.npy", npy_reals({4})}}), mat}) {
    CHECK(open_bytes(file).listing() == "4@0.1");
    CHECK_THAT(refusal<limit_error>(file, {.variables = {"raw"}}), contains("past the limit"));
  }
  hdf5_builder modern;
  modern.hollow("/raw", 1'000'000'000).reals("/times", {0.1}).reals("/ids", {4});
  CHECK(open_bytes(std::string(512, ' ') + modern.bytes()).listing() == "4@0.1");
}

TEST_CASE("a structured array has a variable for each field", "[datasets]") {
  const auto row = [](double time, std::int16_t unit) {
    return bytes_of<double>({time}) + std::string(8, '\1') + bytes_of<std::int16_t>({unit}) + "A1??";
  };
  const std::string file =
      npy("[('time', '<f8'), ('waveshape', '<f4', (2,)), ('unit', '<i2'), ('well', '|S2'), ('', '|V2')]", "(2,)",
          row(0.1, 4) + row(0.2, 5));
  for (const std::string& bytes : {file, zipped({{"sorted.npy", file}})}) {
    CHECK(open_bytes(bytes).listing() == "4@0.1 5@0.2");
    CHECK(open_bytes(bytes).labels() == "A1/4 A1/5");
  }
  CHECK_THAT(refusal(file.substr(0, file.size() - 1)), contains("cut short"));
  CHECK_THAT(refusal(npy("[('time', '<f8'), ('note', '|O')]", "(1,)", "pickle")), contains("never loaded"));
}

TEST_CASE("a matrix that is padded with NaN has a train in each row or column", "[datasets]") {
  const std::string numbers = bytes_of<double>({0.2, NAN, NAN, 0.1, 0.3, 0.4});
  for (const std::string& file : {npy("<f8", "(2, 3)", numbers), npy("<f8", "(3, 2)", numbers, true)}) {
    CHECK(open_bytes(file).listing() == "2@0.1 1@0.2 2@0.3 2@0.4");
    CHECK(open_bytes(file).warnings.empty());
  }
  CHECK_THAT(open_bytes(npy("<f8", "(2, 3)", bytes_of<double>({0.1, 0.3, 0.5, 0.2, 0.4, NAN}))).warnings,
             contains("each row of \"spikes\" is taken for a unit"));
}

TEST_CASE("MATLAB's nested cells of structs are read in every version, unless cut short", "[datasets]") {
  const mat_ft version = GENERATE(MAT_FT_MAT5, MAT_FT_MAT73);
  const matio_compression packing = GENERATE(MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB);
  const auto unit = [](const std::vector<double>& times) {
    return mat_struct(nullptr, {mat_vector("time", times), mat_vector("meanrate", {2.5})});
  };
  const std::string file = mat_file({mat_cell("spikes", {mat_cell(nullptr, {unit({0.1, 0.4}), unit({})}),
                                                         mat_cell(nullptr, {unit({0.3}), unit({0.2})})})},
                                    version, packing);
  const opened read = open_bytes(file);
  CHECK(read.listing() == "1_1@0.1 2_2@0.2 2_1@0.3 1_1@0.4");
  CHECK(read.labels() == "1_1 1_2 2_1 2_2");
  for (const std::size_t kept : {std::size_t{130}, file.size() / 2, file.size() - 9})
    CHECK_THAT(refusal(file.substr(0, kept)), contains("cut short"));
}

TEST_CASE("of two MATLAB cells the user chooses one", "[datasets]") {
  const std::string file = mat_file({mat_struct(
      "data",
      {mat_cell("before", {mat_vector(nullptr, {0.1}), mat_vector(nullptr, {0.2})}),
       mat_cell("asdf", {mat_vector(nullptr, {30, 50}), mat_vector(nullptr, {2}), mat_vector(nullptr, {1, 100})})})});
  CHECK_THAT(refusal(file), contains("data.before: 2 arrays with 2 numbers"));
  CHECK(open_bytes(file, {.variables = {"data.before"}}).listing() == "1@0.1 2@0.2");
  CHECK(open_bytes(file, {.variables = {"data.asdf"}}).listing() == "1@0.06 1@0.1");
}

TEST_CASE("a matrix that is padded with zeros has a train in each column, unless it has times and channels",
          "[datasets]") {
  const opened padded = open_bytes(mat_file({mat_vector("m", {0, 0.3, 0.4, 0.2, 0, 0, 0, 0, 0}, 3)}));
  CHECK(padded.listing() == "1@0 2@0.2 1@0.3 1@0.4");
  CHECK(padded.labels() == "1 2 3");
  CHECK(open_bytes(mat_file({mat_vector("m", {0.1, 0.2, 0.3, 4, 5, 0}, 2)})).listing() == "4@0.1 5@0.2 0@0.3");
}

matvar_t* two_trains(const char* name, const std::vector<double>& one, const std::vector<double>& other) {
  return mat_cell(name, {mat_vector(nullptr, one), mat_vector(nullptr, other)});
}

TEST_CASE("trains are named by a matrix of characters, and rival names get a warning", "[datasets]") {
  const mat_ft version = GENERATE(MAT_FT_MAT5, MAT_FT_MAT73);
  const auto trains = [] { return two_trains("spikes", {0.1}, {0.2}); };
  CHECK(open_bytes(mat_file({trains(), mat_text("labels", "ax1 ", 2)}, version)).labels() == "a1 x");
  const auto with_copy = [&](double last) {
    return open_bytes(
        mat_file({trains(), mat_vector("channels", {11, 12}), mat_vector("electrodes", {11, last})}, version));
  };
  CHECK(with_copy(12).labels() == "11 12");
  CHECK_THAT(with_copy(13).warnings, contains("could name the trains"));
}

TEST_CASE("FieldTrip's trials get a warning, or are kept apart", "[datasets]") {
  const std::string file = mat_file(
      {mat_struct("spike", {mat_cell("label", {mat_text(nullptr, "u1"), mat_text(nullptr, "u2")}),
                            two_trains("time", {0.1, 0.2, 0.3}, {0.4}), two_trains("trial", {1, 2, 2}, {2})})});
  CHECK_THAT(open_bytes(file).warnings, contains("\"spike.trial\" is not used") && contains("--segment apart"));
  CHECK(open_bytes(file, {.segment = "2"}).listing() == "u1@0.2 u1@0.3 u2@0.4");
  const opened apart = open_bytes(file, {.segment = "apart"});
  CHECK(apart.labels() == "1/u1 2/u1 1/u2 2/u2");
  CHECK(apart.spikes.spike_counts() == std::vector<std::size_t>{1, 2, 0, 1});
  const std::string columns = zipped({{"times.npy", npy_reals({0.1, 0.2})},
                                      {"unit.npy", npy_reals({7, 7})},
                                      {"trial.npy", npy_reals({4, 5})},
                                      {"shank.npy", npy_reals({1, 2})}});
  CHECK(open_bytes(columns, {.segment = "5", .groups = "wells"}).listing() == "2_7@0.2");
}

TEST_CASE("a cell with rows and columns may have trials in either", "[datasets]") {
  const auto grid = [](const char* name = "spikes") {
    std::vector<matvar_t*> cells;
    for (const double time : {0.1, 0.2, 0.3, 0.4, 0.5, 0.6}) cells.push_back(mat_vector(nullptr, {time}));
    return mat_cell(name, cells, 2);
  };
  const mat_ft version = GENERATE(MAT_FT_MAT5, MAT_FT_MAT73);
  const std::string file = mat_file({grid()}, version);
  CHECK_THAT(open_bytes(file).warnings, contains("2 rows and 3 columns") && contains("--segment rows"));
  CHECK(open_bytes(file, {.keep = {.wells = {"2"}}, .segment = "rows"}).listing() == "1@0.2 2@0.4 3@0.6");
  CHECK(open_bytes(file, {.keep = {.wells = {"2"}}, .segment = "columns"}).listing() == "1@0.3 2@0.4");
  CHECK_THAT(refusal(file, {.segment = "apart"}), contains("no labels tell"));
  const std::string nested = mat_file({mat_cell("spikes", {grid(nullptr), grid(nullptr)})}, version);
  CHECK(open_bytes(nested, {.keep = {.wells = {"1"}}, .segment = "columns"}).labels() == "1/1_1 1/1_2 1/2_1 1/2_2");
  CHECK(open_bytes(mat_file({grid(), mat_vector("channels", {11, 12})}, version), {.segment = "3"}).listing() ==
        "11@0.5 12@0.6");
}

TEST_CASE("a list of variables starts with those that are likely to hold spikes", "[datasets]") {
  const std::string file = mat_file({mat_vector("gain", {2}), two_trains("other", {0.1, 0.2}, {}),
                                     two_trains("times", {0.1, 0.2}, {}), two_trains("spikes", {0.1, 0.2}, {})});
  CHECK_THAT(refusal(file),
             contains("holds:\n  times: ") && contains("numbers\n  other: 2 arrays with 2 numbers\n  gain"));
}

TEST_CASE("a MATLAB header that claims a trillion values is refused", "[datasets]") {
  std::string file =
      GENERATE(mat_file({mat_vector("times", {0.1})}), mat_file({mat_cell("times", {mat_vector(nullptr, {0.1})})}));
  file.replace(160, 8, bytes_of<std::int32_t>({1'000'000, 1'000'000}));
  CHECK_THAT(refusal(file), contains("cut short"));
}

}  // namespace
}  // namespace spikemine::test
