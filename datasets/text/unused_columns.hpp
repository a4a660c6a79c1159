#pragma once

#include <set>
#include <span>

#include "datasets/text/table_layout.hpp"

namespace spikemine::datasets {

/// Warns of the columns outside `used` that may tell apart spikes which are merged: a trial, or any that sorts the rows
/// into a few kinds. `body` is the part of `sample` that holds spikes.
void warn_of_unused_columns(const table_layout& layout, const std::set<std::size_t>& used, const text_sample& sample,
                            std::span<const sample_row> body, const reading& into);

}  // namespace spikemine::datasets
