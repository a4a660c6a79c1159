#pragma once

#include <cstdint>
#include <string>

namespace spikemine {

/// The cores that this process may use, within its affinity mask and its container's quota.
unsigned usable_cores();

/// The bytes that this process could still take, within its container's and its own limits.
std::uint64_t free_host_memory();

/// The bytes that this process has mapped; 0 if the system does not say.
std::uint64_t address_space_in_use();

std::string processor_name();

}  // namespace spikemine
