#pragma once

#include "core/json_writer.hpp"
#include "results/excerpt.hpp"

namespace spikemine::results {

/// The members from which a page draws a well's bursts, synchrony and order, and states their rules.
void write_activity(json_writer& json, const analysis_result& result, const well_findings& found, const excerpt& part);

}  // namespace spikemine::results
