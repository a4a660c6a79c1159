#pragma once

// Spiking Neural P systems: read or build one, then run it or search all its computations.
// Every device and thread count gives the same results. See docs/snp-semantics.md.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include <spikemine/execution.hpp>
#include <spikemine/snp_model.hpp>
#include <spikemine/snp_types.hpp>

namespace spikemine::snp {

/// Reads a file, or standard input for "-". The format is one that docs/snp-formats.md names; without one, the file
/// shows it. What is doubtful but can be read goes to `where.on_warning`.
model read_model(const std::string& path, std::string_view format = {}, const execution& where = {});

/// The same, with values for the free parameters of a P-Lingua file, by names such as "n" or "v{1}".
model read_model(const std::string& path, std::string_view format, const execution& where,
                 const std::map<std::string, double>& parameters);

/// Hands `write` the text of "plingua", "websnapse-json" or "dot", piece by piece. Throws `input_error`, before the
/// first piece, if the format cannot express the system; what it must rename goes to `where.on_warning`.
void write_model(const model& system, std::string_view format, const std::function<void(std::string_view)>& write,
                 const execution& where = {});

model generate(std::string_view family, const family_options& options = {}, const execution& where = {});

transition_matrix matrix(const model& system, const execution& where = {});

/// One computation.
run_result run(const model& system, const run_options& options = {}, const execution& where = {});

/// Many computations, of which the first is that of `run`. The system must have at most one output.
ensemble_result run_many(const model& system, std::uint32_t runs, const run_options& options = {},
                         const execution& where = {});

/// Every computation, breadth first. Running out of memory is not thrown: it is the result's `end`.
explore_result explore(const model& system, const explore_options& options = {}, const execution& where = {});

/// The distances between the first two spikes of the system's one output, over all computations. For an
/// asynchronous system of any kind, the numbers of spikes that the output has shown at halting.
numbers_result numbers(const model& system, const numbers_options& options, const execution& where = {});

/// Tests a claim in every case and every computation. A fault in a formula, such as an overflow, is an `input_error`.
check_result check(const model& system, const check_options& options, const execution& where = {});

/// The trains of the system's one output, over all computations that halt.
language_result language(const model& system, const language_options& options, const execution& where = {});

/// The inputs with which the system can halt.
accepts_result accepts(const model& system, const accepts_options& options, const execution& where = {});

/// Checks a witness step by step, on the CPU and without the search's code. Throws `input_error` unless it is a
/// computation of the system that meets the conditions of `find`, which may be empty.
run_result replay(const model& system, const computation& witness, std::string_view find = {},
                  const execution& where = {});

}  // namespace spikemine::snp
