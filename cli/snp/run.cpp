#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include <spikemine/error.hpp>

#include "api/snp_jobs.hpp"
#include "cli/snp/model_input.hpp"
#include "cli/snp/steps_output.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"
#include "datasets/csv_writer.hpp"
#include "snp/formats/witness.hpp"
#include "snp/model/state_text.hpp"
#include "snp/run/simulation.hpp"

namespace spikemine::cli {
namespace {

using snp::neuron_id;

constexpr std::size_t longest_train_on_screen = 64;
constexpr std::size_t most_leftovers_named = 12;

void refuse_together(const arguments& args, const char* option, std::initializer_list<const char*> others) {
  for (const char* other : others) {
    if (args.given(option) && args.given(other)) {
      throw input_error(fmt::format("--{} cannot go with --{}", option, other));
    }
  }
}

using train = std::vector<snp::signed_count>;

train train_of(const snp::run_result& result, std::size_t output) {
  train counts(result.outputs[output].size());
  const auto anti = result.anti_outputs.empty() ? std::span<const snp::spike_count>() : result.anti_outputs[output];
  for (std::size_t step = 0; step < counts.size(); ++step)
    counts[step] = snp::signed_at(result.outputs[output], anti, step);
  return counts;
}

std::int64_t final_count(const snp::run_result& result, neuron_id neuron) {
  return snp::signed_at(result.spikes, result.anti_spikes, neuron);
}

/// A digit for each step, or counts between commas if one needs more.
std::string train_text(const train& counts, bool shortened) {
  const bool digits = std::ranges::all_of(counts, [](snp::signed_count count) { return count >= 0 && count < 10; });
  const std::size_t shown = shortened ? std::min(counts.size(), longest_train_on_screen) : counts.size();
  std::string text;
  for (std::size_t step = 0; step < shown; ++step) {
    text += (digits || step == 0 ? "" : ",") + std::to_string(counts[step]);
  }
  return shown == counts.size() ? text : text + "... and " + counted(counts.size() - shown, "more step");
}

/// The outputs with their trains, and then the other neurons. One that stands for the environment shows its total.
void write_final_counts(invocation& call, const snp::model& system, const snp::run_result& result) {
  const auto names = system.neuron_names();
  const auto outputs = system.outputs();
  const bool as_csv = call.format() == result_format::csv;
  table shown{{"neuron", "spikes", "output"}};
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const train counts = train_of(result, i);
    const std::int64_t total = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
    shown.rows.push_back({names[outputs[i]],
                          system.is_environment(outputs[i]) ? total : final_count(result, outputs[i]),
                          train_text(counts, !as_csv && call.out().is_terminal())});
  }
  if (as_csv) call.out().write(to_csv(shown));
  const std::size_t most_rows = call.rows_to_show(names.size());
  std::size_t left_out = 0;
  for (neuron_id neuron = 0; neuron < names.size(); ++neuron) {
    if (system.is_environment(neuron) || std::ranges::binary_search(outputs, neuron)) continue;
    if (as_csv) {
      call.out().write(fmt::format("{},{},\n", csv_field(names[neuron]), final_count(result, neuron)));
    } else if (shown.rows.size() < most_rows) {
      shown.rows.push_back({names[neuron], final_count(result, neuron), ""});
    } else {
      ++left_out;
    }
  }
  if (!as_csv) call.out().write(to_text(shown));
  call.write_rows_left_out(left_out);
}

bool is_traced(const arguments& args) { return args.given("trace") || args.given("watch"); }

void write_run(invocation& call, const snp::model& system, const snp::run_result& result, const steps_writer& steps) {
  const bool traced = is_traced(call.args());
  if (call.format() != result_format::json) {
    if (traced) steps.write_table(call, result.trace);
    if (traced && call.format() == result_format::csv) return;
    if (traced) call.out().write("\n");
    return write_final_counts(call, system, result);
  }
  call.write_json([&](json_writer& json) {
    const auto names = system.neuron_names();
    json.member("halted", result.halted).member("steps", result.steps).key("spikes").begin_object();
    for (neuron_id neuron = 0; neuron < names.size(); ++neuron) {
      if (!system.is_environment(neuron)) json.member(names[neuron], final_count(result, neuron));
    }
    json.end().key("outputs").begin_object();
    for (std::size_t i = 0; i < result.outputs.size(); ++i)
      json.member(names[system.outputs()[i]], train_of(result, i));
    json.end().member("lost_spikes", result.lost_spikes);
    if (traced) steps.write_list(json.key("trace"), result.trace);
  });
}

void note_what_is_left(invocation& call, const snp::model& system, const snp::run_result& result) {
  if (!result.halted) return;
  const snp::state last{.spikes = result.spikes, .anti_spikes = result.anti_spikes};
  const std::vector<neuron_id> busy = snp::busy_neurons(last);
  const std::size_t shown = std::min(busy.size(), most_leftovers_named);
  const std::string named = printable(snp::named_counts(system.definition(), last, std::span(busy).first(shown)));
  call.note(fmt::format("Left at halting: {}{}", busy.empty() ? "nothing" : named,
                        shown == busy.size() ? "" : ", and counts in " + counted(busy.size() - shown, "more neuron")));
}

void run_one(invocation& call, snp::run_options options) {
  const auto spikes_path = call.args().text("spikes");
  output_file* spikes = spikes_path ? &call.create(*spikes_path) : nullptr;
  options.firings = spikes != nullptr;
  const snp::model system = read_model(call);
  const steps_writer steps(call.args(), system, steps_style::trace);
  const snp::run_result result = snp::run(system, options, call.where());
  call.computed(result.run);
  if (spikes != nullptr) datasets::write_csv(result.firings, *spikes);
  write_run(call, system, result, steps);
  call.note(fmt::format("The system {} after {}, {}{}", result.halted ? "halted" : "had not halted",
                        counted(result.steps, "step"), call.time_and_device(),
                        result.halted || call.args().given("steps") ? "" : "; --steps N takes it further"));
  note_what_is_left(call, system, result);
  note_oddities(call, system);
}

void run_many(invocation& call, const snp::run_options& options, std::uint32_t runs) {
  const snp::model system = read_model(call);
  const snp::ensemble_result result = snp::run_many(system, runs, options, call.where());
  call.computed(result.run);
  table distribution{{"number", "runs"}};
  std::uint64_t without_number = runs;
  for (const auto& [number, count] : result.numbers) {
    distribution.rows.push_back({std::uint64_t{number}, count});
    without_number -= count;
  }
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("runs", runs).member("halted_runs", result.halted).member("distribution", distribution);
      json.member("runs_without_number", without_number).member("lost_spikes", result.lost_spikes);
    });
  } else {
    call.write_table("distribution", distribution);
  }
  call.note(fmt::format("{} {}: {} halted within {}, and {} generated no number{}", counted(runs, "run"),
                        call.time_and_device(), with_commas(result.halted), counted(options.steps, "step"),
                        with_commas(without_number),
                        system.outputs().empty() ? " (there is no output; name one with --output-neuron)" : ""));
  note_oddities(call, system);
}

void replay(invocation& call, const std::string& path) {
  call.protect(path);
  snp::model system = read_model(call);
  const steps_writer steps(call.args(), system, steps_style::trace);
  const job host(call.where());
  const snp::stored_witness witness = snp::read_witness(snp::load_text(path, host), path, system, host);
  const snp::run_result result = snp::replay(system, witness.path, witness.claim, call.where());
  call.computed(result.run);
  write_run(call, system, result, steps);
  call.note(fmt::format("The witness holds: a computation of {}{}", counted(result.steps, "step"),
                        witness.claim.empty() ? "" : " that meets " + in_quotes(witness.claim)));
}

void run_snp(invocation& call) {
  const arguments& args = call.args();
  refuse_together(args, "runs", {"trace", "watch", "spikes", "replay"});
  refuse_together(args, "replay", {"steps", "seed", "spikes"});
  const snp::run_options options{.steps = static_cast<std::uint32_t>(*args.integer("steps", 0, snp::max_steps)),
                                 .seed = static_cast<std::uint32_t>(*args.integer("seed", 0, UINT32_MAX)),
                                 .trace = is_traced(args)};
  if (const auto witness = args.text("replay")) return replay(call, *witness);
  if (const auto runs = args.integer("runs", 1, UINT32_MAX)) return run_many(call, options, *runs);
  run_one(call, options);
}

}  // namespace

command snp_run_command() {
  return {.name = "snp run",
          .summary = "Simulate a Spiking Neural P system, once or many times",
          .operands = {"MODEL"},
          .options = {{{"steps", "N", "stop after this many steps", std::to_string(snp::run_options{}.steps)},
                       {"seed", "S", "decides every choice", "0"},
                       {"trace", "", "show each step's counts and rules"},
                       watch_option(),
                       {"runs", "N", "make this many runs, and count the numbers that they generate"},
                       {"spikes", "FILE.csv", "write the firings as a recording, a step to a millisecond"},
                       {"replay", "FILE.json", "check and follow a witness that snp explore, numbers or check saved"}},
                      model_options(),
                      result_options(),
                      execution_options()},
          .example = "spikemine snp run adder.json --input in1=1101 --input in2=111 --trace",
          .run = run_snp};
}

}  // namespace spikemine::cli
