#pragma once

// Numbers as people write them: "3e-04", "0,3", "10 uM", "30 min".

#include <optional>
#include <string>
#include <string_view>

#include "datasets/text/numbers.hpp"

namespace spikemine::study {

/// The number in a cell. The other decimal mark than that of `style` will do, unless it may mark thousands.
std::optional<double> number_written(std::string_view cell, datasets::number_style style);

struct quantity {
  double number = 0;
  /// As written; empty for a bare number.
  std::string unit;
};

std::optional<quantity> quantity_written(std::string_view cell, datasets::number_style style);

/// Units of one `dimension` convert into each other. A unit that is not known is a dimension of its own.
struct unit_size {
  std::string dimension;
  double size = 1;
};

unit_size size_of(std::string_view unit);

/// `amount` in units of `size`, rounded so that 300 nM is the very same number as 0.3 uM.
double in_units_of(const quantity& amount, double size);

}  // namespace spikemine::study
