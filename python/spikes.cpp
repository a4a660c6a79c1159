// Recordings: from files, from arrays and from the generators.

#include <fmt/core.h>

#include <spikemine/error.hpp>
#include <spikemine/generate.hpp>
#include <spikemine/read.hpp>
#include <spikemine/summary.hpp>

#include "core/output_file.hpp"
#include "core/raw_vector.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/limits.hpp"
#include "datasets/plate.hpp"
#include "datasets/reading.hpp"
#include "datasets/text/words.hpp"
#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

using names = std::vector<std::string>;

template <class... Element>
using column = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu, Element...>;

/// Spikes whose times share a type (float64, float32 or int64) and a unit.
struct part {
  column<> times;
  /// Each spike's place in the list of channels, or else one place for all.
  column<std::int64_t> places;
  /// Nothing if the times are bare numbers.
  std::optional<tick> unit;
};

std::optional<tick> unit_from(nb::handle name) {
  if (name.is_none()) return std::nullopt;
  const std::string word = nb::str(name).c_str();
  if (const auto unit = datasets::unit_named(word)) return unit;
  throw input_error(fmt::format("time_unit is {}, but must be s, ms, us or ns", in_quotes(word)));
}

nb::tuple read_file(const std::filesystem::path& path, const nb::dict& given, nb::handle call) {
  const read_options options = read_options_from(given);
  recording_file file;
  run_released(call, [&](const execution& where) { file = read_recording(path, options, where); });
  std::vector<std::filesystem::path> files(file.files.begin(), file.files.end());
  for (std::filesystem::path& each : files) each = std::filesystem::absolute(each);
  nb::dict read_as;
  read_as["format"] = to_python(file.format);
  read_as["columns"] = to_python(file.columns);
  read_as["time_unit"] = to_python(file.time_unit);
  read_as["time_unit_from"] = to_python(file.time_unit_from);
  return nb::make_tuple(std::move(file.spikes), files, read_as);
}

/// Collects the spikes of parts, as a reader does those of a file.
class part_reader {
 public:
  part_reader(datasets::reading& into, std::span<const channel> channels, std::size_t spikes)
      : into_(into), times_(large_vector<tick>(spikes)), ids_(large_vector<channel_id>(spikes)) {
    for (const channel& each : channels) {
      if (each.label.empty()) throw input_error("a channel has an empty label; give it a name or a number");
      ids_by_place_.push_back(into.channel_of(each.label, each.well));
      into[ids_by_place_.back()].quality = each.quality;
    }
  }

  void add(const part& spikes) {
    if (spikes.times.dtype() == nb::dtype<double>()) return add_as<double>(spikes);
    if (spikes.times.dtype() == nb::dtype<std::int64_t>()) return add_as<std::int64_t>(spikes);
    if (spikes.times.dtype() != nb::dtype<float>()) throw std::logic_error("times came in a type that is not read");
    into_.note_single_precision();
    add_as<float>(spikes);
  }

  void finish() && { into_.add(std::move(times_), std::move(ids_)); }

 private:
  template <class Number>
  void add_as(const part& spikes) {
    const std::span numbers(static_cast<const Number*>(spikes.times.data()), spikes.times.size());
    const std::span places(spikes.places.data(), spikes.places.size());
    if (places.size() != 1 && places.size() != numbers.size()) throw std::logic_error("a part's arrays differ in size");
    const datasets::time_scale scale =
        into_.scale(datasets::time_scale::of_unit(spikes.unit.value_or(second)),
                    spikes.unit ? datasets::unit_origin::file : datasets::unit_origin::format);
    into_.work().threads().for_ranges(numbers.size(), 1 << 13, [&](std::size_t begin, std::size_t end, unsigned) {
      for (std::size_t i = begin; i < end; ++i) {
        const channel_id id = ids_by_place_.at(places[places.size() == 1 ? 0 : i]);
        const std::optional<tick> time = scale(numbers[i]);
        if (!time) refuse(i, id, static_cast<double>(numbers[i]));
        times_[added_ + i] = *time;
        ids_[added_ + i] = id;
      }
    });
    added_ += numbers.size();
  }

  [[noreturn]] void refuse(std::size_t index, channel_id id, double time) const {
    throw input_error(
        fmt::format("the time at index {}, on channel {}, is {}; times must be finite and within 73 years of zero",
                    index, in_quotes(into_[id].label), time));
  }

  datasets::reading& into_;
  std::vector<channel_id> ids_by_place_;
  std::vector<tick> times_;
  std::vector<channel_id> ids_;
  std::size_t added_ = 0;
};

recording read_arrays(const std::string& name, const nb::list& given_channels, const nb::list& given_parts,
                      bool states_wells, const nb::dict& given, nb::handle call) {
  const read_options options = read_options_from(given);
  std::vector<channel> channels;
  for (const nb::handle each : given_channels) {
    channels.push_back({.label = nb::cast<std::string>(each.attr("label")),
                        .well = nb::cast<std::string>(each.attr("well")),
                        .quality = nb::cast<std::string>(each.attr("quality"))});
  }
  std::vector<part> parts;
  std::size_t size = 0;
  for (const nb::handle each : given_parts) {
    parts.push_back({nb::cast<column<>>(each.attr("times")), nb::cast<column<std::int64_t>>(each.attr("places")),
                     unit_from(each.attr("unit"))});
    size += parts.back().times.size();
  }
  recording spikes;
  run_released(call, [&](const execution& where) {
    job work(where);
    datasets::check_spike_count(name, size);
    datasets::reading into(name, options, work);
    part_reader reader(into, channels, size);
    for (const part& each : parts) reader.add(each);
    std::move(reader).finish();
    if (!states_wells) datasets::find_wells(datasets::well_labels::if_plain, into);
    spikes = std::move(into).finish().spikes;
    if (options.keep != selection()) spikes = select(spikes, options.keep);
  });
  return spikes;
}

/// Numbers the distinct rows of a matrix of bytes in the order they are first met. For NumPy's fixed-width text, which
/// pandas would first turn into as many Python strings. Gives each row's number, and each number's first row.
nb::tuple number_rows(const nb::ndarray<const std::uint8_t, nb::ndim<2>, nb::c_contig, nb::device::cpu>& rows) {
  std::vector<std::int64_t> numbers;
  std::vector<std::int64_t> firsts;
  {
    const nb::gil_scoped_release released;
    datasets::channel_table seen;
    numbers.reserve(rows.shape(0));
    for (std::size_t i = 0; i < rows.shape(0); ++i) {
      const std::string_view row(reinterpret_cast<const char*>(rows.data()) + i * rows.shape(1), rows.shape(1));
      numbers.push_back(seen.id_of(row.substr(0, row.find_last_not_of('\0') + 1), {}));
      if (seen.size() > firsts.size()) firsts.push_back(i);
    }
  }
  return nb::make_tuple(to_array(std::move(numbers)), to_array(std::move(firsts)));
}

/// What the readers take a column's name to announce: "time", "channel", "division" of the spikes, or nothing.
std::string role_of(const std::string& name) {
  using enum datasets::role;
  const datasets::role role = datasets::role_named(name);
  if (role == group || role == part) return "division";
  return role == time ? "time" : (role == channel || role == unit ? "channel" : "");
}

recording select_spikes(const recording& spikes, const nb::dict& given, nb::handle call) {
  const selection keep = read_options_from(given).keep;
  recording kept;
  run_released(call, [&](const execution&) { kept = select(spikes, keep); });
  return kept;
}

nb::tuple generate(const std::string& kind, const nb::dict& given, nb::handle call) {
  culture_options options{.seed = get<std::uint64_t>(given, "seed")};
  options.channels = get<std::optional<std::uint32_t>>(given, "channels").value_or(options.channels);
  options.duration = get_duration(given, "duration_s", second).value_or(options.duration);
  synthetic_recording made;
  run_released(call, [&](const execution&) {
    made = kind == "sym26" ? generate_sym26(options.seed) : generate_culture(options);
  });
  nb::list planted;
  for (const planted_chain& chain : made.planted) planted.append(nb::make_tuple(chain.channels, chain.occurrences));
  return nb::make_tuple(std::move(made.spikes), planted);
}

void write_csv(const recording& spikes, const std::filesystem::path& path,
               const std::vector<std::filesystem::path>& inputs, nb::handle call) {
  check_not_input(path, names(inputs.begin(), inputs.end()));
  run_released(call, [&](const execution&) { write_recording(spikes, path); });
}

nb::dict channels_table(const recording& spikes) {
  table values{{"well", "channel", "spikes", "x_um", "y_um", "quality", "rate_hz"}};
  const std::vector<std::size_t> counts = spikes.spike_counts();
  const recording_summary whole{.duration = spikes.extent().to - spikes.extent().from};
  for (const channel& each : spikes.channels()) {
    const std::size_t count = counts[values.rows.size()];
    const std::optional<double> rate = whole.rate_hz(count);
    values.rows.push_back({each.well, each.label, count,
                           each.position ? table::cell(each.position->x_um) : table::cell(),
                           each.position ? table::cell(each.position->y_um) : table::cell(), each.quality,
                           rate ? table::cell(*rate) : table::cell()});
  }
  return to_python(values);
}

/// Under the keys of `spikemine info`.
nb::dict summary_of(const recording& spikes) {
  const recording_summary summary = summarise(spikes);
  const auto seconds = [](std::optional<tick> time) { return time ? nb::cast(in_seconds(*time)) : nb::none(); };
  nb::list wells;
  std::size_t active_wells = 0;
  for (const well_summary& well : summary.wells) {
    nb::dict row;
    row["well"] = to_python(well.name);
    row["channels"] = well.channels;
    row["spikes"] = well.spikes;
    wells.append(row);
    if (well.spikes > 0) ++active_wells;
  }
  nb::list triggers;
  for (const tick time : spikes.triggers()) triggers.append(in_seconds(time));
  nb::dict facts;
  facts["channels"] = summary.channels;
  facts["spikes"] = summary.spikes;
  facts["duplicates"] = summary.duplicates;
  facts["first_spike_s"] = seconds(summary.first_spike);
  facts["last_spike_s"] = seconds(summary.last_spike);
  facts["duration_s"] = in_seconds(summary.duration);
  facts["wells"] = active_wells;
  facts["per_well"] = wells;
  facts["triggers_s"] = triggers;
  return facts;
}

nb::list plate_map_of(const recording& spikes) {
  nb::list rows;
  for (const well_attribute& each : spikes.notes().plate_map)
    rows.append(nb::make_tuple(to_python(each.well), to_python(each.name), to_python(each.value)));
  return rows;
}

nb::list invalid_times_of(const recording& spikes) {
  nb::list rows;
  for (const time_interval& each : spikes.notes().invalid_times)
    rows.append(nb::make_tuple(in_seconds(each.from), in_seconds(each.to)));
  return rows;
}

template <class Number>
nb::ndarray<nb::numpy, const Number> view_of(std::span<const Number> numbers) {
  return {numbers.data(), {numbers.size()}};
}

}  // namespace

read_options read_options_from(const nb::dict& options) {
  return {.format = get<std::string>(options, "format"),
          .columns = get<names>(options, "columns"),
          .variables = get<names>(options, "variables"),
          .time_unit = unit_from(options["time_unit"]),
          .sample_rate = get<std::optional<double>>(options, "sample_rate"),
          .keep = {.channels = get<names>(options, "channels"),
                   .exclude_channels = get<names>(options, "exclude_channels"),
                   .wells = get<names>(options, "wells"),
                   .units = get<names>(options, "units"),
                   .from = get_duration(options, "from_s", second),
                   .to = get_duration(options, "to_s", second)},
          .encoding = get<std::string>(options, "encoding"),
          .pool_units = get<bool>(options, "pool_units"),
          .segment = get<std::string>(options, "segment"),
          .groups = get<std::string>(options, "groups")};
}

void bind_spikes(nb::module_& module) {
  nb::class_<recording>(module, "Spikes")
      .def("__len__", &recording::size)
      .def("equals", [](const recording& a, const recording& b) { return a == b; })
      .def(
          "times_ns", [](const recording& spikes) { return view_of(spikes.times()); },
          nb::rv_policy::reference_internal)
      .def(
          "channel_ids", [](const recording& spikes) { return view_of(spikes.channel_ids()); },
          nb::rv_policy::reference_internal)
      .def("channels", channels_table)
      .def("wells", [](const recording& spikes) { return to_python(spikes.wells()); })
      .def("summary", summary_of)
      .def("plate_map", plate_map_of)
      .def("invalid_times", invalid_times_of)
      .def("select", select_spikes)
      .def("write", write_csv);
  module.def("read_file", read_file);
  module.def("read_arrays", read_arrays);
  module.def("number_rows", number_rows);
  module.def("role_of", role_of);
  module.def("nanoseconds_in_unit_of", [](const std::string& name) { return datasets::unit_in(name).value_or(0); });
  module.def("generate", generate);
}

}  // namespace spikemine::python
