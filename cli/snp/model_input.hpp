#pragma once

#include <functional>

#include <spikemine/snp.hpp>

#include "cli/invocation.hpp"

namespace spikemine::cli {

/// --input, --set, --output-neuron and the mode, which `apply_case` reads.
option_list case_options();

/// Those, and how to read a model.
option_list model_options();

/// The same, with `own` in place of those of the same names.
option_list model_options_with(const option_list& own);

/// For a command that needs no device.
option_list host_options();

/// "a|b|c".
std::string choices_of(const std::vector<std::string>& names);

/// Hints at --input if an input has no train, and was not given an empty one; and says if the system is not in the
/// standard form.
void note_oddities(invocation& call, const snp::model& system);

/// Calls `apply(name, value)` for each NAME=VALUE of an option, and names the option in its errors.
void for_each_setting(const arguments& args, const std::string& option,
                      const std::function<void(std::string_view, std::string_view)>& apply);

/// A command may give --set and --input a meaning of its own.
enum class settings { applied, all_but_input, left_to_command };

void apply_case(invocation& call, snp::model& system, settings use = settings::applied);

/// Reads the command's operand as `model_options` say, and calls `call.read_done`.
snp::model read_model(invocation& call, settings use = settings::applied);

}  // namespace spikemine::cli
