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

/// One recording on its way into its folder, which it holds locked.
class recording_task {
 public:
  /// Whether a name in the selection that the recording lacks is an error. In a batch it may be another's.
  enum class absent_names { refuse, record };

  recording_task(std::string path, const std::filesystem::path& folder, study_options options);

  /// The record in the folder, if that holds all the results of this very input and these options.
  std::optional<results::run_record> finished(const job& host) const;

  /// Reads and analyses the recording, and writes nothing.
  void analyze(backend& device, const execution& settings, absent_names rule);

  /// After `analyze`.
  results::run_record write(job& host) const;
  file_analysis& done() { return done_; }

  /// After a failure.
  void mark_stale(const job& host) const;

 private:
  std::string settings_sha256() const;
  recording_file read(const execution& settings, absent_names rule);

  std::string path_;
  results::folder_lock folder_;
  study_options options_;
  file_analysis done_;
  provenance origin_;
  results::run_record record_;
};

/// Says how recordings were read, and how much of their time was left out.
std::vector<std::string> notes_on(std::span<const results::run_record> records);

}  // namespace spikemine::study
