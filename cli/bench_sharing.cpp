#include <fmt/core.h>

#include "bench/life/life.hpp"
#include "bench/split/split.hpp"
#include "cli/measurements.hpp"

namespace spikemine::cli {
namespace {

table lines_table(const split_costs& costs) {
  table lines{{"device", "working", "fixed_ms", "ms_per_million"}};
  for (const auto& [working, pair] : {std::pair("alone", costs.alone), std::pair("together", costs.together)}) {
    lines.rows.push_back({"cpu", working, pair.cpu.fixed * 1e3, pair.cpu.per_unit * 1e9});
    lines.rows.push_back({"gpu", working, pair.gpu.fixed * 1e3, pair.gpu.per_unit * 1e9});
  }
  return lines;
}

std::string split_tables(const bench::split_benchmark_result& result) {
  const auto text_of = [&](const std::vector<std::string>& names) {
    return to_text(with_columns(result.measurements, names));
  };
  if (!result.costs) return text_of({"values", "cpu_ms"});
  return fmt::format("The split\n{}\nAgainst the GPU alone\n{}\nAgainst the CPU alone\n{}\nThe fitted lines\n{}",
                     text_of({"values", "gpu_values", "cpu_values", "predicted_ms", "both_ms"}),
                     text_of({"values", "gpu_ms", "predicted_ms", "both_ms", "speedup_over_gpu"}),
                     text_of({"values", "cpu_ms", "predicted_ms", "both_ms", "speedup_over_cpu"}),
                     to_text(lines_table(*result.costs)));
}

void run_split(invocation& call) {
  const arguments& args = call.args();
  bench::split_benchmark settings{.runs = static_cast<unsigned>(*args.integer("runs", 1, 1000))};
  if (args.given("size")) settings.sizes = args.integers("size", 10'000, 10'000'000'000);
  const bench::split_benchmark_result result = run_split_benchmark(settings, call.where());
  call.computed(result.run);
  if (call.format() == result_format::json) {
    return call.write_json([&](json_writer& json) {
      json.member("machine", result.machine).member("measurements", result.measurements);
      json.member("lines", result.costs ? lines_table(*result.costs) : table());
    });
  }
  call.out().write(call.format() == result_format::csv ? to_csv(result.measurements) : split_tables(result));
  call.note("measured on " + result.machine);
}

void run_life(invocation& call) {
  const arguments& args = call.args();
  bench::life_benchmark settings{.generations = static_cast<int>(*args.integer("generations", 1, 1'000'000)),
                                 .seed = *args.integer("seed"),
                                 .runs = static_cast<unsigned>(*args.integer("runs", 1, 1000))};
  const std::vector<std::uint64_t> sides = args.integers("size", 3, bench::life_benchmark::longest_side);
  if (!sides.empty()) settings.sides.assign(sides.begin(), sides.end());
  const bench::life_benchmark_result result = run_life_benchmark(settings, call.where());
  call.computed(result.run);
  write_measurements(call, result.measurements, result.machine);
}

}  // namespace

command bench_split_command() {
  return {.name = "bench split",
          .summary = "Time one job on the CPU, on the GPU, and split between them",
          .options = {{{"size", "N", "values; repeat for several (default: 5, 10, 25 and 50 million)", "", true},
                       {"runs", "N", "timed runs for each median", std::to_string(bench::split_benchmark().runs)}},
                      result_options(),
                      sharing_execution_options()},
          .example = "spikemine bench split --size 1e6 --size 1e8",
          .run = run_split};
}

command bench_life_command() {
  const bench::life_benchmark usual;
  return {.name = "bench life",
          .summary = "Time Conway's Life by loops, threads, four GPU kernels and an SN P system",
          .options = {{{"size", "N", "the board's side; repeat for several (default: 2500 and 1000)", "", true},
                       {"generations", "N", "how long to play", std::to_string(usual.generations)},
                       {"seed", "S", "of the random board", std::to_string(usual.seed)},
                       {"runs", "N", "timed runs after a warm-up; a run of over a second is timed once",
                        std::to_string(usual.runs)}},
                      result_options(),
                      execution_options()},
          .example = "spikemine bench life --size 1000 --generations 500",
          .run = run_life};
}

}  // namespace spikemine::cli
