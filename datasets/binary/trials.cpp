#include "datasets/binary/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::datasets {
namespace {

using label_list = std::vector<std::string>;

/// Gathers the trial of each spike in turn.
class trial_list {
 public:
  void add(const std::string& name, std::size_t spikes) {
    const auto [entry, is_new] = places_.try_emplace(name, places_.size());
    if (is_new) segments_.names.push_back(name.empty() ? "unnamed" : name);
    segments_.of_spike.insert(segments_.of_spike.end(), spikes, entry->second);
  }
  segment_labels release() && { return std::move(segments_); }

 private:
  std::map<std::string, std::uint32_t> places_;
  segment_labels segments_;
};

/// No names if `trials` does not fit `times`.
segment_labels trials_of(const variable& times, const variable& trials) {
  trial_list found;
  const label_list labels = trials.labels();
  if (times.is_list && !labels.empty()) {
    for (std::size_t i = 0; i < labels.size(); ++i) found.add(labels[i], size_of(times.arrays.at(i).numbers));
  } else if (!labels.empty()) {
    for (const std::string& label : std::span(labels).first(std::min(labels.size(), size_of(times.arrays[0].numbers))))
      found.add(label, 1);
  } else if (times.arrays.size() == trials.arrays.size()) {
    for (std::size_t i = 0; i < times.arrays.size(); ++i) {
      const std::size_t spikes = size_of(times.arrays[i].numbers);
      std::vector<double> numbers = as_reals(trials.arrays[i].numbers);
      if (numbers.size() < spikes) return {};
      numbers.resize(spikes);  // the times have lost their padding
      if (!is_whole(numbers)) return {};
      for (const double number : numbers) found.add(fmt::format("{}", number), 1);
    }
  }
  return std::move(found).release();
}

/// Those of the one variable that has as many as `count`.
label_list names_for(std::uint64_t count, const variable_list& names) {
  for (const variable* each : names) {
    if (each->length() == count && !each->labels().empty()) return each->labels();
  }
  return {};
}

}  // namespace

bool is_named_as_group(const variable& each) { return lower_case(each.field()).starts_with("group"); }

bool take_trials(const variable& times, const variable_list& candidates, reading& into) {
  bool is_taken = false;
  for (const variable* each : candidates) {
    segment_labels segments = trials_of(times, *each);
    if (segments.names.empty()) continue;
    const bool is_last = each == candidates.back();
    if (!is_taken && !into.options().segment.empty() && (segments.names.size() > 1 || is_last)) {
      segments.chosen = chosen_segments(segments.names, printable(each->field()), into);
      into.set_segments(std::move(segments));
      is_taken = true;
    } else if (segments.names.size() > 1) {
      into.use(choice::segment);  // so that the same restarts get no second warning
      const std::string_view advice = is_taken                   ? "save each in a file of its own"
                                      : is_named_as_group(*each) ? "pass --groups wells to keep them apart"
                                                                 : segment_advice;
      into.warn(
          fmt::format("{} is not used, so spikes that differ in it are merged; {}", in_quotes(each->name), advice));
    }
  }
  return is_taken;
}

label_list take_trials_of_grid(const variable& list, const variable_list& names, reading& into) {
  const std::string& asked = into.options().segment;
  const std::uint64_t rows = list.grid->rows;
  const std::uint64_t columns = list.grid->columns;
  const std::string found =
      fmt::format("{} has {} and {} of trains", in_quotes(list.name), counted(rows, "row"), counted(columns, "column"));
  const std::string_view advice = "pass --segment rows or --segment columns for a well each";
  if (asked.empty()) {
    if (names_for(list.length(), names).empty())
      into.warn(fmt::format(
          "{}, and each train is taken for a unit; if either are trials, they are laid over one another, so {}", found,
          advice));
    return {};
  }
  const bool names_axis = asked == "rows" || asked == "columns";
  if (!names_axis && names_for(rows, names).empty() == names_for(columns, names).empty())
    throw input_error(fmt::format("{}: {}, and no labels tell which are units; to say which are trials, {}",
                                  into.name(), found, advice));
  const bool in_rows = names_axis ? asked == "rows" : names_for(rows, names).empty();
  label_list units = names_for(in_rows ? columns : rows, names);
  if (units.empty() || std::ranges::count(units, "") > 0) units = numbered_labels(in_rows ? columns : rows);

  trial_list trials;
  label_list labels;
  for (std::size_t i = 0; i < list.arrays.size(); ++i) {
    // Cells around the grid and within it keep their own parts of the index.
    std::string index = list.indices[i];
    std::size_t start = 0;
    for (std::size_t level = 0; level < list.grid->level; ++level) start = index.find('_', start) + 1;
    std::uint64_t number = 1;
    const char* end = std::from_chars(index.data() + start, index.data() + index.size(), number).ptr;
    const std::uint64_t row = (number - 1) % rows;
    const std::uint64_t column = (number - 1) / rows;
    trials.add(std::to_string((in_rows ? row : column) + 1), size_of(list.arrays[i].numbers));
    labels.push_back(index.replace(start, end - index.data() - start, units.at(in_rows ? column : row)));
  }
  segment_labels segments = std::move(trials).release();
  segments.chosen.resize(segments.names.size());
  std::iota(segments.chosen.begin(), segments.chosen.end(), 0);
  if (!names_axis) segments.chosen = chosen_segments(segments.names, "trial", into);
  into.set_segments(std::move(segments));
  return labels;
}

}  // namespace spikemine::datasets
