#include "cli/snp/search_bounds.hpp"

#include <fmt/core.h>

#include <array>

#include <spikemine/error.hpp>

#include "cli/console.hpp"

namespace spikemine::cli {

using snp::search_end;

option_list bound_options() {
  return {{"max-depth", "D", "follow no computation for more steps", std::to_string(snp::search_bounds{}.max_depth)},
          {"max-states", "N",
           "keep only the levels that hold this many states together (for snp numbers without any bound: about a "
           "million)"}};
}

option_list case_bound_options() {
  const snp::search_bounds bounds = snp::check_options{}.bounds;
  return {{"max-depth", "D", "follow no computation for more steps", std::to_string(bounds.max_depth)},
          {"max-states", "N", "give up on a case with more states", std::to_string(*bounds.max_states)}};
}

snp::search_bounds read_bounds(const arguments& args) {
  return {static_cast<std::uint32_t>(*args.integer("max-depth", 0, UINT32_MAX - 2)), args.integer("max-states", 1)};
}

const char* end_name(search_end end) {
  return std::array{"complete", "found", "max_depth", "max_states", "memory"}[static_cast<int>(end)];
}

std::string how_it_ended(search_end end, const snp::search_bounds& bounds) {
  switch (end) {
    case search_end::complete:
      return "is complete";
    case search_end::found:
      return "stopped at its answer";
    case search_end::max_depth:
      return fmt::format("is not complete: it stopped at --max-depth {}", bounds.max_depth);
    case search_end::max_states:
      return fmt::format("is not complete: the next level would pass --max-states {}", *bounds.max_states);
    default:
      return "is not complete: the next level did not fit in memory";
  }
}

void tell_verdict(invocation& call, std::string_view verdict) {
  call.out().flush();
  tell(verdict);
}

void tell_if_cut_short(invocation& call, search_end end, const snp::search_bounds& bounds) {
  if (end == search_end::complete || !call.args().given("quiet") || call.format() == result_format::json) return;
  tell_verdict(call, fmt::format("The search {}, so there may be others", how_it_ended(end, bounds)));
}

void fail_if_out_of_memory(invocation& call, search_end end) {
  if (end != search_end::memory) return;
  call.finish();
  throw limit_error(
      "the search ran out of memory, and its results are those of the levels that it finished; the system may have "
      "infinitely many states. Set --max-depth or --max-states, or raise --memory-limit");
}

}  // namespace spikemine::cli
