#pragma once

// run.json, which says how a folder of results was made. It is written last, so it also marks the folder as finished.

#include <optional>
#include <string>
#include <vector>

#include <spikemine/recording.hpp>
#include <spikemine/table.hpp>

namespace spikemine::results {

struct run_record {
  /// From `run_json`. It is for people only.
  std::string run = "{}";
  std::string input;
  /// Every file of the recording, by its path from the folder that holds `input`.
  std::vector<std::string> files;
  std::string input_sha256;
  /// For a person: the format, columns and time unit that were taken.
  std::string read_as;
  /// The names in the selection that this recording lacks, such as `channel "15"`. Only a batch allows any.
  std::vector<std::string> absent;
  /// What the file says of its wells.
  std::vector<well_attribute> plate_map;
  /// How much of the recording's extent was left out.
  double excluded_seconds = 0;
  /// Of all else that decides the results.
  std::string settings_sha256;
  std::vector<std::string> warnings;
  /// Those with a row for each well.
  std::vector<table> tables;

  /// Every record has this one.
  const table& wells() const;
};

std::string to_json(const run_record& record);

/// Nothing if `text` is damaged or of another format version. Cells are found by name, and a column that is newer than
/// the record is empty.
std::optional<run_record> parse_run_record(const std::string& text);

}  // namespace spikemine::results
