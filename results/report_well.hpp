#pragma once

#include <spikemine/findings.hpp>

#include "analysis/observed_time.hpp"
#include "core/job.hpp"
#include "core/json_writer.hpp"
#include "results/excerpt.hpp"

namespace spikemine::results {

/// One well's data for the report: the rows of its tables, each with what its figure needs. It lists the channels that
/// fired, and those figures refer to a channel by its place in that list.
void write_well(json_writer& json, const analysis_result& result, std::size_t number, const excerpt& part, job& host);

/// The starts and ends of what was left out of one well alone, or else of the whole recording.
std::string packed_exclusions(const analysis::observed_time& observed, bool are_local, const excerpt& part);

}  // namespace spikemine::results
