#include <fmt/core.h>

#include "api/analyze.hpp"
#include "bench/accuracy.hpp"
#include "cli/invocation.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

/// The two options of analyze that the benchmark has.
analysis_options options_in(const arguments& args) {
  analysis_options options;
  for (const auto& rule : analysis_option_rules()) {
    if (rule.name != "alpha" && rule.name != "link-method") continue;
    const std::string text = *args.text(rule.name);
    if (!rule.parse(options, text) || !rule.is_within_bounds(options))
      throw input_error(fmt::format("--{} is {}, but must be {}", rule.name, in_quotes(text), rule.bounds));
  }
  return options;
}

void run_accuracy(invocation& call) {
  const arguments& args = call.args();
  const analysis_options chosen = options_in(args);
  const bench::accuracy_benchmark settings{.experiments = args.all("experiment"),
                                           .share = *args.integer("percent", 1, 100'000) / 100.0,
                                           .first_seed = *args.integer("seed"),
                                           .folders = args.operands(),
                                           .recordings = args.all("recording"),
                                           .link_method = chosen.link_method,
                                           .alpha = chosen.alpha};
  backend where(call.where());
  table scores;
  call.computed(where.run("correlograms", [&] { scores = run_accuracy_benchmark(settings, where, call.where()); }));
  if (call.format() == result_format::table) return call.out().write(to_text(scores));
  call.write_table("scores", std::move(scores));
}

}  // namespace

command bench_accuracy_command() {
  return {.name = "bench accuracy",
          .summary = "Score analyze on cultures whose wiring is known",
          .operands = {"[FOLDER...]"},
          .options = {{{"experiment", "unconnected|chains|wiring|recordings", "run only this; repeat for several", "",
                        true},
                       {"percent", "N", "simulate this share of the usual number of cultures", "100"},
                       {"seed", "S", "of the first culture of each kind", "1"},
                       {"recording", "FILE",
                        "a real culture to plant links in, and to compare the halves of; repeat for several", "", true},
                       {"link-method", "model|window", "as for analyze", "model"},
                       {"alpha", "P", "as for analyze", fmt::format("{}", analysis_options().alpha)}},
                      result_options(),
                      execution_options()},
          .example = "spikemine bench accuracy --experiment wiring folder_with_spikes_and_edges",
          .run = run_accuracy};
}

}  // namespace spikemine::cli
