#pragma once

#include <optional>
#include <vector>

#include "datasets/binary/arrays.hpp"

// The two ways that a matrix holds spikes: a time and a channel side by side, or a train in each row or column.

namespace spikemine::datasets {

/// Whether an array has two columns, or two rows, of numbers.
bool is_table(const stored_array& array);

/// The rows of a matrix (`axis` 0) or its columns (1), each as a vector.
std::vector<stored_array> lines_of(const stored_array& matrix, std::size_t axis);

/// The axes for which `lines_of` gives rising trains that are padded with NaN or zeros; none if there is no padding.
std::vector<std::size_t> padded_axes(const stored_array& array);

/// For a line of a padded matrix. One that is all zeros is a silent train.
void drop_zero_padding(stored_array& line);

}  // namespace spikemine::datasets
