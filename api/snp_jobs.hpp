#pragma once

// The functions of <spikemine/snp.hpp> on a backend that the caller keeps, and what they are made of.

#include <cstdint>
#include <memory>
#include <string>

#include <spikemine/snp.hpp>

#include "api/backend.hpp"
#include "snp/engine/engine.hpp"

namespace spikemine::snp {

/// On the backend's GPU if that is started, and otherwise on the CPU.
std::unique_ptr<engine> make_engine(backend& where);

run_result run_on(backend& where, const model& system, const run_options& options);
ensemble_result run_many_on(backend& where, const model& system, std::uint32_t runs, const run_options& options);
explore_result explore_on(backend& where, const model& system, const explore_options& options);
numbers_result numbers_on(backend& where, const model& system, const numbers_options& options);
check_result check_on(backend& where, const model& system, const check_options& options);

/// A text file, however it was encoded or compressed, as UTF-8 with '\n' for every line end.
std::string load_text(const std::string& path, const job& host);

}  // namespace spikemine::snp
