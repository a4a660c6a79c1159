#pragma once

#include <spikemine/execution.hpp>
#include <spikemine/findings.hpp>
#include <spikemine/recording.hpp>

namespace spikemine {

/// Each well's measures, its significant sequences, its network and its suspected artefacts. See docs/analyze.md.
analysis_result analyze(const recording& spikes, const analysis_options& options = {}, const execution& where = {});

}  // namespace spikemine
