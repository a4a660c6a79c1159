#pragma once

#include "datasets/reading.hpp"
#include "datasets/text/header.hpp"

namespace spikemine::datasets {

/// Where the titles and the header of a text with one spike a row end, also if it has no header or an unknown one.
table_head find_head(const source& input, const reading& into);

}  // namespace spikemine::datasets
