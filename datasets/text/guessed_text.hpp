#pragma once

// Text that is not UTF-8 is taken for Latin-1. That does no harm to numbers, but may garble a name.

#include <optional>
#include <span>
#include <string>

#include "datasets/reading.hpp"

namespace spikemine::datasets {

/// A warning, if one of `names` from `input` may have been garbled.
std::optional<std::string> doubt_about_names(const source& input, std::span<const std::string> names);

/// Warns if a channel, a well or the plate map that was read from `input` may have been garbled.
void warn_of_guessed_labels(const source& input, reading& into);

}  // namespace spikemine::datasets
