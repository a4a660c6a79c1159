// `snp language` and `snp accepts`: the trains that a system generates, and those that it takes.

#include <fmt/core.h>

#include <spikemine/error.hpp>

#include "api/snp_jobs.hpp"
#include "cli/snp/model_input.hpp"
#include "cli/snp/row_output.hpp"
#include "cli/snp/search_bounds.hpp"
#include "core/text.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::cli {
namespace {

/// The lines of --words, without blank ones.
std::vector<std::string> read_words(invocation& call) {
  const std::optional<std::string> path = call.args().text("words");
  if (!path) return {};
  call.protect(*path);
  const std::string text = snp::load_text(*path, job(call.where()));
  std::vector<std::string> words;
  for (const std::string_view line : snp::split(text, "\n")) {
    if (!trim(line).empty()) words.emplace_back(trim(line));
  }
  if (words.empty())
    throw input_error(fmt::format("{} has no words; write one on each line, such as 0110", printable(*path)));
  return words;
}

void run_language(invocation& call) {
  const arguments& args = call.args();
  snp::language_options options{static_cast<std::uint32_t>(args.integer("up-to-length", 0, UINT32_MAX).value_or(0)),
                                read_words(call), args.integer("max-states", 1)};
  for (const std::string& word : args.all("word")) options.words.push_back(word);
  if (options.words.empty() != args.given("up-to-length"))
    throw input_error("give either --up-to-length, or some words with --word or --words");
  const snp::language_result result = snp::language(read_model(call), options, call.where());
  call.computed(result.run);
  const bool complete = result.end == snp::search_end::complete;
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) { json.member("words", result.words).member("complete", complete); });
  } else {
    write_rows(call, {"word"}, result.words.size(), [&](std::size_t i) { return row{result.words[i]}; });
  }
  call.note(fmt::format(
      "It generates {}{}, found {}", counted(result.words.size(), "word"),
      options.words.empty() ? fmt::format(" of up to {}", counted(options.up_to_length, "step")) : " of those given",
      call.time_and_device()));
  call.out().flush();
  if (!complete) tell_verdict(call, "The search met --max-states or the memory budget, so there may be others");
}

void run_accepts(invocation& call) {
  const arguments& args = call.args();
  args.require("input", "the input or the neuron that gets the spikes");
  if (args.given("up-to") == args.given("words")) throw input_error("give either --up-to or --words");
  snp::accepts_options options{*args.text("input"),
                               static_cast<std::uint32_t>(args.integer("up-to", 1, UINT32_MAX).value_or(0)),
                               {},
                               read_bounds(args)};
  const std::vector<std::string> words = read_words(call);
  snp::in_file(args.text("words").value_or(""), [&] {
    for (const std::string& word : words) options.trains.push_back(snp::parse_train(word));
  });
  const snp::accepts_result result = snp::accepts(read_model(call, settings::all_but_input), options, call.where());
  call.computed(result.run);
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      for (const auto& [key, found] : {std::pair{"accepted", &result.accepted}, {"unknown", &result.unknown}}) {
        json.key(key).begin_list();
        for (const std::uint32_t each : *found) words.empty() ? json.value(each) : json.value(words[each]);
        json.end();
      }
    });
  } else {
    write_rows(call, {words.empty() ? "number" : "word", "answer"}, result.accepted.size() + result.unknown.size(),
               [&](std::size_t i) {
                 const bool accepted = i < result.accepted.size();
                 const std::uint64_t each = accepted ? result.accepted[i] : result.unknown[i - result.accepted.size()];
                 return row{words.empty() ? table::cell(each) : table::cell(words[each]),
                            accepted ? "accepted" : "unknown"};
               });
  }
  call.note(fmt::format("It accepts {} of {}, and {} met a bound, {}", with_commas(result.accepted.size()),
                        counted(options.up_to + words.size(), words.empty() ? "number" : "word"),
                        with_commas(result.unknown.size()), call.time_and_device()));
}

}  // namespace

command snp_language_command() {
  return {.name = "snp language",
          .summary = "List the output trains of an SN P system's halting computations, or test some",
          .operands = {"MODEL"},
          .options = {{{"up-to-length", "K", "list the words of up to so many steps"},
                       {"word", "0110", "list this word if it is generated", "", true},
                       {"words", "FILE", "the same for each line of a file"},
                       {"max-states", "N", "keep only the levels that hold this many states together"}},
                      model_options(),
                      result_options(),
                      execution_options()},
          .example = "spikemine snp language pi1.pli --up-to-length 8",
          .run = run_language};
}

command snp_accepts_command() {
  return {.name = "snp accepts",
          .summary = "Find the numbers or the words with which an SN P system can halt",
          .operands = {"MODEL"},
          .options = {{{"up-to", "N", "try two spikes 1 to N steps apart"},
                       {"words", "FILE", "try each line of a file as a train"}},
                      case_bound_options(),
                      model_options_with({{"input", "NAME", "the input or the neuron that gets the spikes"}}),
                      result_options(),
                      execution_options()},
          .example = "spikemine snp accepts even.pli --input in --up-to 100",
          .run = run_accepts};
}

}  // namespace spikemine::cli
