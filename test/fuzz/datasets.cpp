// Reads the input as a file or a folder of any format. Whatever is accepted must come back unchanged from its CSV.

#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/error.hpp>

#include "datasets/csv_writer.hpp"
#include "datasets/format.hpp"

namespace {

namespace fs = std::filesystem;
using namespace spikemine;

/// One input may be several files, with this between them.
constexpr std::string_view file_break = "<<>>";

const std::array<std::vector<std::string>, 10> file_names{{
    {"spikes"},
    {"spikes.gdf"},
    {"params.py", "spike_times.npy", "spike_clusters.npy", "cluster_group.tsv"},
    {"rat.xml", "rat.res.1", "rat.clu.1"},
    {"unit a", "unit b"},
    {"net-9-0.dat", "net-9-1.dat"},
    {"numpysorting_info.json", "spikes.npy", "properties/group.npy"},
    {"spikes.times.npy", "spikes.clusters.npy"},
    {"params.py", "spike_times.npy", "spike_clusters.npy", "cluster_info.tsv", "cluster_si_unit_ids.tsv"},
    {"rat.xml", "rat.1.res", "rat.1.clu", "rat.res", "rat.clu"},
}};

const std::array<read_options, 10> option_sets{{
    {},
    {.time_unit = millisecond},
    {.sample_rate = 30000},
    {.columns = {"channel", "time"}},
    {.variables = {"a", "b"}},
    {.variables = {"thr4"}},
    {.segment = "apart"},
    {.segment = "1"},
    {.segment = "rows"},
    {.groups = "wells"},
}};

/// Writes the files, and gives the path to read.
fs::path lay_out(const fs::path& folder, const std::vector<std::string>& names, std::string_view bytes) {
  fs::remove_all(folder);
  fs::create_directories(folder);
  for (const std::string& name : names) {
    const std::string_view content = names.size() > 1 ? bytes.substr(0, bytes.find(file_break)) : bytes;
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << content;
    bytes.remove_prefix(std::min(content.size() + file_break.size(), bytes.size()));
  }
  return names.size() > 1 ? folder : folder / names[0];
}

/// The CSV reader turns every line end into '\n', within a label too.
bool has_return_in_label(const recording& spikes) {
  std::string labels;
  for (const channel& each : spikes.channels()) labels += each.label + each.well + each.quality;
  for (const well_attribute& each : spikes.notes().plate_map) labels += each.value;
  return labels.find('\r') != std::string::npos;
}

}  // namespace

/// The first byte chooses the files' names and the options.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return -1;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  if (bytes.find("\x89HDF") != std::string_view::npos) return -1;  // the HDF5 library is not ours to fuzz
  static const fs::path folder = fs::temp_directory_path() / ("spikemine-fuzz-" + std::to_string(getpid()));
  static job work({.threads = 1});
  const fs::path path = lay_out(folder, file_names[data[0] % file_names.size()], bytes);
  recording spikes;
  try {
    spikes = datasets::read_file(path, option_sets[data[0] / file_names.size() % option_sets.size()], work).spikes;
  } catch (const error&) {
    return 0;
  }
  output_file csv(folder / "copy.csv");
  datasets::write_csv(spikes, csv);
  csv.commit();
  if (datasets::read_file(folder / "copy.csv", {}, work).spikes != spikes && !has_return_in_label(spikes)) std::abort();
  return 0;
}
