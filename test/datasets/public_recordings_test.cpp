#include <algorithm>
#include <sstream>

#include <spikemine/summary.hpp>

#include "core/time_text.hpp"
#include "test/datasets/fixtures.hpp"

namespace spikemine::test {
namespace {

opened open_shared(const std::string& name, const read_options& options = {}) {
  return open_path(shared_path("recordings/" + name), options);
}

TEST_CASE("every public recording has the totals that other tools find", "[datasets][shared]") {
  std::istringstream expected(read_file(shared_path("recordings/expected.tsv")));
  std::string name;
  std::getline(expected, name);
  std::uint64_t channels = 0;
  std::uint64_t spikes = 0;
  double first = 0;
  double last = 0;
  int rows = 0;
  for (; expected >> name >> channels >> spikes >> first >> last; ++rows) {
    CAPTURE(name);
    const opened file =
        open_shared(name, {.sample_rate = name.starts_with("file-per-unit") ? std::optional(20000.0) : std::nullopt});
    const recording_summary summary = summarise(file.spikes);
    CHECK(summary.channels == channels);
    REQUIRE(summary.spikes == spikes);
    CHECK(std::abs(in_seconds(*summary.first_spike) - first) < 1e-6);
    CHECK(std::abs(in_seconds(*summary.last_spike) - last) < 1e-6);
    CHECK(file.warnings.empty() == (name.find("pre_post") == std::string::npos));
  }
  CHECK(rows > 30);
}

TEST_CASE("two copies of a public recording agree spike for spike", "[datasets][shared]") {
  const auto [one, other] = GENERATE(Catch::Generators::table<std::string, std::string>({
      {"eglen-hdf5/Demas2003_P9_CTRL_MY1_1A.h5", "neuroexplorer/P9_CTRL_MY1_1A.txt"},
      {"mcs-ascii/mcd_exported_spike.txt", "mcs-ascii/mcd_exported_pre_post_spike.txt"},
      {"ground-truth/spycon/sim1917Cell1Block1_tiny.npz", "ground-truth/spycon/spikes.csv"},
  }));
  CHECK((open_shared(one).listing() == open_shared(other).listing()));
}

TEST_CASE("public recordings keep their labels, wells and triggers", "[datasets][shared]") {
  const read_options good{.keep = {.units = {"good"}}};
  CHECK(open_shared("phy/kilosort4-ZFM-02370", good).spikes.size() == 175'761);
  CHECK(open_shared("phy/template", good).spikes.size() == 6);
  CHECK(open_shared("klusters/A2929-200711", good).spikes.size() == 98'794);
  CHECK_THAT(message_of([] { open_shared("axion/not-spikes/input_electrode_burst.csv"); }), contains("burst list"));

  const recording plate = open_shared("axion/exampleRecording_1012016_plate1_DIV1_spike_list.csv.gz").spikes;
  CHECK(plate.wells().size() == 48);
  CHECK(plate.triggers().size() == 179);
  const scratch_folder folder;
  write_recording(plate, folder.path("plate.csv"));
  CHECK((open_path(folder.path("plate.csv")).spikes == plate));
}

}  // namespace
}  // namespace spikemine::test
