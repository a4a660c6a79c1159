#pragma once

// --max-depth and --max-states, and telling the user how a search ended.

#include <string>
#include <string_view>

#include <spikemine/snp_types.hpp>

#include "cli/invocation.hpp"

namespace spikemine::cli {

/// For one search.
option_list bound_options();

/// For a search of each of many cases.
option_list case_bound_options();

snp::search_bounds read_bounds(const arguments& args);

/// As JSON has it.
const char* end_name(snp::search_end end);

/// Completes "The search ...".
std::string how_it_ended(snp::search_end end, const snp::search_bounds& bounds);

/// Part of the result that a table has no place for, so --quiet does not hold it back.
void tell_verdict(invocation& call, std::string_view verdict);

/// Without the notes, a list that a bound cut short would look like a whole one.
void tell_if_cut_short(invocation& call, snp::search_end end, const snp::search_bounds& bounds);

/// What was finished is written, and then the command fails.
void fail_if_out_of_memory(invocation& call, snp::search_end end);

}  // namespace spikemine::cli
