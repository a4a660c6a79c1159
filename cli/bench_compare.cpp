#include "api/backend.hpp"
#include "bench/studies.hpp"
#include "cli/invocation.hpp"

namespace spikemine::cli {
namespace {

void run_bench_compare(invocation& call) {
  const arguments& args = call.args();
  const std::uint64_t seed = *args.integer("seed");
  const execution settings{.device = device_choice::cpu, .threads = call.where().threads};
  const std::uint64_t studies = *args.integer("studies", 1, 10'000);
  backend device(settings);
  table rows;
  call.computed(device.run("", [&] {
    rows = args.text("experiment") == "speed" ? bench::run_study_speed(seed, settings)
                                              : bench::run_study_accuracy(studies, seed, settings);
  }));
  call.write_table("scores", std::move(rows));
}

}  // namespace

command bench_compare_command() {
  return {.name = "bench compare",
          .summary = "Score or time compare on simulated studies",
          .options = {{{"experiment", "accuracy|speed", "false and true findings, or time and memory", "accuracy"},
                       {"studies", "N", "of each design, for accuracy", "1000"},
                       {"seed", "S", "of the first design", "1"}},
                      result_options(),
                      {threads_option()}},
          .example = "spikemine bench compare --experiment speed --threads 2",
          .run = run_bench_compare};
}

}  // namespace spikemine::cli
