#pragma once

#include <string>
#include <vector>

#include "datasets/binary/variable.hpp"

// MATLAB and NumPy files have no fixed layout: they are variables, among which the spikes have to be found.

namespace spikemine::datasets {

/// False for a large variable when --variable names others.
bool is_worth_reading(const std::string& name, std::uint64_t bytes, const reading& into);

/// Reads the variables that the user named, or those that plainly hold the spikes. Otherwise throws, and lists them
/// all.
void read_container(source& input, reading& into);

}  // namespace spikemine::datasets
