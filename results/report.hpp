#pragma once

#include <string>

#include <spikemine/results.hpp>

#include "core/job.hpp"

namespace spikemine::results {

/// `report_html` on threads that are already there.
std::string report_on(job& host, const analysis_result& result, const provenance& origin);

}  // namespace spikemine::results
