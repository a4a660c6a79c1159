#pragma once

#include <spikemine/mining_options.hpp>

#include "cli/arguments.hpp"

namespace spikemine::cli {

/// --gap, --min-count, --max-size and --repeats. `default_gap` may be empty.
option_list search_options(const std::string& default_gap);

/// What they say; the count is 0 if it was not given.
mining_options read_search_options(const arguments& args);

/// --max-episodes with this default, --engine and --no-preelim.
option_list engine_options(std::uint64_t max_episodes);

/// What both lists say, checked. It requires --gap and --min-count.
mining_options read_mine_options(const arguments& args);

}  // namespace spikemine::cli
