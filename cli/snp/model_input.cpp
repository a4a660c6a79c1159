#include "cli/snp/model_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/number_text.hpp"
#include "core/text.hpp"
#include "snp/engine/standard_form.hpp"
#include "snp/formats/read.hpp"
#include "snp/formats/reading.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::cli {
namespace {

std::map<std::string, double> read_parameters(const arguments& args) {
  std::map<std::string, double> parameters;
  for_each_setting(args, "param", [&](std::string_view name, std::string_view written) {
    const std::string_view text = trim(written);
    const std::optional<double> value = parse_finite(text);
    if (!value || std::abs(*value) >= 0x1p53) throw input_error(in_quotes(text) + " is not a number below 2^53");
    if (!parameters.emplace(trim(name), *value).second) throw input_error("it is given twice");
  });
  return parameters;
}

void apply_mode(const arguments& args, snp::model& system) {
  if (!args.given("mode") && !args.given("bound") && !args.given("local-set")) return;
  std::vector<std::vector<std::string>> sets;
  for (const std::string& set : args.all("local-set")) sets.push_back(snp::split_names(set));
  system.set_mode(args.given("mode") ? snp::mode_named(*args.text("mode")) : system.mode(),
                  args.integer("bound", 2, snp::max_spikes), sets);
}

}  // namespace

void for_each_setting(const arguments& args, const std::string& option,
                      const std::function<void(std::string_view, std::string_view)>& apply) {
  for (const std::string& setting : args.all(option)) {
    try {
      const std::size_t equals = setting.rfind('=');
      if (equals == std::string::npos) throw input_error("write it as NAME=VALUE");
      apply(std::string_view(setting).substr(0, equals), std::string_view(setting).substr(equals + 1));
    } catch (const input_error& cause) {
      throw input_error(fmt::format("--{} {}: {}", option, in_quotes(setting), cause.what()));
    }
  }
}

option_list case_options() {
  return {
      {"input", "NAME=0110", "the train of an input or into a neuron: a digit a step, or counts between commas", "",
       true},
      {"set", "NEURON=K", "start a neuron with K spikes; in a system with anti-spikes, K may be negative", "", true},
      {"output-neuron", "NAME", "take this neuron as an output, in place of the model's", "", true},
      {"mode", choices_of(snp::mode_names()), "which of the neurons that can fire do (default: the model's)"},
      {"bound", "B", "in the bounded mode, a neuron fires within B steps"},
      {"local-set", "NEURONS", "in the locally-synchronous mode, neurons between commas that fire together", "", true}};
}

option_list model_options() {
  option_list options = case_options();
  options.push_back({"param", "NAME=VALUE", "fill a free parameter of a P-Lingua model", "", true});
  options.push_back({"input-format", choices_of(snp::readable_formats()), "default: what the file shows"});
  return options;
}

option_list model_options_with(const option_list& own) {
  option_list options = model_options();
  for (const option& each : own) *std::ranges::find(options, each.name, &option::name) = each;
  return options;
}

option_list host_options() {
  option_list options = execution_options();
  std::erase_if(options, [](const option& each) { return each.name != "memory-limit"; });
  return options;
}

std::string choices_of(const std::vector<std::string>& names) {
  std::string choices;
  for (const std::string& name : names) choices += (choices.empty() ? "" : "|") + name;
  return choices;
}

void apply_case(invocation& call, snp::model& system, settings use) {
  const arguments& args = call.args();
  if (args.given("output-neuron")) {
    const std::vector<snp::spike_count> before = snp::initial_counts(system.definition());
    system.set_outputs(args.all("output-neuron"));
    const std::string warning = snp::dropped_spikes_warning(system.definition(), before);
    if (!warning.empty()) call.note("warning: " + warning);
  }
  apply_mode(args, system);
  if (use == settings::left_to_command) return;
  for_each_setting(args, "set", [&](std::string_view neuron, std::string_view count) {
    const snp::signed_count value = snp::checked_signed_count(snp::parse_integer(count, "the count"), "the count");
    if (value < 0) return system.set_anti_spikes(neuron, snp::magnitude(value));
    system.set_spikes(neuron, value);
  });
  if (use == settings::all_but_input) return;
  for_each_setting(args, "input", [&](std::string_view name, std::string_view train) {
    system.set_input(name, snp::parse_train(train));
  });
}

void note_oddities(invocation& call, const snp::model& system) {
  if (call.args().given("quiet")) return;
  job host(call.where());
  if (const std::string note = snp::standard_form_note(system.definition(), host); !note.empty()) call.note(note);
  const std::vector<std::string> given = call.args().all("input");
  std::vector<std::string> idle;
  for (const snp::input& each : system.definition().inputs) {
    if (each.train.empty() && std::ranges::count(given, each.name + '=') == 0) idle.push_back(each.name);
  }
  if (idle.empty()) return;
  call.note(fmt::format("There is no train for the input{} {}; give one with --input {}", idle.size() == 1 ? "" : "s",
                        some_of(idle), printable(shell_word(idle[0] + "=0110"))));
}

snp::model read_model(invocation& call, settings use) {
  const std::string& path = call.args().operands()[0];
  const std::string format = call.args().text("input-format").value_or("");
  for (const std::string& companion : snp::matrix_files(path, format)) call.protect(companion);
  snp::model system = snp::read_model(path, format, call.where(), read_parameters(call.args()));
  apply_case(call, system, use);
  call.read_done();
  return system;
}

}  // namespace spikemine::cli
