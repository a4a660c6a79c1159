#include "datasets/binary/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "datasets/binary/contents.hpp"
#include "datasets/binary/divisions.hpp"
#include "datasets/binary/matrix.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/binary/trials.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

using label_list = std::vector<std::string>;

/// The time unit in a variable's name, or in that of a struct around it: "TS_ms", "spikes_ms.ch1".
std::string unit_stated_for(const variable& each) {
  std::string stated = unit_stated_by(each.field());
  for (std::string_view outer = each.name; stated.empty() && outer.find('.') != std::string_view::npos;) {
    outer = outer.substr(0, outer.rfind('.'));
    const std::string_view part = outer.substr(outer.rfind('.') + 1);
    if (words_of(part).size() > 1) stated = unit_stated_by(part);  // a struct is often called s
  }
  return stated;
}

/// Whether two variables that --variable names are two trains, and not times and their channels.
bool are_two_trains(const variable& first, const variable& second) {
  if (!is_one_vector(first) || !is_one_vector(second)) return false;
  if (are_in_series(first, second) || (is_named_as_times(first) && is_named_as_times(second))) return true;
  if (role_named(first.field()) != role::none || role_named(second.field()) != role::none) return false;
  const bool whole = is_whole(first.arrays[0].numbers);
  return whole == is_whole(second.arrays[0].numbers) && (!whole || first.length() != second.length());
}

/// Whether it is named like "unit" or "cluster_id", and not just "id".
bool is_sorted_unit(const variable& each) {
  return role_named(each.field()) == role::unit && !is_vague(each.field()) && !each.labels().empty();
}

class container_reader {
 public:
  container_reader(std::vector<variable> variables, const source& input, reading& into)
      : contents_(std::move(variables), input, into), input_(input), into_(into) {}

  void read() {
    variable_list chosen = contents_.choose();
    if (chosen.size() == 1 && !chosen[0]->is_list) unfold_padded(*chosen[0]);
    if (chosen.size() == 1 && !chosen[0]->is_list && is_table(chosen[0]->arrays[0])) return read_table(*chosen[0]);
    if (!into_.options().columns.empty()) contents_.fail("--columns is only for a variable of two columns");
    if (chosen.size() == 1) return read_one(*chosen[0]);
    if (chosen.size() != 2 || into_.options().variables.size() != 2 || are_two_trains(*chosen[0], *chosen[1]))
      return read_vectors(chosen);
    if (is_named_as_times(*chosen[1]) && !is_named_as_times(*chosen[0])) std::swap(chosen[0], chosen[1]);
    read_pair(*chosen[0], *chosen[1]);
  }

 private:
  /// Makes a list of a matrix whose trains are padded.
  void unfold_padded(variable& matrix) {
    const std::vector<std::size_t> axes = padded_axes(matrix.arrays[0]);
    if (axes.empty()) return;
    const std::vector<std::uint64_t>& shape = matrix.arrays[0].shape;
    const std::size_t axis = axes.size() == 1 ? axes[0] : shape[0] < shape[1] ? 0 : 1;
    if (axes.size() > 1) {
      into_.warn(fmt::format("each {} of {} is taken for a unit, but each {} could be; if so, save a vector for each",
                             axis == 0 ? "row" : "column", in_quotes(matrix.name), axis == 0 ? "column" : "row"));
    }
    matrix.arrays = lines_of(matrix.arrays[0], axis);
    const auto ends_in_nan = [](const stored_array& line) { return std::isnan(as_reals(line.numbers).back()); };
    if (std::ranges::none_of(matrix.arrays, ends_in_nan)) std::ranges::for_each(matrix.arrays, drop_zero_padding);
    matrix.indices = numbered_labels(matrix.arrays.size());
    matrix.is_list = true;
  }

  /// Whole numbers beside a sample rate are sample numbers, unless a unit is stated.
  time_scale scale_of(std::string stated, bool whole) {
    if (stated.empty()) stated = contents_.stated_unit();
    const variable* rate = contents_.sample_rate();
    const auto hertz = rate != nullptr ? std::optional(as_reals(rate->arrays[0].numbers)[0]) : std::nullopt;
    if (!hertz || !whole || !stated.empty() || into_.is_scale_chosen()) return scale_for(stated, hertz, input_, into_);
    into_.warn(
        fmt::format("the times are whole numbers, and are taken as samples at the rate in {}", in_quotes(rate->name)));
    return into_.sample_scale(hertz, "the file's rate is not usable");
  }

  void read_one(variable& chosen) {
    if (is_list_of_trains(chosen)) return read_list(chosen);
    variable_list channels = contents_.beside(chosen, role::channel);
    if (channels.empty()) channels = contents_.beside(chosen, role::group);
    if (channels.size() == 2 && is_sorted_unit(*channels[0])) std::swap(channels[0], channels[1]);
    if (channels.size() == 2 && role_named(channels[0]->field()) == role::channel && is_sorted_unit(*channels[1]))
      return read_pair(chosen, *channels[0], channels[1]);
    if (channels.size() > 1)
      contents_.fail(fmt::format("cannot tell which variable holds the channels of {}", in_quotes(chosen.name)));
    channels.empty() ? read_vectors({&chosen}) : read_pair(chosen, *channels[0]);
  }

  void drop_padding(number_array& train) {
    const std::size_t size = unpadded_size(train);
    std::visit(
        [&](auto& values) {
          if (size < values.size() && values[size] == 0) {
            into_.warn(
                "zeros that follow the last time of a train are taken for padding, and left out; if the trains were "
                "not padded, the file was cut short");
          }
          values.resize(size);
        },
        train);
  }

  void add_trains_of(std::span<stored_array* const> trains, std::span<const channel_id> ids, std::string_view stated,
                     std::optional<time_scale> known = {}) {
    const time_scale scale =
        known ? *known : scale_of(std::string(stated), std::ranges::all_of(trains, is_whole, &stored_array::numbers));
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const std::string what = "the train " + in_quotes(into_[ids[i]].label);
      into_.add(as_times(std::move(trains[i]->numbers), scale, what, input_, into_), ids[i]);
    }
  }

  std::vector<stored_array*> trains_of(variable& list) {
    std::vector<stored_array*> trains;
    trains.reserve(list.arrays.size());
    for (stored_array& array : list.arrays) {
      drop_padding(array.numbers);
      trains.push_back(&array);
    }
    return trains;
  }

  /// False unless --segment takes the rows or the columns of the list for trials.
  bool read_grid(variable& list) {
    const std::vector<stored_array*> trains = trains_of(list);
    const label_list labels = take_trials_of_grid(list, contents_.named(role::channel), into_);
    if (labels.empty()) return false;
    into_.describe(fmt::format("a train for each unit and trial in {}", list.name));
    std::vector<channel_id> ids;
    ids.reserve(labels.size());
    for (const std::string& label : labels) ids.push_back(into_.channel_of(label));
    add_trains_of(trains, ids, unit_stated_for(list));
    return true;
  }

  void read_list(variable& list, variable* names = nullptr) {
    if (list.grid && names == nullptr && read_grid(list)) return;
    if (names == nullptr) names = contents_.names_beside(list);
    divisions_.use(names);
    label_list labels = names != nullptr ? names->labels() : label_list();
    into_.describe(
        fmt::format("trains in {}, channels in {}", list.name, labels.empty() ? "their indices" : names->name));
    const label_list groups = labels.empty() ? label_list() : divisions_.labels_beside(list, role::group);
    for (std::size_t i = 0; i < groups.size() && role_named(names->field()) != role::group; ++i)
      labels[i] = label_in_group(groups[i], labels[i]);
    if (labels.empty()) labels = list.indices;
    const label_list wells = divisions_.wells_beside(list);
    divisions_.warn_of_merging(list);
    const std::vector<stored_array*> trains = trains_of(list);
    if (take_trials(list, divisions_.trials_beside(list), into_)) {
      std::vector<channel_id> ids;  // a unit may have a train for each trial
      ids.reserve(labels.size());
      for (const std::string& label : labels)
        ids.push_back(into_.channel_of(label.empty() ? "unnamed" : label, wells.empty() ? "" : wells[ids.size()]));
      return add_trains_of(trains, ids, unit_stated_for(list));
    }

    // The ASDF convention ends the trains with the bin width in ms, and then the numbers of trains and of bins.
    const std::size_t size = trains.size();
    const bool is_asdf = size > 2 && size_of(trains[size - 2]->numbers) == 1 &&
                         size_of(trains[size - 1]->numbers) == 2 &&
                         as_reals(trains[size - 1]->numbers)[0] == static_cast<double>(size - 2) &&
                         lower_case(list.name).find("asdf") != std::string::npos;
    if (!is_asdf) return add_trains_of(trains, channels_of_trains(labels, into_, wells), unit_stated_for(list));
    labels.resize(size - 2);
    add_trains_of(trains, channels_of_trains(labels, into_, wells), "",
                  into_.sample_scale(1000 / as_reals(trains[size - 2]->numbers)[0], "the bin width is not usable"));
  }

  void read_vectors(const variable_list& vectors) {
    std::vector<stored_array*> trains;
    std::vector<train_unit> units;
    label_list labels;
    for (variable* each : vectors) {
      if (!is_one_vector(*each))
        contents_.fail(fmt::format("{} is not a train of times, but {}", in_quotes(each->name), each->description()));
      drop_padding(each->arrays[0].numbers);
      trains.push_back(each->arrays.data());
      units.push_back({each->name, unit_stated_for(*each)});
      labels.push_back(each->field());
    }
    if (std::set(labels.begin(), labels.end()).size() < labels.size())
      std::ranges::transform(vectors, labels.begin(), &variable::name);
    into_.describe("a train in each of " + some_of(labels));
    divisions_.warn_of_merging(*vectors[0]);
    if (vectors.size() == 1) take_trials(*vectors[0], divisions_.trials_beside(*vectors[0]), into_);
    add_trains_of(trains, channels_of_trains(labels, into_), common_unit(units, input_, into_));
  }

  /// None if all spikes have the same, as when none was sorted.
  label_list units_in(const variable* units) {
    if (units == nullptr) return {};
    into_.use(choice::pool_units);
    label_list labels = units->labels();
    if (std::ranges::adjacent_find(labels, std::not_equal_to()) == labels.end()) labels.clear();
    return labels;
  }

  std::vector<channel_id> channels_of_spikes(const variable& times, variable& channels, const variable* sorted) {
    divisions_.use(&channels);
    if (sorted == nullptr) divisions_.warn_of_pooling(times, channels);
    const label_list units = units_in(sorted);
    const label_list wells = divisions_.wells_beside(times);
    const label_list groups =
        role_named(channels.field()) == role::group ? label_list() : divisions_.labels_beside(times, role::group);
    divisions_.warn_of_merging(times);
    take_trials(times, divisions_.trials_beside(times), into_);
    if (is_one_vector(channels)) {
      const trend numbers = trend_of(channels.arrays[0].numbers);
      if (numbers.count > 2 && !numbers.fractional && numbers.falls + numbers.repeats == 0) {
        into_.warn(fmt::format(
            "the channels in {} keep rising, as row numbers or times do, so each spike has its own; check --variable",
            in_quotes(channels.name)));
      }
      if ((wells.empty() && groups.empty() && units.empty()) || numbers.fractional) {
        return channels_of_numbers(as_integers(std::move(channels.arrays[0].numbers), in_quotes(channels.name), input_),
                                   into_);
      }
    }
    std::vector<channel_id> ids;
    for (const std::string& written : channels.labels()) {
      const std::string label = written.empty() ? "unnamed" : written;
      ids.push_back(into_.channel_of_unit(groups.empty() ? label : label_in_group(groups[ids.size()], label),
                                          units.empty() ? "" : units[ids.size()],
                                          wells.empty() ? "" : wells[ids.size()]));
    }
    return ids;
  }

  void read_pair(variable& times, variable& channels, const variable* units = nullptr) {
    if (times.length() != channels.length()) {
      contents_.fail(fmt::format("{} and {} differ in length, so they are not times and their channels",
                                 in_quotes(times.name), in_quotes(channels.name)));
    }
    if (is_list_of_trains(times)) return read_list(times, &channels);
    if (!is_one_vector(times))
      contents_.fail(fmt::format("{} is not a vector of times, but {}", in_quotes(times.name), times.description()));
    into_.describe(fmt::format("times in {}, channels in {}{}", times.name, channels.name,
                               units != nullptr ? ", their units in " + units->name : ""));
    std::vector<channel_id> ids = channels_of_spikes(times, channels, units);
    if (ids.size() != times.length())
      contents_.fail(fmt::format("{} does not hold a channel for each spike", in_quotes(channels.name)));
    number_array& numbers = times.arrays[0].numbers;
    const time_scale scale = scale_of(unit_stated_for(times), is_whole(numbers));
    into_.add(as_times(std::move(numbers), scale, in_quotes(times.name), input_, into_), std::move(ids));
  }

  /// Which of two columns the user calls the time, or else the one that is not whole.
  std::size_t time_column(const variable& table, std::span<const stored_array> columns) const {
    const label_list& chosen = into_.options().columns;
    if (chosen == label_list{"time", "channel"}) return 0;
    if (chosen == label_list{"channel", "time"}) return 1;
    const std::size_t time = is_whole(columns[1].numbers) ? 0 : 1;
    const trend times = trend_of(columns[time].numbers);
    const trend channels = trend_of(columns[1 - time].numbers);
    const bool numbers_rows = channels.counts_up && channels.count > 2;
    if (chosen.empty() && times.fractional && !channels.fractional && channels.lowest >= -1 && !numbers_rows &&
        !is_like_amplitudes(times, channels)) {
      return time;
    }
    input_.fail(fmt::format(
        "cannot tell that {} has a column of times and one of channels{}; pass --columns time,channel or channel,time",
        in_quotes(table.name), numbers_rows ? ", as one seems to number the rows" : ""));
  }

  /// Two columns, or two rows.
  void read_table(variable& table) {
    std::vector<stored_array> columns = lines_of(table.arrays[0], table.arrays[0].shape[1] == 2 ? 1 : 0);
    table.arrays[0].numbers = {};
    const std::size_t time = time_column(table, columns);
    variable times{table.name};
    variable channels{table.name};
    times.arrays.push_back(std::move(columns[time]));
    channels.arrays.push_back(std::move(columns[1 - time]));
    read_pair(times, channels);
    into_.describe(fmt::format("time in column {} of {}, channel in column {}", time + 1, table.name, 2 - time));
  }

  contents contents_;
  const source& input_;
  reading& into_;
  divisions divisions_{contents_, into_};
};

}  // namespace

bool is_worth_reading(const std::string& name, std::uint64_t bytes, const reading& into) {
  constexpr std::uint64_t small = 1 << 20;
  const std::vector<std::string>& patterns = into.options().variables;
  const role named = role_named(name.substr(name.rfind('.') + 1));
  return patterns.empty() || bytes < small || (named != role::none && named != role::measure) ||
         std::ranges::any_of(
             patterns,
             [&](const std::string& pattern) {
               return matches(pattern, name) || name.ends_with('.' + pattern) || pattern.starts_with(name + '.');
             });
}

void read_container(source& input, reading& into) {
  container_reader(std::move(variables_of(input, into)), input, into).read();
}

}  // namespace spikemine::datasets
