#pragma once

#include <optional>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>

namespace spikemine {

/// What the caller of the library knows of a run. What it leaves empty is not written.
struct run_details {
  std::optional<std::string> command;
  std::optional<std::vector<std::string>> operands;
  /// The options as the caller names them: a JSON object.
  std::optional<std::string> options_json;
  std::optional<double> read_seconds;
  std::optional<double> write_seconds;
};

/// The object `run` of every JSON result, of run.json and of Python's results.
std::string run_json(const run_report& run, const run_details& details = {});

}  // namespace spikemine
