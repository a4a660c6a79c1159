#pragma once

#include <string>
#include <vector>

namespace spikemine::cli {

class invocation;

struct option {
  /// Without its dashes.
  std::string name;
  /// How the help names its value, or the choices as "a|b|c", which are then enforced. Empty for a switch.
  std::string value;
  std::string help;
  /// The value in force when the option is not given.
  std::string fallback;
  bool repeatable = false;
};

/// As the `option::value` of --output, says that the command fills a folder and writes to standard output besides.
inline constexpr const char* folder_value = "DIR";

using option_list = std::vector<option>;

/// One thing that the program does, as data: parsing, the help and the JSON report all follow from it.
struct command {
  /// One or two words: "mine", "snp run".
  std::string name;
  std::string summary;
  /// As the usage line shows them: "RECORDING", "[RECORDING]", "EPISODE...".
  std::vector<std::string> operands;
  std::vector<option_list> options;
  /// The names of the few options that most people need, which lead a long help.
  std::vector<std::string> usual;
  /// Ends the help.
  std::string example;
  void (*run)(invocation&);
};

/// --threads alone, for a command that only reads.
option threads_option();

/// --device, --threads and --memory-limit, which `invocation::where` reads.
option_list execution_options();

/// The same for a command that can share its work, and so also takes --device both.
option_list sharing_execution_options();

/// --format and --output, which `invocation::format` and `invocation::out` read.
option_list result_options();

/// Every command, in the order of the help.
const std::vector<command>& all_commands();

}  // namespace spikemine::cli
