#pragma once

#include <string>

#include <spikemine/findings.hpp>

#include "analysis/step.hpp"
#include "core/job.hpp"

namespace spikemine::analysis {

/// Runs the steps over each well. Gives everything but `analysis_result::run`.
analysis_result analyze_recording(const recording& spikes, const analysis_options& options,
                                  const counting_device& device, job& host);

/// All that decides the results besides the spikes: the steps with their revisions, their columns, and the options.
std::string fingerprint(const analysis_options& options);

}  // namespace spikemine::analysis
