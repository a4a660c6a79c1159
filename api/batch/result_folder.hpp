#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <spikemine/recording_file.hpp>

#include "api/backend.hpp"
#include "api/batch/run_record.hpp"

namespace spikemine {

/// What is asked of every recording.
struct analysis_request {
  read_options reading;
  analysis_options options;
  /// For run.json and the report.
  std::string options_json = "{}";
  std::string command;
  /// Files besides the recordings that no output may replace.
  std::vector<std::string> side_files;
};

struct analysed_recording {
  analysis_result result;
  run_record record;
  double read_seconds = 0;

  /// Makes `found` the result, and completes the record, which has the warnings from reading.
  void take(analysis_result found, const analysis_options& options);
};

/// Reads and analyses one recording, and writes nothing.
analysed_recording analyze_file(const std::string& path, const analysis_request& request, backend& where,
                                const execution& how);

/// Writes the result files, which appear together, into a folder that is made if need be.
void write_result_folder(const std::filesystem::path& folder, const analysed_recording& done,
                         const analysis_request& request, job& host);

/// The record in `folder`, if that holds all the results of this very input and request.
std::optional<run_record> finished_in(const std::filesystem::path& folder, const std::string& path,
                                      const analysis_request& request, const job& host);

/// Throws `input_error` unless `folder` is one that can be written to, or could be made.
void check_folder(const std::filesystem::path& folder);

/// Makes `folder`, and removes what a killed process left unfinished in it.
void prepare_folder(const std::filesystem::path& folder);

}  // namespace spikemine
