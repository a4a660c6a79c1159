#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <spikemine/error.hpp>

#include "cli/console.hpp"
#include "cli/snp/model_input.hpp"
#include "cli/snp/row_output.hpp"
#include "cli/snp/steps_output.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"
#include "snp/formats/witness.hpp"
#include "snp/formats/write.hpp"
#include "snp/search/explore.hpp"

namespace spikemine::cli {
namespace {

using snp::search_end;

constexpr std::size_t most_rules_named = 10;
constexpr std::uint64_t most_states_drawn_well = 2000;

const char* name_of(search_end end) {
  return std::array{"complete", "found", "max_depth", "max_states", "memory"}[static_cast<int>(end)];
}

const char* name_of(snp::verdict answer) { return std::array{"found", "none", "unknown"}[static_cast<int>(answer)]; }

option_list bound_options() {
  return {{"max-depth", "D", "follow no computation for more steps", std::to_string(snp::search_bounds{}.max_depth)},
          {"max-states", "N",
           "keep only the levels that hold this many states together (for snp numbers without any bound: about a "
           "million)"}};
}

snp::search_bounds read_bounds(const arguments& args) {
  return {static_cast<std::uint32_t>(*args.integer("max-depth", 0, UINT32_MAX - 2)), args.integer("max-states", 1)};
}

/// Completes "The search ...".
std::string how_it_ended(search_end end, const snp::search_bounds& bounds) {
  switch (end) {
    case search_end::complete:
      return "is complete";
    case search_end::found:
      return "stopped at its answer";
    case search_end::max_depth:
      return fmt::format("is not complete: it stopped at --max-depth {}", bounds.max_depth);
    case search_end::max_states:
      return fmt::format("is not complete: the next level would pass --max-states {}", *bounds.max_states);
    default:
      return "is not complete: the next level did not fit in memory";
  }
}

/// What was finished is written, and then the command fails.
void fail_if_out_of_memory(invocation& call, search_end end) {
  if (end != search_end::memory) return;
  call.finish();
  throw limit_error(
      "the search ran out of memory, and its results are those of the levels that it finished; the system may have "
      "infinitely many states. Set --max-depth or --max-states, or raise --memory-limit");
}

/// Writes --states and --graph as the library goes through the states.
class graph_files {
 public:
  explicit graph_files(invocation& call) {
    if (const auto path = call.args().text("states")) states_ = &call.create(*path);
    if (const auto path = call.args().text("graph")) graph_ = &call.create(*path);
  }

  void attach(snp::explore_options& options, const snp::model& system) {
    if (states_ == nullptr && graph_ == nullptr) return;
    options.on_state = [this, &system](const snp::state& each, std::uint32_t level, bool halting) {
      add_state(system, each, level, halting);
    };
    if (states_ != nullptr) {
      states_->write("number,level,halting,state");
      for_each_neuron(system,
                      [&](snp::neuron_id neuron) { states_->write(',' + csv_field(system.neuron_names()[neuron])); });
      states_->write("\n");
    }
    if (graph_ == nullptr) return;
    graph_->write("digraph states {\n  node [shape=box, style=rounded];\n");
    options.on_labelled_edge = [this](std::uint64_t from, std::uint64_t to, std::span<const snp::rule_number> rules,
                                      std::span<const std::int32_t> outputs) {
      std::string label = numbers_text(rules);
      for (std::size_t i = 0; i < outputs.size(); ++i) label += fmt::format("{}{}", i == 0 ? " / " : ",", outputs[i]);
      graph_->write(fmt::format("  s{} -> s{} [label=\" {}\"];\n", from, to, label));
    };
  }

  void finish(invocation& call) {
    if (graph_ == nullptr) return;
    graph_->write("}\n");
    if (written_ > most_states_drawn_well) {
      call.note("Graphviz will be slow to draw this; --max-states makes it smaller");
    }
  }

 private:
  static void for_each_neuron(const snp::model& system, const auto& visit) {
    for (snp::neuron_id neuron = 0; neuron < system.neuron_names().size(); ++neuron) {
      if (!system.is_environment(neuron)) visit(neuron);
    }
  }

  void add_state(const snp::model& system, const snp::state& each, std::uint32_t level, bool halting) {
    const std::string text = system.describe_state(each);
    if (states_ != nullptr) {
      states_->write(fmt::format("{},{},{},{}", written_, level, halting, csv_field(text)));
      for_each_neuron(
          system, [&](snp::neuron_id neuron) { states_->write(',' + std::to_string(snp::count_in(each, neuron))); });
      states_->write("\n");
    }
    if (graph_ != nullptr) {
      graph_->write(fmt::format("  s{} [label={}{}{}];\n", written_, snp::dot_string(text),
                                level == 0 ? ", penwidth=2" : "", halting ? ", peripheries=2" : ""));
    }
    ++written_;
  }

  output_file* states_ = nullptr;
  output_file* graph_ = nullptr;
  std::uint64_t written_ = 0;
};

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

/// Part of the result that a table has no place for, so --quiet does not hold it back.
void tell_verdict(invocation& call, std::string_view verdict) {
  call.out().flush();
  tell(verdict);
}

/// Without the notes, a list that a bound cut short would look like a whole one.
void tell_if_cut_short(invocation& call, search_end end, const snp::search_bounds& bounds) {
  if (end == search_end::complete || !call.args().given("quiet") || call.format() == result_format::json) return;
  tell_verdict(call, fmt::format("The search {}, so there may be others", how_it_ended(end, bounds)));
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
      json.member("complete", result.end == search_end::complete).member("end", name_of(result.end));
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

/// Shows each number on the progress line, or in a note if the search has been going for a while.
class number_teller {
 public:
  explicit number_teller(invocation& call) : call_(call), show_progress_(call.where().on_progress) {}

  void operator()(std::uint32_t number) {
    constexpr double patience_seconds = 0.5;
    untold_.push_back(number);
    const std::span latest = std::span(untold_).last(std::min(untold_.size(), most_rules_named));
    const std::string line =
        fmt::format("Found {}{}", latest.size() < untold_.size() ? "... " : "", numbers_text(latest));
    if (watch_.seconds() < told_seconds_ + patience_seconds) {
      if (show_progress_) show_progress_(line);
      return;
    }
    call_.note(line);
    untold_.clear();
    told_seconds_ = watch_.seconds();
  }

 private:
  invocation& call_;
  std::function<void(std::string_view)> show_progress_;
  std::vector<std::uint64_t> untold_;
  stopwatch watch_;
  double told_seconds_ = 0;
};

void run_numbers(invocation& call) {
  const arguments& args = call.args();
  args.require("up-to", "the largest number of interest");
  snp::numbers_options options{.up_to = static_cast<std::uint32_t>(*args.integer("up-to", 1, snp::max_spikes)),
                               .require_halting = args.given("require-halting"),
                               .exactly_two = args.given("exactly-two"),
                               .bounds = read_bounds(args)};
  if (!args.given("max-depth")) options.bounds.max_depth += options.up_to;
  if (!args.given("max-depth") && !args.given("max-states"))
    options.bounds.max_states = snp::default_states_for_numbers(options.up_to);
  options.witness_for = args.integer("witness", 0, options.up_to);
  if (args.given("watch") && !options.witness_for) throw input_error("--watch is for a witness; give --witness");
  const snp::model system = read_model(call);
  const steps_writer steps(args, system, steps_style::witness);
  number_teller teller(call);
  options.on_number = std::ref(teller);
  const snp::numbers_result result = snp::numbers(system, options, call.where());
  call.computed(result.run);
  const bool complete = result.end == search_end::complete;
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("numbers", result.numbers).member("complete", complete).member("end", name_of(result.end));
      if (!options.witness_for || result.witness.states.empty()) return;
      steps.write_witness(json.key("witness").begin_object().member("version", snp::witness_format_version),
                          result.witness,
                          snp::condition_for_number(system.definition(), options, *options.witness_for));
      json.end();
    });
  } else if (options.witness_for) {
    steps.write_table(call, result.witness);
  } else {
    write_rows(call, {"number"}, result.numbers.size(),
               [&](std::size_t i) { return row{std::uint64_t{result.numbers[i]}}; });
  }
  call.note(fmt::format("{} up to {}, from {} {}\nThe search {}, so {}", counted(result.numbers.size(), "number"),
                        with_commas(options.up_to), counted(result.states, "state"), call.time_and_device(),
                        how_it_ended(result.end, options.bounds),
                        complete ? "there is no other" : "there may be others"));
  note_oddities(call, system);
  tell_if_cut_short(call, result.end, options.bounds);
  if (options.witness_for && result.witness.states.empty())
    tell_verdict(call, fmt::format("There is no witness: {} was not found", *options.witness_for));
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

command snp_numbers_command() {
  return {.name = "snp numbers",
          .summary = "Find the numbers that an SN P system generates",
          .operands = {"MODEL"},
          .options = {{{"up-to", "N",
                        "the largest distance between the first two output spikes or, if the system is asynchronous, "
                        "the largest count of them at halting; it is added to the default --max-depth"},
                       {"require-halting", "", "count only computations that halt"},
                       {"exactly-two", "", "count only computations with no third output spike"},
                       {"witness", "K", "give a shortest computation that generates K"},
                       watch_option()},
                      bound_options(),
                      model_options(),
                      result_options(),
                      execution_options()},
          .example = "spikemine snp numbers even.json --up-to 40",
          .run = run_numbers};
}

}  // namespace spikemine::cli
