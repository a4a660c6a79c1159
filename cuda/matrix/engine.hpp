#pragma once

// Compiles with no CUDA installed.

#include <memory>

#include "core/job.hpp"
#include "cuda/runtime/card.hpp"
#include "snp/engine/engine.hpp"

namespace spikemine::gpu {

/// SN P systems on a GPU. The host's threads help with large uploads.
std::unique_ptr<snp::engine> make_snp_engine(device& on, job& host);

// Its inner loops, each the twin of the file of the same name under snp/.
std::unique_ptr<snp::stepper> make_stepper(const snp::run_view& run, device& on);
std::unique_ptr<snp::ensemble_runner> make_ensemble_runner(const snp::ensemble_view& ensemble, device& on);
std::unique_ptr<snp::expander> make_expander(std::uint32_t words_per_state, device& on);
std::unique_ptr<snp::case_runner> make_case_runner(const snp::case_view& claim, device& on);

}  // namespace spikemine::gpu
