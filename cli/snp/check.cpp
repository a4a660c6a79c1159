#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>

#include "cli/exit_status.hpp"
#include "cli/snp/model_input.hpp"
#include "cli/snp/search_bounds.hpp"
#include "cli/snp/steps_output.hpp"
#include "core/text.hpp"
#include "snp/conditions/compiler.hpp"
#include "snp/formats/witness.hpp"
#include "snp/search/language.hpp"

namespace spikemine::cli {
namespace {

using snp::check_answer;

constexpr int fails_status = 4;
constexpr int unknown_status = 5;

/// Conditions that are given one after another must all hold.
std::optional<std::string> read_condition(const arguments& args, const std::string& option) {
  const std::vector<std::string> parts = args.all(option);
  if (parts.size() <= 1) return args.text(option);
  std::string all;
  for (const std::string& part : parts) all += fmt::format("{}({})", all.empty() ? "" : " and ", part);
  return all;
}

snp::check_options read_claim(const arguments& args) {
  snp::check_options options{.expect = read_condition(args, "expect"),
                             .always = read_condition(args, "always"),
                             .possible = read_condition(args, "possible"),
                             .bounds = read_bounds(args)};
  for_each_setting(args, "for", [&](std::string_view name, std::string_view range) {
    const std::size_t dots = range.find("..");
    const bool is_single = dots == std::string_view::npos;
    // As a formula, 0-9 would be one case that looks like ten.
    if (is_single && range.find('-', range.find_first_not_of(" -")) != std::string_view::npos)
      throw input_error("write a range as FIRST..LAST, such as 0..9");
    const auto end = [](std::string_view text) { return snp::compile_number(text).value_for({}); };
    options.variables.push_back(
        {std::string(trim(name)), end(range.substr(0, dots)), end(is_single ? range : range.substr(dots + 2))});
  });
  for (const auto& [option, texts] : {std::pair{"set", &options.spikes}, {"input", &options.inputs}}) {
    for_each_setting(args, option, [into = texts](std::string_view name, std::string_view text) {
      if (!into->emplace(trim(name), text).second) throw input_error(in_quotes(trim(name)) + " is given twice");
    });
  }
  return options;
}

void write_values(json_writer& json, const snp::check_options& options, const snp::check_result& result) {
  json.key("values").begin_object();
  for (std::size_t i = 0; i < result.values.size(); ++i) json.member(options.variables[i].name, result.values[i]);
  json.end();
}

/// With its case, so that --replay needs no --set or --input.
void write_case_witness(json_writer& json, const arguments& args, const snp::check_options& options,
                        const snp::counterexample& failure) {
  const snp::network& system = failure.system.definition();
  json.begin_object().member("version", snp::case_witness_format_version).key("set").begin_object();
  for (const auto& [name, text] : options.spikes)
    json.member(name, snp::signed_at(system.initial, system.initial_anti, snp::find_neuron(system, name)));
  json.end().key("input").begin_object();
  for (const auto& [name, text] : options.inputs) {
    const std::vector<snp::spike_count>& counts = std::ranges::find(system.inputs, name, &snp::input::name)->train;
    json.member(name, snp::word_text(std::vector<snp::signed_count>(counts.begin(), counts.end())));
  }
  steps_writer(args, failure.system, steps_style::witness).write_witness(json.end(), failure.witness, failure.find);
  json.end();
}

void write_check(json_writer& json, const arguments& args, const snp::check_options& options,
                 const snp::check_result& result) {
  json.member("answer", std::array{"holds", "fails", "unknown"}[static_cast<int>(result.answer)]);
  json.member("cases", result.cases).member("unknown_cases", result.unknown_cases);
  if (result.answer == check_answer::unknown) {
    write_values(json.key("first_unknown").begin_object(), options, result);
    json.end();
  }
  if (!result.failure) {
    json.member("counterexample", std::monostate{});
    return;
  }
  write_values(json.key("counterexample").begin_object(), options, result);
  json.member("broken",
              std::array{"halting", "expect", "always", "possible"}[static_cast<int>(result.failure->broken)]);
  if (result.failure->find.empty()) {
    json.member("witness", std::monostate{});
  } else {
    write_case_witness(json.key("witness"), args, options, *result.failure);
  }
  json.end();
}

std::string failure_text(const snp::check_options& options, const snp::counterexample& failure) {
  using part = snp::counterexample::part;
  const std::string steps = counted(failure.witness.rules.size(), "step");
  if (failure.broken == part::halting) {
    return fmt::format("a computation never halts: after {} it is back in the state of step {}", steps,
                       failure.witness.cycle_start.value_or(0));
  }
  if (failure.broken == part::possible) return "no computation meets " + in_quotes(options.possible.value_or(""));
  if (failure.broken == part::always)
    return fmt::format("{} is false after {}", in_quotes(options.always.value_or("")), steps);
  return fmt::format("a computation halts after {}, and {} is false", steps, in_quotes(options.expect.value_or("")));
}

std::string verdict_text(const snp::check_options& options, const snp::check_result& result) {
  std::string values;
  for (std::size_t i = 0; i < result.values.size(); ++i)
    values += fmt::format("{}{}={}", i == 0 ? " for " : ", ", options.variables[i].name, result.values[i]);
  if (result.failure) {
    return fmt::format("Fails{}: {}{}", values, failure_text(options, *result.failure),
                       result.unknown_cases == 0
                           ? ""
                           : fmt::format("\nBefore it, {} met a bound", counted(result.unknown_cases, "case")));
  }
  if (result.answer == check_answer::holds)
    return result.cases == 1 ? "Holds" : fmt::format("Holds in all {} cases", with_commas(result.cases));
  return fmt::format("Unknown: nothing fails, but {} met --max-depth, --max-states or the memory budget{}{}",
                     counted(result.unknown_cases, "case"), values.empty() ? "" : ", first", values);
}

void run_check(invocation& call) {
  const snp::check_options options = read_claim(call.args());
  const snp::model system = read_model(call, settings::left_to_command);
  const steps_writer checks_watched_names(call.args(), system, steps_style::witness);
  const snp::check_result result = snp::check(system, options, call.where());
  call.computed(result.run);
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) { write_check(json, call.args(), options, result); });
  } else if (result.failure && !result.failure->find.empty()) {
    steps_writer(call.args(), result.failure->system, steps_style::counterexample)
        .write_table(call, result.failure->witness);
  }
  call.note(fmt::format("{} {}", counted(result.cases, "case"), call.time_and_device()));
  tell_verdict(call, verdict_text(options, result));
  if (result.answer == check_answer::holds) return;
  call.finish();
  throw exit_status{result.answer == check_answer::fails ? fails_status : unknown_status};
}

}  // namespace

command snp_check_command() {
  return {
      .name = "snp check",
      .summary = "Test a claim about an SN P system, for every input and every computation",
      .operands = {"MODEL"},
      .options = {{{"for", "NAME=A..B", "try every value of a variable, and with several every combination", "", true},
                   {"expect", "CONDITION", "every computation halts, and in a state that meets this", "", true},
                   {"always", "CONDITION", "every state meets this", "", true},
                   {"possible", "CONDITION", "some computation reaches a state that meets this"},
                   watch_option()},
                  case_bound_options(),
                  model_options_with(
                      {{"set", "NEURON=FORMULA", "start a neuron with so many spikes, such as 2*n", "", true},
                       {"input", "NAME=TRAIN", "a train: binary(n), unary(n), interval(n), or as 0110", "", true}}),
                  result_options(),
                  execution_options()},
      .example = "spikemine snp check add.pli --for n=0..100 --set 'r=2*n' --expect 'r == 2*n + 2'",
      .run = run_check};
}

}  // namespace spikemine::cli
