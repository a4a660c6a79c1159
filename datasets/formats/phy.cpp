// A folder as Kilosort writes it and Phy curates it.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text.hpp"
#include "datasets/binary/npy.hpp"
#include "datasets/format.hpp"
#include "datasets/groups.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/text_sample.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;

/// Phy itself is opened on params.py, so either of the main files stands for its folder.
fs::path folder_of(const source& input) { return input.is_folder() ? input.path() : input.path().parent_path(); }

bool recognises(source& input) {
  const fs::path name = input.path().filename();
  return (input.is_folder() || name == "params.py" || name == "spike_times.npy") &&
         is_there(folder_of(input) / "spike_times.npy");
}

/// params.py is Python, which is looked through and never run.
std::optional<double> sample_rate_in(const fs::path& path, reading& into) {
  if (!is_there(path)) return std::nullopt;
  source file = into.open(path);
  std::optional<double> rate;
  for_each_row(file, '=', 1, [&](std::span<const std::string_view> cells, std::uint64_t) {
    if (cells.size() < 2 || cells[0] != "sample_rate") return;
    std::string value(cells[1].substr(0, cells[1].find_first_of("#;")));
    std::erase(value, '_');
    rate = number_in(value);
  });
  return rate;
}

/// By cluster number.
using cluster_values = std::map<std::string, std::string>;

/// The cells of a column of a table of clusters that are not empty; nothing if there is no such file or column.
std::optional<cluster_values> read_column(const fs::path& path, std::string_view name, reading& into) {
  if (!is_there(path)) return std::nullopt;
  source file = into.open(path);
  const text_sample& sample = file.sample();
  if (sample.rows.empty()) return cluster_values();
  const std::vector<std::string>& names = sample.rows[0].cells;
  const auto column_called = [&](std::string_view wanted) -> std::size_t {
    return std::ranges::find(names, wanted, lower_case) - names.begin();
  };
  const std::size_t id = column_called("cluster_id") < names.size() ? column_called("cluster_id") : column_called("id");
  const std::size_t column = column_called(name);
  cluster_values values;
  if (id == names.size()) {
    into.warn(fmt::format("{} has no column cluster_id, and is left out", path.filename().string()));
    return values;
  }
  if (column == names.size()) return std::nullopt;
  for_each_row(file, sample.separator, sample.rows[0].line + 1,
               [&](std::span<const std::string_view> cells, std::uint64_t line) {
                 if (is_missing(cell_at(cells, column))) return;
                 const auto number = number_in(cell_at(cells, id));  // pandas may have made 7.0 of 7
                 if (!number)
                   file.fail(line,
                             fmt::format("{} is not a cluster number; {}", in_quotes(cell_at(cells, id)), row_advice));
                 values[fmt::format("{}", *number)] = cells[column];
               });
  return values;
}

/// Once a person has curated the clusters, Kilosort's own labels no longer count.
void read_qualities(const fs::path& folder, reading& into) {
  constexpr std::array tables{"cluster_group.tsv", "cluster_groups.csv", "cluster_KSLabel.tsv", "cluster_info.tsv"};
  std::set<std::string> understood{"cluster_info.tsv"};
  for (const char* column : {"group", "kslabel"}) {
    for (const char* table : tables) {
      std::optional<cluster_values> labels = read_column(folder / table, column, into);
      if (labels) understood.insert(table);
      if (column == std::string_view("kslabel") && !understood.contains(table) && is_there(folder / table))
        into.warn(fmt::format("{} has no column group or KSLabel, and is left out", table));
      if (!labels || labels->empty()) continue;
      for (channel_id id = 0; id < into.channel_count(); ++id) into[id].quality = lower_case((*labels)[into[id].label]);
      return;
    }
  }
}

/// The value of each channel, from the first table that has any; none if no table does.
std::vector<std::string> values_of_channels(const fs::path& folder, const char* table, std::string_view column,
                                            reading& into) {
  cluster_values values = read_column(folder / table, column, into).value_or(cluster_values());
  if (values.empty()) values = read_column(folder / "cluster_info.tsv", column, into).value_or(cluster_values());
  std::vector<std::string> found;
  for (channel_id id = 0; id < into.channel_count() && !values.empty(); ++id) {
    const std::string& value = values[into[id].label];
    found.push_back(value.ends_with(".0") ? value.substr(0, value.size() - 2) : value);
  }
  return found;
}

/// SpikeInterface writes the group of each unit and may write its well, and Phy its shank.
void read_groups(const fs::path& folder, reading& into) {
  std::vector<std::string> wells = named_wells(values_of_channels(folder, "cluster_well.tsv", "well", into), into);
  if (!into.has_used(choice::groups)) {
    wells = wells_of_groups(values_of_channels(folder, "cluster_channel_group.tsv", "channel_group", into),
                            "cluster_channel_group.tsv", usual_groups::unknown, into);
  }
  if (!into.has_used(choice::groups) && !into.options().groups.empty())
    wells = wells_of_groups(values_of_channels(folder, "cluster_sh.tsv", "sh", into), "sh", usual_groups::one_culture,
                            into);
  for (channel_id id = 0; id < wells.size(); ++id) into[id].well = wells[id];
}

/// SpikeInterface numbers the clusters from 0, and keeps their own names aside. Says whether those were taken.
bool read_unit_names(const fs::path& folder, reading& into) {
  const std::vector<std::string> names = values_of_channels(folder, "cluster_si_unit_ids.tsv", "si_unit_id", into);
  if (names.empty()) return false;
  const std::set distinct(names.begin(), names.end());
  if (distinct.size() < names.size() || distinct.contains("")) {
    into.warn(
        "cluster_si_unit_ids.tsv does not name each cluster, as after merging or splitting, so Phy's numbers are "
        "taken");
    return false;
  }
  for (channel_id id = 0; id < names.size(); ++id) into[id].label = names[id];
  return true;
}

void read(source& input, reading& into) {
  const fs::path folder = folder_of(input);
  const char* clusters = is_there(folder / "spike_clusters.npy") ? "spike_clusters.npy" : "spike_templates.npy";
  if (!is_there(folder / clusters))
    input.fail("there is neither spike_clusters.npy nor spike_templates.npy; copy one beside spike_times.npy");
  const time_scale scale =
      into.sample_scale(sample_rate_in(folder / "params.py", into), "no params.py gives sample_rate as a number");
  number_array samples = read_npy_column(folder / "spike_times.npy", into);
  if (!is_whole(samples) && !into.is_scale_chosen()) {
    into.warn("spike_times.npy has fractions, but is read as sample numbers; if it holds seconds, pass --time-unit s");
  }
  std::vector<tick> times = as_times(std::move(samples), scale, "spike_times.npy", input, into);
  std::vector<channel_id> ids =
      channels_of_numbers(as_integers(read_npy_column(folder / clusters, into), clusters, input), into);
  if (ids.size() != times.size()) {
    input.fail(fmt::format("spike_times.npy has {}, but {} has {}; they must come from the same sorting",
                           counted(times.size(), "spike"), clusters, with_commas(ids.size())));
  }
  into.add(std::move(times), std::move(ids));

  read_qualities(folder, into);
  read_groups(folder, into);
  const bool is_named = read_unit_names(folder, into);
  into.describe(
      fmt::format("times in spike_times.npy, channels in {}{}", clusters, is_named ? ", named by si_unit_id" : ""));
}

}  // namespace

format phy_format() { return {"phy", recognises, read}; }

}  // namespace spikemine::datasets
