#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "cli/snp/model_input.hpp"
#include "cli/snp/row_output.hpp"
#include "cli/snp/search_bounds.hpp"
#include "cli/snp/steps_output.hpp"
#include "core/text.hpp"
#include "snp/formats/witness.hpp"
#include "snp/search/explore.hpp"

namespace spikemine::cli {
namespace {

/// Shows each number on the progress line, or in a note if the search has been going for a while.
class number_teller {
 public:
  explicit number_teller(invocation& call) : call_(call), show_progress_(call.where().on_progress) {}

  void operator()(std::uint32_t number) {
    constexpr std::size_t most_shown = 10;
    constexpr double patience_seconds = 0.5;
    untold_.push_back(number);
    const std::span latest = std::span(untold_).last(std::min(untold_.size(), most_shown));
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
  const bool complete = result.end == snp::search_end::complete;
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("numbers", result.numbers).member("complete", complete).member("end", end_name(result.end));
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
