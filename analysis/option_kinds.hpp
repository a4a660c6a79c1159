#pragma once

// An `analysis_option` for each type of member, with its bounds.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "analysis/options.hpp"

namespace spikemine::analysis {

inline constexpr std::uint64_t unbounded = std::numeric_limits<std::uint64_t>::max();

analysis_option duration_option(std::string name, tick analysis_options::* member, tick least, tick most,
                                std::string help);

/// Both bounds are allowed.
analysis_option real_option(std::string name, std::string value, double analysis_options::* member, double least,
                            double most, std::string help);
analysis_option real_option(std::string name, std::string value, std::optional<double> analysis_options::* member,
                            double least, double most, std::string help);

/// Between 0 and 1, and neither.
analysis_option probability_option(std::string name, double analysis_options::* member, std::string help);

analysis_option whole_option(std::string name, std::uint64_t analysis_options::* member, std::uint64_t least,
                             std::uint64_t most, std::string help);
analysis_option whole_option(std::string name, std::optional<std::uint64_t> analysis_options::* member,
                             std::uint64_t least, std::uint64_t most, std::string help);

analysis_option flag_option(std::string name, bool analysis_options::* member, std::string help);

/// Without white space at their ends.
std::vector<std::string> between_commas(std::string_view list);

/// `names` has one for each value of the enumeration.
template <class Choice>
analysis_option choice_option(const std::string& name, std::optional<Choice> analysis_options::* member,
                              std::array<std::string_view, 2> names, const std::string& help) {
  return {.name = name,
          .value = fmt::format("{}|{}", names[0], names[1]),
          .help = help,
          .bounds = fmt::format("{} or {}", names[0], names[1]),
          .text =
              [=](const analysis_options& options) {
                const std::optional<Choice> choice = options.*member;
                return std::string(choice ? names.at(static_cast<std::size_t>(*choice)) : "");
              },
          .parse =
              [=](analysis_options& options, std::string_view text) {
                const auto* const found = std::ranges::find(names, text);
                if (found != names.end()) options.*member = static_cast<Choice>(found - names.begin());
                return found != names.end();
              },
          .is_within_bounds = [](const analysis_options&) { return true; }};
}

}  // namespace spikemine::analysis
