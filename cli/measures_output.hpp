#pragma once

#include <string>

#include <spikemine/table.hpp>

namespace spikemine::cli {

/// For a person, from the table `measures`: the chief ones of a culture, or their range over the wells of a plate.
std::string measures_in_brief(const table& measures);

}  // namespace spikemine::cli
