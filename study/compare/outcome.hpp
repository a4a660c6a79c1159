#pragma once

// Every test and fit of a study, and the tables and words that are made of them.

#include <string>
#include <vector>

#include "core/job.hpp"
#include "results/study_page.hpp"
#include "study/compare/contrast.hpp"
#include "study/statistics/hill.hpp"

namespace spikemine::study {

struct dose_curve {
  level group = 0;
  hill_fit fit;
  /// Of the group, without the vehicle's.
  std::size_t wells = 0;
  std::size_t undefined_wells = 0;
  std::size_t plates = 0;
};

/// Of one measure in one panel.
struct panel_outcome {
  const measure_values* measure = nullptr;
  const panel* part = nullptr;
  /// For each of the panel's `others`.
  std::vector<contrast> contrasts;
  std::vector<dose_curve> curves;
};

/// By measure, and then by panel.
using study_outcome = std::vector<panel_outcome>;

study_outcome outcome_of(job& host, const study_design& design);

table comparisons_table(const study_design& design, const study_outcome& outcome);

table doses_table(const study_design& design, const study_outcome& outcome);

/// Says which comparisons have no p-value and why, and where the plates are the unit.
void remark_on(const study_design& design, const study_outcome& outcome, remarks& said);

/// Why a comparison has no p-value, or what limits the one that it has.
std::string note_on(const study_design& design, const panel& part, const contrast& made);

std::string methods_of(const study_design& design, const study_outcome& outcome);

/// The wells, as the page draws them.
results::study_wells wells_for_page(const study_design& design);

}  // namespace spikemine::study
