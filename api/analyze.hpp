#pragma once

#include <span>

#include <spikemine/analyze.hpp>

#include "api/backend.hpp"
#include "core/option_rule.hpp"

namespace spikemine {

/// `analyze` on a back end that is already there.
analysis_result analyze_on(backend& device, const recording& spikes, const analysis_options& options);

/// What the front ends make their flags and keywords of.
std::span<const option_rule<analysis_options>> analysis_option_rules();

/// Of the tables that `tables_of` would give, for a front end that needs just some.
std::vector<std::string> table_names(const analysis_options& options);

}  // namespace spikemine
