#include "study/exclusions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/exclusions.hpp"
#include "study/names.hpp"

namespace spikemine::study {

exclusion_plan::exclusion_plan(const study_options& options, std::span<const batch_input> inputs) {
  if (!options.exclude_times_file) return;
  const datasets::exclusion_file file =
      datasets::read_exclusions(*options.exclude_times_file, options.reading.encoding);
  notes_.push_back(fmt::format("{}: {}, with the {}", file.name, counted(file.rows.size(), "interval"), file.columns));
  warnings_ = file.warnings;

  const recording_names known(inputs);
  const std::vector<std::string>& chosen_wells = options.reading.keep.wells;
  std::set<std::string> strangers;
  bool reaches_other_wells = false;
  for (const datasets::exclusion& row : file.rows) {
    const std::vector<std::string> names =
        row.recording.empty() ? std::vector{row.recording} : known.matching(row.recording);
    if (names.size() > 1) {
      throw input_error(fmt::format("{}:{}: {} could be {}; write one", file.name, row.line, in_quotes(row.recording),
                                    some_of(names)));
    }
    if (names.empty()) strangers.insert(row.recording);
    const bool is_of_other_well = !row.well.empty() && !chosen_wells.empty() &&
                                  std::ranges::count(chosen_wells, well_key(row.well), well_key) == 0;
    if (names.empty() || is_of_other_well) continue;
    reaches_other_wells = reaches_other_wells || (!row.well.empty() && chosen_wells.size() != 1);
    intervals_[names[0]].push_back(row.times);
  }
  if (!strangers.empty()) {
    warnings_.push_back(fmt::format("{}: the rows for {} name no recording of this run, and leave nothing out",
                                    file.name, some_of(std::vector(strangers.begin(), strangers.end()))));
  }
  if (reaches_other_wells) {
    warnings_.push_back(fmt::format(
        "{}: an interval that names a well is left out of every well of its plate; to spare the others, analyse them "
        "apart with --well",
        file.name));
  }
}

study_options exclusion_plan::applied(study_options options, const batch_input& input) const {
  std::vector<time_interval>& all = options.analysis.exclude_times;
  for (const std::string& name : {std::string(), input.name}) {
    if (const auto found = intervals_.find(name); found != intervals_.end())
      all.insert(all.end(), found->second.begin(), found->second.end());
  }
  return options;
}

}  // namespace spikemine::study
