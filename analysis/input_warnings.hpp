#pragma once

// What is doubtful about the input, before any step has run.

#include <string>
#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/well.hpp"

namespace spikemine::analysis {

std::vector<std::string> warnings_about(const recording& spikes, const observed_time& observed,
                                        const analysis_options& options);

/// Each has a `{}`, as those of `step_context::warn` do.
std::vector<std::string> warnings_about(const well& culture, const analysis_options& options);

/// Of the noise that was left out.
std::vector<std::string> warnings_of_noise(std::span<const well> wells);

}  // namespace spikemine::analysis
