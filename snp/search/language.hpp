#pragma once

#include <span>
#include <string>

#include <spikemine/snp_types.hpp>

#include "snp/engine/engine.hpp"
#include "snp/model/network.hpp"

namespace spikemine::snp {

language_result find_words(const network& system, const language_options& options, const work_site& site);

/// A digit for each step, or counts between commas if one needs more. A single such count ends in a comma.
std::string word_text(std::span<const signed_count> train);

}  // namespace spikemine::snp
