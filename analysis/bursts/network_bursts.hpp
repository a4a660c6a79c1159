#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "analysis/bursts/burst.hpp"
#include "analysis/bursts/surges.hpp"
#include "analysis/well.hpp"

namespace spikemine::analysis {

inline constexpr std::array<std::string_view, 2> network_burst_rule_names{"max-gap", "rate"};

inline std::string_view name_of(network_burst_rule rule) {
  return network_burst_rule_names.at(static_cast<std::size_t>(rule));
}

struct network_bursting {
  network_burst_rule rule = network_burst_rule::rate;
  /// What a burst has at least.
  std::uint64_t least_spikes = 0;
  double least_percent = 0;
  std::vector<burst> bursts;
  /// Those that the rule `rate` takes for network bursts. Whichever rule is used, they give the onsets.
  std::vector<surge> surges;
};

network_bursting find_network_bursts(const well& culture, std::size_t active_electrodes,
                                     const analysis_options& options);

}  // namespace spikemine::analysis
