// The HDF5 layout of Eglen et al., GigaScience 2014: every train end to end in /spikes, and their lengths in /sCount.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/plate.hpp"

namespace spikemine::datasets {
namespace {

bool has_layout(source& input, reading& into) { return hdf5_of(input, into).has("/sCount"); }

std::vector<channel_id> read_channels(const hdf5_file& file, std::size_t count, const source& input, reading& into) {
  const std::vector<std::string> names = file.has("/names") ? file.texts("/names") : numbered_labels(count);
  if (names.size() != count)
    input.fail(fmt::format("/names has {} for {}", counted(names.size(), "name"), counted(count, "train")));
  const bool is_plate = count > 0 && std::ranges::none_of(names, &std::string_view::empty, well_of_electrode);
  if (is_plate && file.has("/array")) {
    for (const std::string& description : file.texts("/array")) {
      for (std::string& well : wells_of_plate(description)) into.add_well(std::move(well));
    }
  }
  std::vector<std::string> wells(is_plate ? count : 0);
  for (std::size_t i = 0; i < wells.size(); ++i) wells[i] = well_of_electrode(names[i]);
  return channels_of_trains(names, into, wells);
}

/// R writes N x 2, which reaches us as 2 x N; other writers store what they mean.
void read_positions(const hdf5_file& file, std::span<const channel_id> ids, reading& into) {
  if (!file.has("/epos")) return;
  const std::vector<double> values = as_reals(file.numbers("/epos"));
  if (values.size() != 2 * ids.size())
    return into.warn("/epos does not have two numbers for each train, and is left out");
  const std::vector<std::uint64_t> shape = file.shape("/epos");
  const bool in_pairs = shape.size() == 2 && shape[0] != 2;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const electrode_position place{values[in_pairs ? 2 * i : i], values[in_pairs ? 2 * i + 1 : ids.size() + i]};
    if (std::isfinite(place.x_um + place.y_um)) into[ids[i]].position = place;
  }
}

/// The US EPA's files have a value for each of /well, and R's "NA" where there is none.
void read_plate_map(const hdf5_file& file, reading& into) {
  const auto values_of = [&](const std::string& path) {
    const hdf5_content content = file.has(path) ? file.content(path) : hdf5_content::other;
    const bool is_plain = content == hdf5_content::text || content == hdf5_content::numbers;
    return is_plain ? file.texts(path) : std::vector<std::string>();
  };
  const std::vector<std::string> wells = values_of("/well");
  for (const std::string name : {"treatment", "dose", "units", "size"}) {
    const std::vector<std::string> values = values_of('/' + name);
    if (values.empty()) continue;
    if (values.size() != wells.size()) {
      into.warn(fmt::format("/{} does not have a value for each of /well, and is left out", name));
      continue;
    }
    for (std::size_t i = 0; i < wells.size(); ++i) {
      if (values[i] != "NA" && values[i] != "nan" && !wells[i].empty())
        add_to_plate_map(wells[i], name, values[i], into);
    }
  }
}

void read(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  into.describe("times in /spikes, channels in /sCount and /names");
  const time_scale scale = into.scale(time_scale::of_unit(second), unit_origin::format);
  const std::vector<std::int64_t> lengths = file.integers("/sCount");
  std::vector<tick> times = as_times(file.numbers("/spikes"), scale, "/spikes", input, into);
  const std::vector<channel_id> ids = read_channels(file, lengths.size(), input, into);
  read_positions(file, ids, into);
  read_plate_map(file, into);
  add_trains(std::move(times), lengths, ids, "/sCount", input, into);
}

}  // namespace

format eglen_format() { return {.name = "eglen-hdf5", .recognises = is_hdf5, .read = read, .has_layout = has_layout}; }

}  // namespace spikemine::datasets
