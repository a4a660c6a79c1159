#pragma once

#include <functional>
#include <optional>

#include <spikemine/study.hpp>

#include "cli/invocation.hpp"

namespace spikemine::cli {

command analyze_command();

/// Whether the arguments ask for a batch, and not for one recording's folder.
bool is_batch(const arguments& args);

/// Gets a batch done. It gives nothing in a process that is not to write the summary.
using batch_runner = std::function<std::optional<batch_summary>(batch&)>;

void analyze_batch(invocation& call, const execution& settings, const batch_runner& run);

}  // namespace spikemine::cli
