#include "bench/accuracy.hpp"
#include "cli/invocation.hpp"

namespace spikemine::cli {
namespace {

void run_accuracy(invocation& call) {
  const arguments& args = call.args();
  const bench::accuracy_benchmark settings{.experiments = args.all("experiment"),
                                           .share = *args.integer("percent", 1, 100'000) / 100.0,
                                           .first_seed = *args.integer("seed"),
                                           .folders = args.operands()};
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
          .options = {{{"experiment", "unconnected|chains|wiring", "run only this; repeat for several", "", true},
                       {"percent", "N", "simulate this share of the usual number of cultures", "100"},
                       {"seed", "S", "of the first culture of each kind", "1"}},
                      result_options(),
                      execution_options()},
          .example = "spikemine bench accuracy --experiment wiring folder_with_spikes_and_edges",
          .run = run_accuracy};
}

}  // namespace spikemine::cli
