#pragma once

// An `analysis_option` for each type of member, with its bounds.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "analysis/options.hpp"

namespace spikemine::analysis {

inline constexpr std::uint64_t unbounded = std::numeric_limits<std::uint64_t>::max();

analysis_option duration_option(std::string name, tick analysis_options::* member, tick least, tick most,
                                std::string help);

/// Both bounds are allowed.
analysis_option real_option(std::string name, std::string value, double analysis_options::* member, double least,
                            double most, std::string help);

/// Between 0 and 1, and neither.
analysis_option probability_option(std::string name, double analysis_options::* member, std::string help);

analysis_option whole_option(std::string name, std::uint64_t analysis_options::* member, std::uint64_t least,
                             std::uint64_t most, std::string help);
analysis_option whole_option(std::string name, std::optional<std::uint64_t> analysis_options::* member,
                             std::uint64_t least, std::uint64_t most, std::string help);

}  // namespace spikemine::analysis
