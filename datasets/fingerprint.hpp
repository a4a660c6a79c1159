#pragma once

#include <string>

#include <spikemine/recording_file.hpp>

namespace spikemine::datasets {

/// A text that is the same for two sets of options only if they read a file the same way.
std::string fingerprint(const read_options& options);

}  // namespace spikemine::datasets
