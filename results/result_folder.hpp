#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <spikemine/results.hpp>

#include "core/job.hpp"
#include "results/run_record.hpp"

namespace spikemine::results {

/// The files that an analysis with these options writes, besides run.json.
std::vector<std::string> result_names(const analysis_options& options = {});

/// What lets a later run take a folder as finished.
struct resume_key {
  /// Those of `run_record`.
  std::vector<std::string> files;
  std::string settings_sha256;
};

/// `save_results` on threads that are already there. Gives the record that it wrote.
run_record write_folder(job& host, const std::filesystem::path& folder, const analysis_result& result,
                        const provenance& origin, const resume_key& key = {}, double read_seconds = 0);

/// The record in `folder`, if that also has every file of an analysis with these options.
std::optional<run_record> record_in(const std::filesystem::path& folder, const analysis_options& options);

/// Throws `input_error` unless `folder` is one that can be written to, or could be made.
void check_folder(const std::filesystem::path& folder);

/// Makes `folder`, and removes what a killed process left unfinished in it.
void prepare_folder(const std::filesystem::path& folder);

}  // namespace spikemine::results
