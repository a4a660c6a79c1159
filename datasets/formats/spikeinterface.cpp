// A sorting as SpikeInterface saves it: a folder, which an analyzer keeps in sorting/, or an .npz file.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "datasets/binary/contents.hpp"
#include "datasets/binary/json_values.hpp"
#include "datasets/binary/npy.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;
using label_list = std::vector<std::string>;

constexpr const char* info_name = "numpysorting_info.json";
/// What a folder of the older kind has instead.
constexpr const char* archive_name = "sorting_cached.npz";

/// A folder that holds sorting/ among other things may be a batch.
bool is_analyzer(const fs::path& folder) {
  if (!is_there(folder / "sorting")) return false;
  std::error_code unlisted;
  for (fs::directory_iterator entry(folder, unlisted); entry != fs::directory_iterator(); entry.increment(unlisted)) {
    const fs::path name = entry->path().filename();
    if (name != "sorting" && name.extension() != ".json") return is_there(folder / "spikeinterface_info.json");
  }
  return true;
}

fs::path folder_of(const source& input) {
  if (!input.is_folder()) return input.path().has_parent_path() ? input.path().parent_path() : ".";
  return is_analyzer(input.path()) ? input.path() / "sorting" : input.path();
}

bool recognises_folder(source& input) {
  const fs::path name = input.path().filename();
  if (!input.is_folder() && name != info_name && name != "spikes.npy") return false;
  return is_there(folder_of(input) / info_name) || (input.is_folder() && is_there(folder_of(input) / archive_name));
}

/// A value for each unit; none if the sorting has no such property.
label_list property(const fs::path& folder, const std::string& name, std::size_t units, reading& into) {
  const fs::path path = folder / "properties" / (name + ".npy");
  if (folder.empty() || !is_there(path)) return {};
  source file = into.open(path);
  label_list values = read_npy(name, file, file.size(), file)[0].labels();
  if (values.size() == units) return values;
  into.warn(
      fmt::format("properties/{}.npy does not hold a text or a whole number for each unit, and is left out", name));
  return {};
}

/// The property that is named like "well" or "well_id", which need not exist.
std::string well_property(const fs::path& folder) {
  if (!folder.empty() && is_there(folder / "properties")) {
    for (const fs::path& path : source(folder / "properties").files()) {
      if (role_named(path.stem().string()) == role::well) return path.stem();
    }
  }
  return "well";
}

/// `folder` has the properties, or is empty.
std::vector<channel_id> add_units(const label_list& names, const fs::path& folder, reading& into) {
  label_list wells = named_wells(property(folder, well_property(folder), names.size(), into), into);
  if (!into.has_used(choice::groups)) {
    wells = wells_of_groups(property(folder, "group", names.size(), into), "the property group", usual_groups::unknown,
                            into);
  }
  const std::vector<channel_id> ids = channels_of_trains(names, into, wells);
  label_list qualities = property(folder, "quality", names.size(), into);
  if (qualities.empty()) qualities = property(folder, "KSLabel", names.size(), into);
  for (std::size_t i = 0; i < qualities.size(); ++i) into[ids[i]].quality = printable(lower_case(qualities[i]));
  return ids;
}

/// They are numbered from 0.
segment_labels segments_of(std::size_t count, reading& into) {
  segment_labels segments;
  for (std::size_t number = 0; number < count; ++number) segments.names.push_back(std::to_string(number));
  segments.chosen = chosen_segments(segments.names, "segment", into);
  return segments;
}

variable& needed(const std::string& name, std::vector<variable>& variables, const source& input) {
  variable* found = variable_called(name, variables);
  if (found == nullptr)
    input.fail(fmt::format("there is no {}, which SpikeInterface saves; save the sorting again", name));
  if (found->arrays[0].past_limit) std::rethrow_exception(found->arrays[0].past_limit);
  if (!found->arrays[0].other_type.empty())
    input.fail(fmt::format("{} is {}; save the sorting again with numbers or plain texts", name, found->description()));
  return *found;
}

void read_archive(std::vector<variable>& variables, const fs::path& folder, const source& input, reading& into) {
  into.describe("times in spike_indexes, channels in spike_labels");
  const time_scale scale = into.sample_scale(needed("sampling_frequency", variables, input).number(),
                                             "sampling_frequency is not a usable rate");
  const label_list names =
      variable_called("unit_ids", variables) != nullptr ? needed("unit_ids", variables, input).labels() : label_list();
  const std::vector<channel_id> units = add_units(names, folder, into);
  const auto channel_called = [&](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? units[found - names.begin()] : into.channel_of(name.empty() ? "unnamed" : name);
  };
  std::size_t count = 1;
  while (variable_called(fmt::format("spike_indexes_seg{}", count), variables) != nullptr) ++count;
  segment_labels segments = segments_of(count, into);
  for (const std::size_t segment : segments.chosen) {
    variable& samples = needed(fmt::format("spike_indexes_seg{}", segment), variables, input);
    variable& labels = needed(fmt::format("spike_labels_seg{}", segment), variables, input);
    std::vector<channel_id> ids =
        channels_of_numbers(as_integers(std::move(labels.arrays[0].numbers), labels.name, input),
                            [&](std::int64_t number) { return channel_called(std::to_string(number)); });
    std::map<std::string, channel_id> known;
    for (const std::string& name : labels.arrays[0].texts) {
      if (!known.contains(name)) known[name] = channel_called(name);
      ids.push_back(known[name]);
    }
    std::vector<tick> times = as_times(std::move(samples.arrays[0].numbers), scale, samples.name, input, into);
    check_one_for_each(ids.size(), labels.name, times.size(), input);
    segments.of_spike.insert(segments.of_spike.end(), times.size(), segment);
    into.add(std::move(times), std::move(ids));
  }
  into.set_segments(std::move(segments));
}

/// A field of spikes.npy whose values are places in a list of `count`.
std::vector<std::uint32_t> places_in(variable& field, std::size_t count, const source& input) {
  const std::vector<std::int64_t> places = as_integers(std::move(field.arrays[0].numbers), field.name, input);
  for (const std::int64_t place : places) {
    if (place < 0 || static_cast<std::size_t>(place) >= count)
      input.fail(fmt::format("{} holds {}, but {} lists only {}; save the sorting again", field.name, place, info_name,
                             count));
  }
  return {places.begin(), places.end()};
}

void read_spike_vector(const fs::path& folder, reading& into) {
  constexpr double most_segments = 1 << 20;
  source info = into.open(folder / info_name);
  const auto names = json_values(info.whole(), "/unit_ids");
  const double count = json_number(info.whole(), "/num_segments").value_or(1);
  if (!names || count < 1 || count > most_segments)
    info.fail("this is not JSON with unit_ids and num_segments; save the sorting again");
  into.describe("times and channels in spikes.npy, named by unit_ids");
  const time_scale scale = into.sample_scale(json_number(info.whole(), "/sampling_frequency"),
                                             "numpysorting_info.json has no usable sampling_frequency");
  segment_labels segments = segments_of(static_cast<std::size_t>(count), into);
  const std::vector<channel_id> units = add_units(*names, folder, into);

  source file = into.open(folder / "spikes.npy");
  std::vector<variable> fields = read_npy("spikes", file, file.size(), file);
  std::vector<tick> times = as_times(std::move(needed("spikes.sample_index", fields, file).arrays[0].numbers), scale,
                                     "sample_index", file, into);
  std::vector<channel_id> ids = places_in(needed("spikes.unit_index", fields, file), units.size(), file);
  for (channel_id& id : ids) id = units[id];
  segments.of_spike = places_in(needed("spikes.segment_index", fields, file), segments.names.size(), file);
  check_one_for_each(ids.size(), "unit_index", times.size(), file);
  check_one_for_each(segments.of_spike.size(), "segment_index", times.size(), file);
  into.add(std::move(times), std::move(ids));
  into.set_segments(std::move(segments));
}

void read_folder(source& input, reading& into) {
  const fs::path folder = folder_of(input);
  if (is_there(folder / info_name) || !is_there(folder / archive_name)) return read_spike_vector(folder, into);
  source file = into.open(folder / archive_name);
  read_archive(variables_of(file, into), folder, file, into);
}

bool has_archive_layout(source& input, reading& into) {
  std::vector<variable>& variables = variables_of(input, into);
  return into.options().variables.empty() && variable_called("spike_indexes_seg0", variables) != nullptr &&
         variable_called("spike_labels_seg0", variables) != nullptr;
}

void read_lone_archive(source& input, reading& into) { read_archive(variables_of(input, into), {}, input, into); }

}  // namespace

format spikeinterface_format() { return {"spikeinterface", recognises_folder, read_folder}; }

format spikeinterface_npz_format() {
  return {.name = "spikeinterface-npz",
          .recognises = is_numpy,
          .read = read_lone_archive,
          .has_layout = has_archive_layout};
}

}  // namespace spikemine::datasets
