// What is said of a study's results: the note on a row, the warnings and the methods paragraph.

#include <fmt/core.h>

#include <map>
#include <set>

#include <spikemine/version.hpp>

#include "core/text.hpp"
#include "study/compare/outcome.hpp"

namespace spikemine::study {
namespace {

std::string reason_for(const study_design& design, contrast_status status) {
  switch (status) {
    case contrast_status::same_well_twice:
      return design.axis
                 ? "the same well is there twice at one time; name its plate with --block, or choose with --where"
                 : "the same well is there twice; name its times with --within or --repeated, or its plate with "
                   "--block";
    case contrast_status::too_few_plates:
      return "a group has one plate and shares none, so the group cannot be told from the plate";
    case contrast_status::too_few_wells:
      return "a side has fewer than two wells with a value";
    case contrast_status::no_variation:
      return "the plates do not vary, so there is no error to judge by";
    case contrast_status::ok:
      break;
  }
  return "";
}

std::string plates_as_unit(const contrast& made) {
  return fmt::format("the unit is the plate: {} against {}", counted(made.group.plates, "plate"), made.control.plates);
}

/// Whether so many more wells lack a value on one side that those left may mislead.
bool is_unevenly_undefined(const contrast& made) {
  constexpr double telling_excess = 0.25;
  const auto share = [](const side_summary& side) {
    return static_cast<double>(side.undefined_wells) / static_cast<double>(side.undefined_wells + side.wells);
  };
  return std::abs(share(made.group) - share(made.control)) >= telling_excess;
}

const char* sentence_on(test_kind test) {
  switch (test) {
    case test_kind::mann_whitney:
      return "Independent cultures, or wells of a single plate, were compared by the Mann-Whitney test. ";
    case test_kind::van_elteren:
      return "Groups that shared plates were compared within plates, by van Elteren's stratified rank test. ";
    case test_kind::plate_t:
      return "Where groups shared no plate, the plate was the unit, and plate means were compared by Student's t "
             "test. ";
    case test_kind::wilcoxon:
      return "Changes were tested by Wilcoxon's signed-rank test. ";
    case test_kind::plate_paired_t:
      return "Where changes seemed to differ between plates (one-way ANOVA, p <= 0.25, or 0.05 for two plates), the "
             "plate was the unit, and its mean "
             "change was tested by Student's t test. ";
    case test_kind::none:
      break;
  }
  return "";
}

std::string sentence_on_design(const study_design& design) {
  std::string text;
  if (design.over_time == time_use::paired) {
    text = fmt::format("Each {} was compared with {} {}, paired by well", design.groups.name, design.groups.name,
                       design.groups.name_of(design.baseline));
  } else if (design.doses) {
    text = fmt::format("Each dose of each {} was compared with the vehicle", design.groups.name);
  } else {
    text = fmt::format("Each {} was compared with {}", design.groups.name, design.groups.name_of(*design.control));
  }
  for (std::size_t i = 0; i < design.within.size(); ++i)
    text += (i == 0 ? ", separately for each " : " and ") + design.within[i].name;
  text += ". ";
  if (design.over_time == time_use::area) {
    text += fmt::format(
        "A well's value was the area under its curve over the {} that all plates shared, divided by the length of "
        "time. ",
        design.axis->times.name);
  } else if (design.over_time == time_use::share) {
    text += fmt::format("A well's values were taken in percent of its own at {} {}. ", design.axis->times.name,
                        design.axis->times.name_of(design.baseline));
  }
  return text;
}

}  // namespace

std::string note_on(const study_design& design, const panel& part, const contrast& made) {
  std::string note = reason_for(design, made.status);
  const auto add = [&](const std::string& more) { note += (note.empty() ? "" : "; ") + more; };
  if (made.test == test_kind::plate_t) add(plates_as_unit(made));
  if (made.test == test_kind::plate_paired_t)
    add(fmt::format("plates may have changed differently, so the unit is the plate: {}",
                    counted(made.group.plates, "plate")));
  if (made.is_too_small_for_ranks) add("too few wells for any p <= 0.05, so the difference is of means");
  if (made.is_mostly_tied) add("most values tie, so the difference is of means");
  if (made.test == test_kind::wilcoxon && made.group.plates <= 2)
    add("with so few plates, a change with time cannot be told from one that came with a recording");
  if (made.unmatched_wells > 0) {
    add(fmt::format("left out {} with no {}", counted(made.unmatched_wells, "well"),
                    design.over_time == time_use::paired ? "value at the baseline" : "control on the plate"));
  }
  if (is_unevenly_undefined(made)) {
    add(fmt::format("undefined in {} against {} of the control", counted(made.group.undefined_wells, "well"),
                    made.control.undefined_wells));
  }
  if (design.over_time == time_use::area) {
    const std::vector<double>& positions = design.axis->positions;
    const auto time_at = [&](double position) {
      return design.axis->times.levels[std::ranges::find(positions, position) - positions.begin()];
    };
    if (part.from > part.to) {
      add("the plates share no stretch of time");
    } else if (part.from > positions.front() || part.to < positions.back()) {
      add(fmt::format("the plates share only {} to {}", time_at(part.from), time_at(part.to)));
    }
  }
  return note;
}

void remark_on(const study_design& design, const study_outcome& outcome, remarks& said) {
  std::map<contrast_status, std::size_t> refused;
  std::set<std::string> uneven;
  const contrast* fewest_plates = nullptr;
  std::size_t all = 0;
  std::size_t too_small = 0;
  for (const panel_outcome& each : outcome) {
    for (const contrast& made : each.contrasts) {
      ++all;
      if (made.status != contrast_status::ok) ++refused[made.status];
      too_small += made.is_too_small_for_ranks ? 1 : 0;
      if (is_unevenly_undefined(made)) uneven.insert(each.measure->declared.name);
      const auto plates = [](const contrast& one) { return one.group.plates + one.control.plates; };
      if (made.test == test_kind::plate_t && (fewest_plates == nullptr || plates(made) < plates(*fewest_plates)))
        fewest_plates = &made;
    }
  }
  for (const auto& [status, count] : refused) {
    said.warnings.push_back(fmt::format("no p-value for {} of {}{}: {}", with_commas(count), counted(all, "comparison"),
                                        design.doses ? " of single doses" : "", reason_for(design, status)));
  }
  if (too_small > 0) {
    said.warnings.push_back(fmt::format("{} of {} have too few wells for a rank test to reach p <= 0.05",
                                        with_commas(too_small), counted(all, "comparison")));
  }
  if (!uneven.empty()) {
    said.warnings.push_back(
        fmt::format("far more wells have no value on one side than on the other, which may itself be the effect, for "
                    "{}; the columns undefined and undefined_control count them",
                    some_of(std::vector(uneven.begin(), uneven.end()))));
  }
  const auto is_cut = [&](const panel& part) {
    return part.from > design.axis->positions.front() || part.to < design.axis->positions.back();
  };
  if (design.over_time == time_use::area && std::ranges::any_of(design.panels, is_cut)) {
    said.warnings.emplace_back(
        "the areas leave out the times that some plate lacks, as the column note says; --where can leave out that "
        "plate instead");
  }
  if (fewest_plates != nullptr) said.notes.push_back("where groups share no plate, " + plates_as_unit(*fewest_plates));
  if (!design.identities.plates.name.empty() && design.identities.plates.levels.size() == 1)
    said.notes.emplace_back("all wells are on one plate, so the results speak for that plate alone");
}

std::string methods_of(const study_design& design, const study_outcome& outcome) {
  std::set<test_kind> tests;
  std::size_t tested = 0;
  bool has_small_samples = false;
  for (const panel_outcome& each : outcome) {
    for (const contrast& made : each.contrasts) {
      if (made.test == test_kind::none) continue;
      tests.insert(made.test);
      ++tested;
      has_small_samples = has_small_samples || made.is_too_small_for_ranks || made.is_mostly_tied;
    }
  }
  std::set<std::size_t> wells;
  std::set<level> plates;
  for (const panel& part : design.panels) {
    const auto add = [&](const arm& side) {
      for (const tested_well& each : side.wells) {
        wells.insert(each.well);
        plates.insert(each.plate);
      }
    };
    add(part.control);
    std::ranges::for_each(part.others, add);
  }

  std::string text = fmt::format("spikemine {} was used to compare {} in {}{}. {}", version(),
                                 counted(design.measures.size(), "measure"), counted(wells.size(), "well"),
                                 design.identities.plates.name.empty() ? "" : " on " + counted(plates.size(), "plate"),
                                 sentence_on_design(design));
  for (const test_kind test : tests) text += sentence_on(test);
  if (tests.contains(test_kind::mann_whitney) || tests.contains(test_kind::van_elteren) ||
      tests.contains(test_kind::wilcoxon)) {
    text += "With rank tests, differences are Hodges-Lehmann estimates";
    if (has_small_samples)
      text += ", or differences of means where wells were too few, or too often tied, for a 95% interval from ranks";
    const auto is_flag = [](const measure_values& each) { return each.declared.type == column_type::flag; };
    text += std::ranges::any_of(design.measures, is_flag) ? "; yes-or-no measures are compared as shares. " : ". ";
  }
  text += tested == 0 ? "The design allowed no test. "
                      : fmt::format(
                            "Intervals have 95% confidence, tests are two-sided, and q is the Benjamini-Hochberg "
                            "false discovery rate over {}. ",
                            counted(tested, "test"));
  if (design.doses) {
    text +=
        "Responses were taken in percent of the median of each plate's vehicle wells, and a four-parameter Hill "
        "curve was fitted by least squares. Its EC50 is given, with a 95% profile interval, only where the curve "
        "fitted better than a constant (F test, p <= 0.01) and the interval lay within the doses. ";
  }
  return text + "Wells in which a measure was undefined were counted, and left out of that measure.";
}

}  // namespace spikemine::study
