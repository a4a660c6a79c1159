#pragma once

#include <span>

#include <spikemine/findings.hpp>

#include "core/option_rule.hpp"

namespace spikemine::analysis {

using analysis_option = option_rule<analysis_options>;

/// Every member of `analysis_options` but `exclude_times`, which each front end takes in a form of its own.
std::span<const analysis_option> declared_options();

/// Throws `input_error`, naming the option.
void check_options(const analysis_options& options);

}  // namespace spikemine::analysis
