// 3Brain's .bxr results. BrainWave 4 has one chip under /3BResults, and versions 5 and 6 have a group for each well.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/json_values.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::string_view well_prefix = "/Well_";
constexpr const char* old_events = "/3BResults/3BChEvents";

std::vector<std::string> well_groups(const hdf5_file& file) {
  std::vector<std::string> groups = file.children("/");
  std::erase_if(groups, [](const std::string& path) { return !path.starts_with(well_prefix); });
  return groups;
}

bool has_layout(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  return file.has("/3BRecInfo") || file.has("/3BResults") || !well_groups(file).empty();
}

/// Empty if the file has no such text.
std::string json_at(const hdf5_file& file, const std::string& path) {
  if (!file.has(path) || file.content(path) != hdf5_content::text) return {};
  const std::vector<std::string> texts = file.texts(path);
  return texts.empty() ? "" : texts[0];
}

std::optional<double> frame_rate(const hdf5_file& file) {
  std::optional<double> hertz = file.first_number("/3BRecInfo/3BRecVars/SamplingRate");
  if (!hertz) hertz = number_in(file.text_attribute("/", "SamplingRate"));
  if (!hertz) hertz = json_number(json_at(file, "/ExperimentSettings"), "/TimeConverter/FrameRate");
  for (const std::string spelling : {"FrameRateHertz", "FrameRateHerz"}) {
    if (!hertz)
      hertz = json_number(json_at(file, "/ExperimentInfo"), "/SignalConverter/SampleToTimeConverter/" + spelling);
  }
  return hertz;
}

/// For each spike its electrode, or its unit on that electrode where any was sorted.
std::vector<channel_id> channels_in(const hdf5_file& file, const std::string& group, const std::string& well,
                                    std::size_t spikes, const source& input, reading& into) {
  std::string path = group + "/SpikeChIdxs";
  for (const char* name : {"/SpikeChIDs", "/SpikePlateElIdxs"}) {
    if (file.has(group + name)) path = group + name;
  }
  const std::vector<std::int64_t> electrodes = file.integers(path);
  check_one_for_each(electrodes.size(), path, spikes, input);
  std::vector<std::int64_t> units;
  if (file.has(group + "/SpikeUnits")) units = file.integers(group + "/SpikeUnits");
  if (!units.empty()) into.use(choice::pool_units);
  if (std::ranges::all_of(units, [](std::int64_t unit) { return unit == 0; })) {
    const auto channel_of = [&](std::int64_t index) { return into.channel_of(std::to_string(index), well); };
    if (file.has(group + "/StoredChIdxs")) channels_of_numbers(file.integers(group + "/StoredChIdxs"), channel_of);
    return channels_of_numbers(electrodes, channel_of);
  }
  check_one_for_each(units.size(), group + "/SpikeUnits", spikes, input);
  std::map<std::pair<std::int64_t, std::int64_t>, channel_id> known;
  std::vector<channel_id> ids;
  ids.reserve(spikes);
  for (std::size_t i = 0; i < spikes; ++i) {
    const auto [entry, is_new] = known.try_emplace({electrodes[i], units[i]});
    if (is_new) entry->second = into.channel_of_unit(std::to_string(electrodes[i]), std::to_string(units[i]), well);
    ids.push_back(entry->second);
  }
  return ids;
}

/// /TOC has the first frame and the end of each stored chunk. Between two that do not meet, nothing was recorded.
void read_pauses(const hdf5_file& file, time_scale scale, reading& into) {
  if (!file.has("/TOC") || file.shape("/TOC").size() != 2 || file.shape("/TOC")[1] != 2) return;
  const std::vector<std::int64_t> frames = file.integers("/TOC");
  for (std::size_t end = 1; end + 1 < frames.size(); end += 2) {
    const auto from = scale(frames[end]);
    const auto to = scale(frames[end + 1]);
    if (from && to && frames[end + 1] > frames[end] + 1) into.notes().invalid_times.push_back({*from, *to});
  }
}

void read(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  const std::vector<std::string> groups =
      file.has(old_events) ? std::vector<std::string>{old_events} : well_groups(file);
  const auto has_spikes = [&](const std::string& group) { return file.has(group + "/SpikeTimes"); };
  if (std::ranges::none_of(groups, has_spikes)) {
    input.fail(
        "this 3Brain file holds no spike times, as a .brw of voltages does not; detect spikes in BrainWave, and open "
        "the .bxr file that it writes");
  }
  into.describe("times in SpikeTimes, channels by their index on the chip");
  const time_scale scale = into.sample_scale(frame_rate(file), "the file gives no usable frame rate");
  const bool is_one_culture = groups.size() == 1 && (groups[0] == old_events || groups[0] == "/Well_A1");
  for (const std::string& group : groups) {
    const std::string well = is_one_culture ? "" : as_utf8(group.substr(well_prefix.size()));
    into.add_well(well);
    if (!has_spikes(group)) continue;
    const std::string path = group + "/SpikeTimes";
    std::vector<tick> times = as_times(file.numbers(path), scale, printable(path), input, into);
    std::vector<channel_id> ids = channels_in(file, group, well, times.size(), input, into);
    into.add(std::move(times), std::move(ids));
  }
  read_pauses(file, scale, into);
}

}  // namespace

format three_brain_format() {
  return {.name = "3brain", .recognises = is_hdf5, .read = read, .has_layout = has_layout};
}

}  // namespace spikemine::datasets
