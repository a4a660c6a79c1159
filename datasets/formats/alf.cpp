// The International Brain Laboratory's ALF: a folder with spikes.times.npy in seconds, and spikes.clusters.npy.

#include <fmt/core.h>

#include "core/text.hpp"
#include "datasets/binary/npy.hpp"
#include "datasets/format.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;

/// A name may also have a namespace before it and an identifier behind: "_ibl_spikes.times.6f0c.npy".
bool has_attribute(const fs::path& path, std::string_view attribute) {
  std::string name = path.filename();
  if (name.starts_with('_')) name.erase(0, name.find('_', 1) + 1);
  return name.starts_with(fmt::format("spikes.{}.", attribute)) && name.ends_with(".npy");
}

std::vector<fs::path> files_of(const source& input, std::string_view attribute) {
  if (!input.is_folder() && has_attribute(input.path(), attribute)) return {input.path()};
  std::vector<fs::path> paths =
      input.is_folder() ? input.files() : source(fs::absolute(input.path()).parent_path()).files();
  std::erase_if(paths, [&](const fs::path& path) { return !has_attribute(path, attribute); });
  return paths;
}

bool recognises(source& input) {
  if (!input.is_folder() && !has_attribute(input.path(), "times")) return false;
  return !files_of(input, "times").empty() && (input.is_folder() || !files_of(input, "clusters").empty());
}

fs::path only_file_of(const source& input, std::string_view attribute) {
  const std::vector<fs::path> paths = files_of(input, attribute);
  if (paths.size() == 1) return paths[0];
  input.fail(fmt::format("found {} called like spikes.{}.npy; keep one sorting's times and clusters in a folder",
                         counted(paths.size(), "file"), attribute));
}

void read(source& input, reading& into) {
  const fs::path times_path = only_file_of(input, "times");
  const fs::path clusters_path = only_file_of(input, "clusters");
  const std::string times_name = printable(times_path.filename().string());
  const std::string clusters_name = printable(clusters_path.filename().string());
  into.describe(fmt::format("times in {}, channels in {}", times_name, clusters_name));
  const time_scale scale = into.scale(time_scale::of_unit(second), unit_origin::format);
  std::vector<tick> times = as_times(read_npy_column(times_path, into), scale, times_name, input, into);
  const std::vector<std::int64_t> clusters = as_integers(read_npy_column(clusters_path, into), clusters_name, input);
  check_one_for_each(clusters.size(), clusters_name, times.size(), input);
  into.add(std::move(times), channels_of_numbers(clusters, into));
}

}  // namespace

format alf_format() { return {"alf", recognises, read}; }

}  // namespace spikemine::datasets
