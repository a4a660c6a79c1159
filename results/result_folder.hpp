#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <spikemine/results.hpp>

#include "core/job.hpp"
#include "results/folder_lock.hpp"
#include "results/run_record.hpp"

namespace spikemine::results {

/// The files that an analysis with these options writes, besides run.json.
std::vector<std::string> result_names(const analysis_options& options = {});

/// `save_results` on threads that are already there. It completes the `record`, writes it last and gives it.
run_record write_folder(job& host, const folder_lock& locked, const analysis_result& result, const provenance& origin,
                        run_record record = {}, double read_seconds = 0);

/// The record in `folder`, if that also has every file of an analysis with these options.
std::optional<run_record> record_in(const std::filesystem::path& folder, const analysis_options& options);

/// What `mark_stale` adds to a file's name.
inline constexpr const char* stale_ending = ".stale";

/// Renames those of the files that are there and are not `inputs`, so that they cannot pass for a later run's.
void mark_stale(const folder_lock& folder, std::span<const std::string> names, std::span<const std::string> inputs);

/// Does so for a folder of one recording's results, if it is one. Says whether it was.
bool mark_results_stale(const folder_lock& folder, std::span<const std::string> inputs);

void remove_stale(const folder_lock& folder, std::span<const std::string> names);

}  // namespace spikemine::results
