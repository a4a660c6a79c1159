#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <spikemine/error.hpp>

#include "bench/snp.hpp"
#include "cli/measurements.hpp"
#include "cli/snp/model_input.hpp"

namespace spikemine::cli {
namespace {

/// Starts this program again, and times it from outside.
double time_process(const arguments& args, const std::string& workload, bench::snp_form form, bool on_gpu) {
  std::vector<std::string> words{"spikemine",
                                 "bench",
                                 "snp",
                                 "--quiet",
                                 "--workload=" + workload,
                                 form == bench::snp_form::dense ? "--once=dense" : "--once=sparse",
                                 on_gpu ? "--device=gpu" : "--device=cpu"};
  for (const char* passed_on : {"threads", "memory-limit"}) {
    if (const auto value = args.text(passed_on)) words.push_back(fmt::format("--{}={}", passed_on, *value));
  }
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  const stopwatch watch;
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, pointers.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw limit_error(fmt::format("the process that was to run {} failed", workload));
  }
  return watch.seconds();
}

void run_snp_bench(invocation& call) {
  const arguments& args = call.args();
  if (const auto form = args.text("once")) {
    if (args.all("workload").size() != 1) throw input_error("--once needs one --workload");
    return bench::perform_once(*args.text("workload"),
                               form == "dense" ? bench::snp_form::dense : bench::snp_form::sparse, call.where());
  }
  const bench::snp_benchmark settings{args.all("workload"), static_cast<unsigned>(*args.integer("runs", 1, 1000)),
                                      std::bind_front(time_process, std::cref(args))};
  const bench::snp_benchmark_result result = bench::run_snp_benchmark(settings, call.where());
  call.computed(result.run);
  write_measurements(call, result.measurements, result.machine);
}

}  // namespace

command bench_snp_command() {
  std::vector<std::string> names{"growth", "run", "explore", "check"};
  for (const bench::snp_workload& each : bench::snp_workloads()) names.push_back(each.name);
  return {.name = "bench snp",
          .summary = "Time SN P runs, dense and sparse, searches and checks, on the CPU and the GPU or on one --device",
          .options = {{{"workload", choices_of(names), "a group or a single one; repeat for several (default: all)", "",
                        true},
                       {"runs", "N", "timed runs after a warm-up; a long run is timed once", "5"},
                       {"once", "dense|sparse", "do one workload once and print nothing, to be timed from outside"}},
                      result_options(),
                      execution_options()},
          .example = "spikemine bench snp --workload growth --workload subset-20",
          .run = run_snp_bench};
}

}  // namespace spikemine::cli
