#pragma once

#include <spikemine/snp_types.hpp>

#include "snp/engine/engine.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

explore_result explore_states(const network& system, const explore_options& options, const work_site& site);

/// Where the command line and Python end a search for numbers that was given no bound: most systems that generate
/// numbers have infinitely many states, and show their small numbers early.
constexpr std::uint64_t default_states_for_numbers(std::uint32_t up_to) { return 1'000'000 + 100ULL * up_to; }

/// What a computation that generates the number meets, as --find would take it.
std::string condition_for_number(const network& system, const numbers_options& options, std::uint32_t number);

numbers_result find_numbers(const network& system, const numbers_options& options, const work_site& site);

}  // namespace spikemine::snp
