#pragma once

#include <spikemine/findings.hpp>

#include "cli/invocation.hpp"

namespace spikemine::cli {

/// Shows what an analysis found on standard output, in the format asked for.
void write_findings(invocation& call, const analysis_result& result);

}  // namespace spikemine::cli
