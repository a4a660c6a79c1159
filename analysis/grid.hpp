#pragma once

#include <span>

#include <spikemine/time.hpp>

namespace spikemine::analysis {

/// The step of the grid that the ascending `times` lie on, though they may be rounded; 1 if none shows.
tick grid_of(std::span<const tick> times);

}  // namespace spikemine::analysis
