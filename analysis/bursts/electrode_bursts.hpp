#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <spikemine/findings.hpp>

#include "analysis/bursts/burst.hpp"

namespace spikemine::analysis {

inline constexpr std::array<std::string_view, 2> burst_rule_names{"max-gap", "max-interval"};

inline burst_rule burst_rule_in(const analysis_options& options) {
  return options.burst_method.value_or(options.max_interval ? burst_rule::max_interval : burst_rule::max_gap);
}

/// The spikes of each burst of one electrode.
std::vector<train> find_electrode_bursts(train times, const observed_time& observed, const analysis_options& options);

}  // namespace spikemine::analysis
