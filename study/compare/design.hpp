#pragma once

// A study as its options describe it: which wells are set against which.

#include <optional>
#include <vector>

#include <spikemine/compare.hpp>

#include "study/compare/doses.hpp"
#include "study/compare/measure_values.hpp"
#include "study/compare/plates.hpp"
#include "study/compare/time_axis.hpp"

namespace spikemine::study {

/// What becomes of a well's recordings.
enum class time_use {
  /// It should have just one.
  none,
  /// The times are the groups, and it is in each.
  paired,
  /// The area under its curve, over the length of time.
  area,
  /// Each later value, in percent of that at the baseline.
  share,
};

/// What gives one value to a test.
struct tested_well {
  level plate = 0;
  /// As in `well_identities`.
  std::size_t well = 0;
  /// In order of time.
  std::vector<std::size_t> rows;
  /// Whether it has more rows than the design explains.
  bool is_there_twice = false;
};

/// The wells of one group, or of one of its doses.
struct arm {
  /// `no_level` for the vehicle.
  level group = no_level;
  double dose = 0;
  /// In order of `well`.
  std::vector<tested_well> wells;
};

/// What is compared for one value of each --within column.
struct panel {
  std::vector<level> within;
  /// For a share, the time that is set against the baseline.
  level time = no_level;
  /// For an area, the stretch of time that all plates cover.
  double from = 0;
  double to = 0;
  arm control;
  /// In order of group and dose.
  std::vector<arm> others;
};

struct study_design {
  /// `undefined` if the well has none.
  double value_of(const tested_well& well, const panel& part, const measure_values& measure) const;

  /// "dose 0" for the vehicle, unless it is a group.
  std::string name_of(const arm& wells) const;

  std::vector<measure_values> measures;
  well_identities identities;
  /// The column of --by, or else the times.
  factor groups;
  std::optional<level> control;
  std::vector<factor> within;
  time_use over_time = time_use::none;
  std::optional<time_axis> axis;
  level baseline = no_level;
  std::optional<dose_column> doses;
  std::vector<panel> panels;
  /// Other columns that describe the wells, by which a page can divide them.
  std::vector<factor> descriptions;
};

/// Throws for options that contradict each other, before any table is read.
void check_options(const compare_options& options);

study_design design_of(well_table wells, const compare_options& options, remarks& said);

/// The `panels` of a design that has all else.
std::vector<panel> panels_of(const study_design& design, const well_table& wells, remarks& said);

}  // namespace spikemine::study
