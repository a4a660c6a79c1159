#include "bench/snp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include <spikemine/error.hpp>
#include <spikemine/snp.hpp>

#include "bench/measure.hpp"
#include "core/text.hpp"

namespace spikemine::bench {
namespace {

std::vector<snp_workload> chosen_workloads(const std::vector<std::string>& names) {
  std::vector<snp_workload> workloads = snp_workloads();
  std::erase_if(workloads, [&](const snp_workload& each) {
    return !names.empty() && std::ranges::count(names, each.name) + std::ranges::count(names, each.experiment) == 0;
  });
  return workloads;
}

table::cell in_ms(double seconds) { return seconds > 0 ? table::cell(seconds * 1000) : table::cell(); }

class snp_lab {
 public:
  snp_lab(const snp_benchmark& settings, const execution& where)
      : settings_(settings),
        voice_(where),
        cpu_(silent(where, device_choice::cpu)),
        with_cpu_(where.device != device_choice::gpu) {
    if (where.device == device_choice::cpu) return;
    gpu_.emplace(silent(where, where.device));
    gpu_->consider_gpu(std::numeric_limits<double>::infinity());
    if (gpu_->gpu() != nullptr) return;
    gpu_.reset();
    voice_.warn("no usable GPU, so only the CPU's rows are measured");
  }

  void measure(const snp_workload& work, const snp::model& system, snp_form form) {
    const double cpu_seconds = with_cpu_ ? add_row(work, system, form, cpu_, 0) : 0;
    if (gpu_) add_row(work, system, form, *gpu_, cpu_seconds);
  }

  snp_benchmark_result finish() {
    return {std::move(rows_), describe_machine(cpu_.host().threads().size(), gpu_ ? gpu_->device_name() : ""),
            (gpu_ ? *gpu_ : cpu_).run("", [] {})};
  }

 private:
  static execution silent(const execution& where, device_choice device) {
    return {.device = device, .threads = where.threads, .memory_limit = where.memory_limit, .stop = where.stop};
  }

  /// Gives the compute time; 0 if the workload did not fit.
  double add_row(const snp_workload& work, const snp::model& system, snp_form form, backend& where,
                 double cpu_seconds) {
    const bool on_gpu = where.gpu() != nullptr;
    const char* device = on_gpu ? "gpu" : "cpu";
    const char* form_name = form == snp_form::dense ? "dense" : "sparse";
    voice_.progress(fmt::format("{}, {}, {}", work.name, form_name, device));
    std::vector<double> kernel_seconds;
    double seconds = 0;
    try {
      seconds = median_seconds(
          [&] {
            const snp_timing timing = work.perform(where, system, form);
            kernel_seconds.push_back(timing.kernel_seconds);
            return timing.compute_seconds;
          },
          settings_.runs, on_gpu ? 5 : 1);  // a GPU's first large search spends long on reserving memory
    } catch (const limit_error& cause) {
      voice_.warn(fmt::format("{} is left out on the {}: {}", work.name, on_gpu ? "GPU" : "CPU", cause.what()));
      return 0;
    }
    if (kernel_seconds.size() > 1) kernel_seconds.erase(kernel_seconds.begin());
    const bool timed_whole = work.experiment == "growth" && settings_.time_process;
    rows_.rows.push_back({work.name, std::uint64_t{system.neuron_names().size()}, system.rule_count(), form_name,
                          device, in_ms(median(kernel_seconds)), in_ms(seconds),
                          in_ms(timed_whole ? settings_.time_process(work.name, form, on_gpu) : 0),
                          cpu_seconds > 0 ? table::cell(cpu_seconds / seconds) : table::cell()});
    return seconds;
  }

  const snp_benchmark& settings_;
  job voice_;
  backend cpu_;
  bool with_cpu_;
  std::optional<backend> gpu_;
  table rows_{{"workload", "neurons", "rules", "form", "device", "kernel_ms", "compute_ms", "process_ms", "speedup"}};
};

}  // namespace

snp_benchmark_result run_snp_benchmark(const snp_benchmark& settings, const execution& where) {
  snp_lab lab(settings, where);
  for (const snp_workload& work : chosen_workloads(settings.workloads)) {
    std::optional<snp::model> system;
    try {
      system = work.build(where);
    } catch (const limit_error& cause) {
      job(where).warn(fmt::format("{} is left out: {}", work.name, cause.what()));
      continue;
    }
    if (work.experiment == "growth") lab.measure(work, *system, snp_form::dense);
    lab.measure(work, *system, snp_form::sparse);
  }
  return lab.finish();
}

void perform_once(const std::string& workload, snp_form form, const execution& where) {
  const std::vector<snp_workload> chosen = chosen_workloads({workload});
  if (chosen.size() != 1) throw input_error(in_quotes(workload) + " is not one workload");
  if (form == snp_form::dense && chosen[0].experiment != "growth") throw input_error(workload + " has no dense form");
  backend device(where);
  chosen[0].perform(device, chosen[0].build(where), form);
}

}  // namespace spikemine::bench
