#pragma once

// A text with one time a line.

#include "datasets/source.hpp"

namespace spikemine::datasets {

/// Not the comma, which may be a decimal mark here.
inline constexpr char train_separator = ';';

bool is_one_number(const sample_row& row);

/// For a file among others of the kind.
bool holds_train(const source& file);

/// Alone, a file of rows such as "12,5" is sooner a table than times with decimal commas.
bool is_lone_train(const source& file);

}  // namespace spikemine::datasets
