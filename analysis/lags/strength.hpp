#pragma once

#include <spikemine/findings.hpp>

namespace spikemine::analysis {

/// What links are ranked by: how many times as frequent as expected, or as rare.
inline double strength_of(const functional_link& link) {
  return link.kind == link_kind::excitatory ? link.effect : link.expected / (static_cast<double>(link.observed) + 0.5);
}

}  // namespace spikemine::analysis
