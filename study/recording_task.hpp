#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <spikemine/study.hpp>

#include "api/backend.hpp"
#include "results/result_folder.hpp"

namespace spikemine::study {

/// The files besides the recordings that no output may replace.
std::vector<std::string> side_files_of(const study_options& options);

/// With the intervals of its file read into `analysis`. Throws `input_error` for a bad option.
study_options checked(study_options options);

/// One recording on its way into its folder.
class recording_task {
 public:
  /// `options` are `checked` ones.
  recording_task(std::string path, std::filesystem::path folder, study_options options);

  /// The record in the folder, if that holds all the results of this very input and these options.
  std::optional<results::run_record> finished(const job& host) const;

  /// Reads and analyses the recording, and writes nothing.
  void analyze(backend& device, const execution& settings);

  /// After `analyze`.
  results::run_record write(job& host) const;
  file_analysis& done() { return done_; }

 private:
  std::string settings_sha256() const;

  std::string path_;
  std::filesystem::path folder_;
  study_options options_;
  file_analysis done_;
  provenance origin_;
  results::resume_key key_;
};

}  // namespace spikemine::study
