#pragma once

// The files of an analysis. docs/analyze.md describes them.

#include <string>
#include <vector>

#include <spikemine/execution.hpp>
#include <spikemine/findings.hpp>

namespace spikemine {

/// Where an analysis came from, as its report and its run.json say.
struct provenance {
  /// The recording's path, or any name for it.
  std::string input;
  /// Of the recording. If empty, that of the spikes that were analysed.
  std::string sha256;
  /// The call, as the user would repeat it.
  std::string command;
  /// The options as that call names them: a JSON object.
  std::string options_json = "{}";
  /// Every file that was read. No result may replace one.
  std::vector<std::string> files;
};

/// The text of network.graphml. Throws `input_error` unless the step `links` ran.
std::string to_graphml(const analysis_result& result);

/// The text of report.html. It stays small however large the result is, and says what it leaves out.
std::string report_html(const analysis_result& result, const provenance& origin = {}, const execution& settings = {});

/// Writes the files of `spikemine analyze`, which appear together, into a folder that is made if need be.
void save_results(const analysis_result& result, const std::string& folder, const provenance& origin = {},
                  const execution& settings = {});

}  // namespace spikemine
