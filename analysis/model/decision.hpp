#pragma once

// From Bayes factors to posteriors, with priors that the well's other pairs give.

#include <span>
#include <vector>

#include "analysis/model/rules/evidence.hpp"

namespace spikemine::analysis::model {

using by_class = std::array<double, class_count>;

/// One direction of a pair.
struct tested_direction {
  std::uint32_t source = 0;
  by_class log_factors{};
};

struct verdict {
  by_class posteriors{};
  /// That of no link at all, which keeps its digits where the others add up to nearly 1.
  double unlinked = 1;

  link_class likeliest() const { return link_class(std::ranges::max_element(posteriors) - posteriors.begin()); }
  double posterior() const { return posteriors[likeliest()]; }
  /// The chance of anything but the likeliest class.
  double against() const;
};

/// Learns how common each class is, and which sources only excite or only inhibit. The directions among the `channels`
/// that are not among those `tested` showed nothing.
std::vector<verdict> decide(std::span<const tested_direction> tested, std::uint32_t channels);

}  // namespace spikemine::analysis::model
