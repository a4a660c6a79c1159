#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <spikemine/snp_model.hpp>

#include "core/host_device.hpp"

namespace spikemine::snp {

/// Whether a neuron that can fire may wait instead. Time then tells nothing, and a number is a count of spikes.
HOST_DEVICE constexpr bool is_asynchronous(firing_mode mode) {
  return mode == firing_mode::asynchronous || mode == firing_mode::bounded || mode == firing_mode::locally_synchronous;
}

/// Whether the neurons that can fire compete with each other.
HOST_DEVICE constexpr bool is_sequential(firing_mode mode) { return mode >= firing_mode::sequential; }

/// In the order of the enumeration, as --mode takes them.
std::vector<std::string> mode_names();
std::string name_of(firing_mode mode);

/// Throws `input_error` if there is none of that name.
firing_mode mode_named(std::string_view name);

}  // namespace spikemine::snp
