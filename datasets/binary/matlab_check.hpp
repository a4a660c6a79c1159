#pragma once

#include <map>

#include "datasets/binary/arrays.hpp"

namespace spikemine::datasets {

struct matlab_sizes {
  /// The bytes of all that may be read.
  std::uint64_t unpacked = 0;
  /// By their place in the file, the arrays of numbers that are past the size limit and must not be read.
  std::map<std::size_t, stored_array> too_large;
};

/// Throws unless a MATLAB file is whole and its sizes agree with its contents. matio takes them on trust: it would
/// pass a file that was cut short for a shorter one, and allocate whatever a damaged header asks for.
matlab_sizes check_matlab_file(source& input, const job& work);

}  // namespace spikemine::datasets
