#pragma once

#include <span>
#include <vector>

#include "analysis/field.hpp"
#include "analysis/step.hpp"

namespace spikemine::analysis {

struct electrode_activity {
  train spikes;
  double rate_hz = 0;
  bool is_active = false;
};

/// What the measures of one well are taken from. It has all the spikes, whatever was thinned.
struct well_activity {
  const well& culture;
  const analysis_options& options;
  /// Silent ones too.
  std::vector<electrode_activity> electrodes;
};

/// A column of measures.csv.
using measure = field<well_activity>;

std::span<const measure> all_measures();

/// The step `measures`.
void run_measures(step_context& context, well_findings& found);

}  // namespace spikemine::analysis
