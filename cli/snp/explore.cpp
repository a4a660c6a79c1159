#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>

#include "cli/snp/graph_files.hpp"
#include "cli/snp/model_input.hpp"
#include "cli/snp/row_output.hpp"
#include "cli/snp/search_bounds.hpp"
#include "cli/snp/steps_output.hpp"
#include "core/text.hpp"
#include "snp/formats/witness.hpp"

namespace spikemine::cli {
namespace {

using snp::search_end;

constexpr std::size_t most_rules_named = 10;

const char* name_of(snp::verdict answer) { return std::array{"found", "none", "unknown"}[static_cast<int>(answer)]; }

rule_names names_for(const snp::model& system, const std::vector<snp::predecessor>& predecessors) {
  std::vector<std::vector<snp::rule_number>> lists;
  lists.reserve(predecessors.size());
  for (const snp::predecessor& each : predecessors) lists.push_back(each.rules);
  return {system, lists};
}

void write_answers(json_writer& json, const snp::model& system, const snp::explore_options& options,
                   const snp::explore_result& result, const steps_writer& steps) {
  if (result.answer) json.member("answer", name_of(*result.answer));
  if (result.answer == snp::verdict::found) {
    steps.write_witness(json.key("witness").begin_object().member("version", snp::witness_format_version),
                        result.witness, *options.find);
    json.end();
  }
  if (options.predecessors_of) {
    const rule_names names = names_for(system, result.predecessors);
    json.key("predecessors").begin_list();
    for (const snp::predecessor& each : result.predecessors) {
      json.begin_object().member("state", system.describe_state(each.from)).member("level", each.level);
      json.member("rules", each.rules).member("rule_texts", names.each(each.rules)).end();
    }
    json.end();
  }
  if (result.end == search_end::complete && !options.find) {
    json.member("unused_rules", result.unused_rules)
        .member("unused_rule_texts", system.describe_rules(result.unused_rules));
  }
}

/// The predecessors or the witness if they were asked for, and otherwise the levels.
void write_main_table(invocation& call, const snp::model& system, const snp::explore_options& options,
                      const snp::explore_result& result, const steps_writer& steps) {
  if (options.find) return steps.write_table(call, result.witness);
  if (options.predecessors_of) {
    const rule_names names = names_for(system, result.predecessors);
    return write_rows(call, {"level", "state", "rules"}, result.predecessors.size(), [&](std::size_t i) {
      const snp::predecessor& each = result.predecessors[i];
      return row{std::uint64_t{each.level}, system.describe_state(each.from), names.together(each.rules)};
    });
  }
  write_rows(call, {"level", "new_states"}, result.new_states_per_level.size(),
             [&](std::uint64_t level) { return row{level, result.new_states_per_level[level]}; });
}

std::string answer_text(const snp::explore_options& options, const snp::explore_result& result) {
  const std::string asked = in_quotes(*options.find);
  if (result.answer == snp::verdict::none) return fmt::format("None exists: no computation meets {}", asked);
  if (result.answer == snp::verdict::unknown) return fmt::format("Unknown: none meets {} within the bound", asked);
  const std::optional<std::size_t> cycle = result.witness.cycle_start;
  return fmt::format("Found: {} is met in {}{}", asked, counted(result.witness.rules.size(), "step"),
                     cycle ? fmt::format(", and the last state is that of step {}", *cycle) : "");
}

void note_unused_rules(invocation& call, const snp::model& system, std::span<const snp::rule_number> unused) {
  if (unused.empty()) return;
  std::string text = "No computation uses " + counted(unused.size(), "rule") + ":";
  for (const std::string& rule : system.describe_rules(unused.first(std::min(unused.size(), most_rules_named)))) {
    text += "\n  " + printable(rule);
  }
  call.note(unused.size() > most_rules_named ? text + "\n  ... and the rest are in --format json" : text);
}

void run_explore(invocation& call) {
  snp::explore_options options{.bounds = read_bounds(call.args()), .find = call.args().text("find")};
  if (call.args().given("watch") && !options.find) throw input_error("--watch is for a witness; give --find");
  graph_files files(call);
  const snp::model system = read_model(call);
  const steps_writer steps(call.args(), system, steps_style::witness);
  if (const auto target = call.args().text("predecessors")) options.predecessors_of = system.parse_state(*target);
  files.attach(options, system);
  const snp::explore_result result = snp::explore(system, options, call.where());
  call.computed(result.run);
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("states", result.states).member("edges", result.edges).member("halting", result.halting);
      json.member("complete", result.end == search_end::complete).member("end", end_name(result.end));
      write_answers(json.member("new_states_per_level", result.new_states_per_level), system, options, result, steps);
    });
  } else {
    write_main_table(call, system, options, result, steps);
  }
  files.finish(call);
  call.note(fmt::format("{}, {} and {} {}\nThe search {}", counted(result.states, "state"),
                        counted(result.edges, "edge"), counted(result.halting, "halting state"), call.time_and_device(),
                        how_it_ended(result.end, options.bounds)));
  note_unused_rules(call, system, result.unused_rules);
  note_oddities(call, system);
  if (result.answer) tell_verdict(call, answer_text(options, result));
  if (options.predecessors_of) tell_if_cut_short(call, result.end, options.bounds);
  if (options.predecessors_of && result.predecessors.empty()) call.note("None of these states leads to that state");
  fail_if_out_of_memory(call, result.end);
}

}  // namespace

command snp_explore_command() {
  return {.name = "snp explore",
          .summary = "Search every computation of an SN P system, and answer questions about them",
          .operands = {"MODEL"},
          .options = {{{"find", "CONDITIONS",
                        "give a shortest computation that meets a condition such as \"halting and r != 42\" or "
                        "\"fires(x) or step > 9\"; nonhalting gives a path to a cycle"},
                       watch_option(),
                       {"predecessors", "STATE", "list the reachable states that lead to this one, such as 2,1,1"},
                       {"graph", "FILE.dot", "draw the state graph, for Graphviz"},
                       {"states", "FILE.csv", "list the states"}},
                      bound_options(),
                      model_options(),
                      result_options(),
                      execution_options()},
          .example = "spikemine snp explore subset_sum.json --find \"halting and fires(out)\" -o witness.json",
          .run = run_explore};
}

}  // namespace spikemine::cli
