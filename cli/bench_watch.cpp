#include "bench/watch.hpp"
#include "cli/measurements.hpp"

namespace spikemine::cli {
namespace {

void run_bench_watch(invocation& call) {
  const arguments& args = call.args();
  const bench::watch_benchmark settings{.channels = static_cast<std::uint32_t>(*args.integer("channels", 20, 32'768)),
                                        .seconds = static_cast<unsigned>(*args.integer("seconds", 1, 60)),
                                        .flood_rate = *args.integer("rate", 1000, 2'000'000),
                                        .seed = *args.integer("seed")};
  const bench::watch_measurements result = run_watch_benchmark(settings, call.where());
  call.computed(result.run);
  write_measurements(call, result.measurements, result.machine);
}

}  // namespace

command bench_watch_command() {
  return {.name = "bench watch",
          .summary = "Measure watch's intake, its refresh and the delay of a trigger",
          .options = {{{"channels", "N", "of the simulated culture", "1024"},
                       {"seconds", "N", "how long each live stream runs", "5"},
                       {"rate", "N", "spikes a second, for the intake", "200000"},
                       {"seed", "S", "of the culture", "1"}},
                      result_options(),
                      execution_options()},
          .example = "spikemine bench watch --threads 2 --device cpu",
          .run = run_bench_watch};
}

}  // namespace spikemine::cli
