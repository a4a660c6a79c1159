#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analysis/activity.hpp"
#include "analysis/field.hpp"
#include "analysis/step.hpp"

namespace spikemine::analysis {

/// A column of measures.csv.
using measure = field<well_activity>;

struct measure_of_step {
  std::string_view step;
  measure declared;
};

std::span<const measure_of_step> all_measures();

/// The steps `measures` and `order`.
void run_measures(step_context& context, well_findings& found);
void run_order(step_context& context, well_findings& found);

}  // namespace spikemine::analysis
