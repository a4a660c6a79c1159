// MaxWell's .raw.h5. Spikes name the amplifier channel that saw them, and a map says which electrode was routed to it.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/encoding.hpp"

namespace spikemine::datasets {
namespace {

/// The rate of files of version 20160704, which do not state it.
constexpr double first_version_hertz = 20'000;

/// One recording of one well.
struct well_recording {
  /// "/wells/well000/rec0000"; empty in the first version.
  std::string group;
  /// As the file names it, and as it is to be called.
  std::string stored_well;
  std::string well;

  std::string spikes() const { return group.empty() ? "/proc0/spikeTimes" : group + "/spikes"; }
  std::string map() const { return group.empty() ? "/mapping" : group + "/settings/mapping"; }
};

bool has_layout(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  return file.has("/version") && (file.has("/mapping") || file.has("/wells"));
}

/// Wells are recorded one after another under different names, so there is a choice only if one was recorded twice.
std::vector<well_recording> chosen_recordings(const hdf5_file& file, reading& into) {
  if (!file.has("/wells")) return {{.stored_well = "well000"}};
  const std::vector<std::string> wells = file.children("/wells");
  const bool is_one_culture = wells == std::vector<std::string>{"/wells/well000"};
  std::vector<well_recording> all;
  std::vector<std::string> names;
  bool has_repeats = false;
  for (const std::string& path : wells) {
    const std::vector<std::string> groups = file.children(path);
    has_repeats |= groups.size() > 1;
    for (const std::string& group : groups) {
      all.push_back({group, name_in_group(path), is_one_culture ? "" : as_utf8(name_in_group(path))});
      if (std::ranges::count(names, name_in_group(group)) == 0) names.push_back(name_in_group(group));
    }
  }
  if (!has_repeats && into.options().segment.empty()) return all;
  const std::vector<std::size_t> chosen = chosen_segments(names, "recording", into);
  if (chosen.size() == 1)
    std::erase_if(all, [&](const well_recording& each) { return name_in_group(each.group) != names[chosen[0]]; });
  if (chosen.size() > 1) {
    for (well_recording& each : all) each.well = well_in_segment(each.well, as_utf8(name_in_group(each.group)));
  }
  return all;
}

/// By amplifier channel.
std::map<std::int64_t, channel_id> add_electrodes(const hdf5_file& file, const well_recording& from, reading& into) {
  const std::vector<std::int64_t> amplifiers = file.integers(from.map(), "channel");
  const std::vector<std::string> electrodes = file.texts(from.map(), "electrode");
  const std::vector<double> x = as_reals(file.numbers(from.map(), "x"));
  const std::vector<double> y = as_reals(file.numbers(from.map(), "y"));
  std::map<std::int64_t, std::size_t> rows;  // of several electrodes that share an amplifier, the first
  for (std::size_t row = 0; row < amplifiers.size(); ++row) {
    if (amplifiers[row] >= 0) rows.emplace(amplifiers[row], row);
  }
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const auto& [amplifier, row] : rows) names.push_back(electrodes.at(row));
  const std::vector<channel_id> ids = channels_of_trains(names, into, std::vector(names.size(), from.well));
  std::map<std::int64_t, channel_id> channels;
  for (const auto& [amplifier, row] : rows) {
    const channel_id id = ids[channels.size()];
    channels[amplifier] = id;
    if (std::isfinite(x.at(row) + y.at(row))) into[id].position = {x[row], y[row]};
  }
  return channels;
}

/// Nothing if there are no voltages, or they are packed with the maker's own filter.
std::optional<std::int64_t> first_frame_of(const hdf5_file& file, const well_recording& from) {
  if (!from.group.empty()) return file.integer_at(from.group + "/groups/routed/frame_nos", {0});
  const std::vector<std::uint64_t> shape = file.has("/sig") ? file.shape("/sig") : std::vector<std::uint64_t>();
  if (shape.size() != 2 || shape[0] < 2 || shape[1] == 0) return std::nullopt;
  const auto low = file.integer_at("/sig", {shape[0] - 2, 0});
  const auto high = file.integer_at("/sig", {shape[0] - 1, 0});
  if (!low || !high) return std::nullopt;
  return (*high & 0xffff) << 16 | (*low & 0xffff);
}

void add_spikes(const hdf5_file& file, const well_recording& from, const std::map<std::int64_t, channel_id>& channels,
                const source& input, reading& into) {
  std::vector<std::int64_t> frames = file.integers(from.spikes(), "frameno");
  const std::vector<std::int64_t> amplifiers = file.integers(from.spikes(), "channel");
  const auto [least, most] = std::ranges::minmax(frames);
  const std::optional<std::int64_t> stated = first_frame_of(file, from);
  if (least < 0 || most > max_time || stated.value_or(0) < 0)
    input.fail(printable(from.spikes()) + " has frame numbers that are negative or endless; copy the file again");
  const std::int64_t first = stated.value_or(least - 1);  // as the maker's own reader does
  std::vector<channel_id> ids;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const auto routed = channels.find(amplifiers.at(i));
    if (routed == channels.end()) continue;
    frames[ids.size()] = frames[i] - first;
    ids.push_back(routed->second);
  }
  if (ids.size() < frames.size()) {
    into.warn(fmt::format("{} has {} on channels to which no electrode was routed; they are left out",
                          printable(from.spikes()), counted(frames.size() - ids.size(), "spike")));
  }
  frames.resize(ids.size());
  const auto hertz = from.group.empty() ? first_version_hertz : file.first_number(from.group + "/settings/sampling");
  const time_scale scale = into.sample_scale(hertz, "settings/sampling gives no usable rate");
  into.add(as_times(std::move(frames), scale, printable(from.spikes()), input, into), std::move(ids));
}

void read_plate_map(const hdf5_file& file, const well_recording& from, reading& into) {
  const std::string facts = "/wellplate/" + from.stored_well;
  if (file.has(facts + "/group_name")) {
    const std::vector<std::string> names = file.texts(facts + "/group_name");
    if (names.size() == 1 && names[0] != "Default Group") add_to_plate_map(from.well, "group", names[0], into);
  }
  if (file.first_number(facts + "/control") == 1.0) add_to_plate_map(from.well, "control", "true", into);
}

void read(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  into.describe("times in the spikes' frameno, channels in the map's electrode");
  bool has_spikes = false;
  for (const well_recording& each : chosen_recordings(file, into)) {
    const std::map<std::int64_t, channel_id> channels = add_electrodes(file, each, into);
    read_plate_map(file, each, into);
    if (!file.has(each.spikes()) || element_count(file.shape(each.spikes())) == 0) continue;
    has_spikes = true;
    add_spikes(file, each, channels, input, into);
  }
  if (has_spikes) return;
  input.fail(
      fmt::format("this MaxWell file maps {}, but holds voltages at most and no spike times; record with spikes saved "
                  "in MaxLab Live, or sort "
                  "the voltages with SpikeInterface and open the sorting",
                  counted(into.channel_count(), "electrode")));
}

}  // namespace

format maxwell_format() { return {.name = "maxwell", .recognises = is_hdf5, .read = read, .has_layout = has_layout}; }

}  // namespace spikemine::datasets
