#pragma once

#include <cstdint>

#include "datasets/binary/variable.hpp"

namespace spikemine::datasets {

/// Reads the `size` bytes of a NumPy .npy file, which is `input` or lies within it. Gives the variable `name`, or
/// `name.field` for each field of a structured array.
std::vector<variable> read_npy(const std::string& name, byte_stream& bytes, std::uint64_t size, const source& input);

/// The .npy file of a recording's folder that holds one number for each spike.
number_array read_npy_column(const std::filesystem::path& path, reading& into);

}  // namespace spikemine::datasets
