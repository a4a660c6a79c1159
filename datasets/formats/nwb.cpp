// The units table of Neurodata Without Borders 2.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/intervals.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/binary/hdf5_file.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

using label_list = std::vector<std::string>;

constexpr const char* electrode_table = "/general/extracellular_ephys/electrodes";

std::string electrode_column(std::string_view name) { return fmt::format("{}/{}", electrode_table, name); }

bool has_layout(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  return file.has("/units/id") || file.has("/units/spike_times") || !file.text_attribute("/", "nwb_version").empty() ||
         input.plain_name().extension() == ".nwb";
}

/// /units comes first. Others lie in the modules of /processing, or in /analysis.
label_list unit_tables(const hdf5_file& file) {
  label_list tables{"/units"};
  label_list modules = file.children("/processing");
  modules.emplace_back("/analysis");
  for (const std::string& module : modules) {
    if (file.has(module) && file.content(module) == hdf5_content::group)
      std::ranges::copy(file.children(module), std::back_inserter(tables));
  }
  std::erase_if(tables, [&](const std::string& table) { return !file.has(table + "/spike_times"); });
  return tables;
}

std::string chosen_table(const hdf5_file& file, const source& input, const reading& into) {
  const label_list tables = unit_tables(file);
  if (tables.empty())
    input.fail("this NWB file has no units with spike times (/units/spike_times); sort its spikes and add them first");
  const label_list& asked = into.options().variables;
  for (const std::string& table : tables) {
    if (asked == label_list{table} || asked == label_list{table.substr(1)}) return table;
  }
  if (!asked.empty() || (tables.size() > 1 && tables[0] != "/units"))
    input.fail(fmt::format("choose one table of units with --variable: {}", some_of(tables)));
  if (tables.size() > 1)
    into.warn(fmt::format("/units is read; --variable chooses another table of units: {}",
                          some_of(std::span(tables).subspan(1))));
  return tables[0];
}

class units_reader {
 public:
  units_reader(const hdf5_file& file, std::string table, const source& input, reading& into)
      : file_(file), table_(std::move(table)), input_(input), into_(into) {}

  void read() {
    const time_scale scale = into_.scale(time_scale::of_unit(second), unit_origin::format);
    std::vector<tick> times =
        as_times(file_.numbers(path("spike_times")), scale, printable(path("spike_times")), input_, into_);
    const std::vector<std::int64_t> lengths = lengths_in("spike_times_index");
    count_ = lengths.size();
    const std::vector<std::size_t> electrodes = first_electrodes();
    label_list wells = named_wells(well_names(electrodes), into_);
    if (!into_.has_used(choice::groups))
      wells = wells_of_groups(groups(electrodes), "electrode_group", usual_groups::unknown, into_);
    ids_ = channels_of_trains(names(), into_, wells);
    read_quality();
    read_positions(electrodes);
    read_invalid_times();
    read_observed_times(times);
    add_trains(std::move(times), lengths, ids_, printable(path("spike_times_index")), input_, into_);
  }

 private:
  std::string path(std::string_view column) const { return fmt::format("{}/{}", table_, column); }

  /// An index holds where each row ends. Gives each row's length.
  std::vector<std::int64_t> lengths_in(std::string_view index) const {
    std::vector<std::int64_t> lengths = file_.integers(path(index));
    if (!std::ranges::is_sorted(lengths) || (!lengths.empty() && lengths[0] < 0))
      input_.fail(fmt::format("{} falls back, so the file is damaged; export it again", printable(path(index))));
    std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
    return lengths;
  }

  /// None unless the column has a value of this kind for each unit.
  label_list column(std::string_view name, hdf5_content kind = hdf5_content::text) const {
    if (!file_.has(path(name)) || file_.content(path(name)) != kind) return {};
    label_list values = kind == hdf5_content::references ? file_.references(path(name)) : file_.texts(path(name));
    if (values.size() != count_) values.clear();
    return values;
  }

  /// NeuroConv numbers the rows in id, and keeps what the sorter called them in unit_name.
  label_list names() const {
    label_list names = column("unit_name");
    if (names.empty()) names = column("unit_name", hdf5_content::numbers);
    const std::set distinct(names.begin(), names.end());
    const bool is_named = count_ > 0 && distinct.size() == count_ && !distinct.contains("");
    if (!is_named && !names.empty()) into_.warn("unit_name does not give each unit a name of its own, so id is taken");
    into_.describe(
        fmt::format("times in {}, channels in {}", path("spike_times"), path(is_named ? "unit_name" : "id")));
    if (!is_named) names = file_.texts(path("id"));
    if (names.size() != count_) {
      input_.fail(fmt::format("{} has {} for {}; export the file again", printable(path("id")),
                              counted(names.size(), "id"), counted(count_, "train")));
    }
    return names;
  }

  /// For each unit a row of the table of electrodes, or a number past its end.
  std::vector<std::size_t> first_electrodes() const {
    std::vector<std::size_t> firsts(count_, std::string::npos);
    if (!file_.has(path("electrodes")) || file_.content(path("electrodes")) != hdf5_content::numbers) return firsts;
    const std::vector<std::int64_t> rows = file_.integers(path("electrodes"));
    const std::vector<std::int64_t> lengths = file_.has(path("electrodes_index"))
                                                  ? lengths_in("electrodes_index")
                                                  : std::vector<std::int64_t>(rows.size(), 1);
    if (lengths.size() != count_) return firsts;
    for (std::size_t unit = 0, first = 0; unit < count_ && first < rows.size(); first += lengths[unit++]) {
      if (lengths[unit] > 0) firsts[unit] = rows[first];
    }
    return firsts;
  }

  /// For each unit, what the column at `column_path` says of its first electrode; none if there is no such column.
  label_list of_electrodes(const std::string& column_path, std::span<const std::size_t> electrodes) const {
    if (column_path.empty() || !file_.has(path("electrodes")) || !file_.has(column_path)) return {};
    const label_list values = file_.texts(column_path);
    label_list found;
    for (const std::size_t row : electrodes) found.push_back(row < values.size() ? values[row] : "");
    return found;
  }

  /// The path of a table's column that is named like "well" or "well_id"; empty if there is none.
  std::string well_column(const std::string& table) const {
    for (const std::string& each : file_.children(table)) {
      if (role_named(name_in_group(each)) != role::well) continue;
      const hdf5_content kind = file_.content(each);
      if (kind == hdf5_content::text || kind == hdf5_content::numbers) return each;
    }
    return {};
  }

  label_list well_names(std::span<const std::size_t> electrodes) const {
    const std::string own = well_column(table_);
    if (own.empty()) return of_electrodes(well_column(electrode_table), electrodes);
    return column(name_in_group(own), file_.content(own));
  }

  /// A unit's own group, or else that of its first electrode, or else the property that NeuroConv copies.
  label_list groups(std::span<const std::size_t> electrodes) const {
    label_list names = column("electrode_group", hdf5_content::references);
    for (std::string& name : names) name = as_utf8(name_in_group(name));
    if (names.empty()) names = column("electrode_group");
    if (names.empty()) names = of_electrodes(electrode_column("group_name"), electrodes);
    if (names.empty()) names = column("group");
    return names.empty() ? column("group", hdf5_content::numbers) : names;
  }

  void read_quality() {
    label_list labels = column("quality");
    if (labels.empty()) labels = column("KSLabel");
    for (std::size_t i = 0; i < labels.size(); ++i) into_[ids_[i]].quality = lower_case(labels[i]);
  }

  /// A unit lies where the first of its electrodes does.
  void read_positions(std::span<const std::size_t> electrodes) {
    if (!file_.has(path("electrodes")) || !file_.has(electrode_column("rel_x")) ||
        !file_.has(electrode_column("rel_y")))
      return;
    const std::vector<double> x = as_reals(file_.numbers(electrode_column("rel_x")));
    const std::vector<double> y = as_reals(file_.numbers(electrode_column("rel_y")));
    for (std::size_t unit = 0; unit < count_; ++unit) {
      const std::size_t row = electrodes[unit];
      if (row < std::min(x.size(), y.size()) && std::isfinite(x[row] + y[row]))
        into_[ids_[unit]].position = {x[row], y[row]};
    }
  }

  void read_invalid_times() {
    const std::string table = "/intervals/invalid_times";
    if (!file_.has(table + "/start_time")) return;
    const std::vector<double> starts = as_reals(file_.numbers(table + "/start_time"));
    add_invalid_times(starts, as_reals(file_.numbers(table + "/stop_time")), table, into_);
  }

  /// For each unit, the times at which it was observed; none for one that does not say.
  std::vector<std::vector<time_interval>> observed_times() const {
    const std::vector<double> bounds = as_reals(file_.numbers(path("obs_intervals")));
    const std::vector<std::int64_t> lengths = lengths_in("obs_intervals_index");
    const time_scale seconds = time_scale::of_unit(second);
    std::vector<std::vector<time_interval>> observed(count_);
    std::size_t next = 0;
    for (std::size_t unit = 0; unit < std::min(count_, lengths.size()); ++unit) {
      for (std::int64_t row = 0; row < lengths[unit] && next + 1 < bounds.size(); ++row, next += 2) {
        const tick to = seconds(bounds[next + 1]).value_or(max_time - 1);
        observed[unit].push_back({seconds(bounds[next]).value_or(-max_time), to + 1});  // its end is part of it
      }
      observed[unit] = merged(std::move(observed[unit]));
    }
    return observed;
  }

  /// Time in which no unit was observed is invalid. A recording has no place for the rest, which gets a warning.
  void read_observed_times(std::span<const tick> times) {
    constexpr double least_share = 0.99;
    if (times.empty() || !file_.has(path("obs_intervals")) || !file_.has(path("obs_intervals_index"))) return;
    const auto [first, last] = std::ranges::minmax(times);
    const time_interval whole{first, last + 1};
    std::vector<std::vector<time_interval>> observed = observed_times();
    std::vector<time_interval> by_any;
    for (std::vector<time_interval>& each : observed) {
      if (each.empty()) each.push_back(whole);
      by_any.insert(by_any.end(), each.begin(), each.end());
    }
    const std::vector<time_interval> unobserved = without(whole, merged(std::move(by_any)));
    for (const time_interval& gap : unobserved) into_.notes().invalid_times.push_back(gap);
    const double span = in_seconds(whole.to - whole.from - total_length(unobserved));
    label_list partial;
    double shortest = span;
    for (std::size_t unit = 0; unit < count_; ++unit) {
      const double seen = in_seconds(whole.to - whole.from - total_length(without(whole, observed[unit])));
      if (seen < least_share * span) partial.push_back(into_[ids_[unit]].label);
      shortest = std::min(shortest, seen);
    }
    if (partial.empty()) return;
    into_.warn(
        fmt::format("obs_intervals says that {} ({}) went unobserved at times, and one was seen for only {:.4g} of "
                    "{:.4g} s, but rates are over "
                    "the whole time; keep to the time that all share with --from and --to, or pass --exclude-channels",
                    counted(partial.size(), "unit"), some_of(partial), shortest, span));
  }

  const hdf5_file& file_;
  std::string table_;
  const source& input_;
  reading& into_;
  std::size_t count_ = 0;
  std::vector<channel_id> ids_;
};

void read(source& input, reading& into) {
  const hdf5_file& file = hdf5_of(input, into);
  units_reader(file, chosen_table(file, input, into), input, into).read();
}

}  // namespace

format nwb_format() {
  return {.name = "nwb", .recognises = is_hdf5, .read = read, .takes_variables = true, .has_layout = has_layout};
}

}  // namespace spikemine::datasets
