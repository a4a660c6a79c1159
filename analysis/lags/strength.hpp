#pragma once

#include <cmath>

#include <spikemine/findings.hpp>

namespace spikemine::analysis {

/// What links are ranked by: how many times as frequent as expected, or as rare.
inline double rank_of(const functional_link& link) {
  return link.kind == link_kind::excitatory ? link.effect : link.expected / (static_cast<double>(link.observed) + 0.5);
}

/// From the link's counts. What is expected is taken to be known as well as 20 bins would give it.
inline void set_strength(functional_link& link, std::size_t source_spikes, tick bin_width) {
  const double bins = static_cast<double>(link.window.high - link.window.low) / bin_width;
  const double margin = 1.96 * std::sqrt(link.observed + 1 + link.expected * bins / 20) / source_spikes;
  link.strength = (link.observed - link.expected) / source_spikes;
  link.strength_low = link.strength - margin;
  link.strength_high = link.strength + margin;
}

}  // namespace spikemine::analysis
