#include "snp/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "snp/run/ensemble_runner.hpp"
#include "snp/run/simulation.hpp"
#include "snp/run/trace.hpp"

namespace spikemine::snp {
namespace {

/// The runs of a larger system are made one after another, each by the whole device.
constexpr std::uint32_t largest_small_system = 2048;

/// A step that takes the CPU less than this gains little from a GPU, whose barrier alone takes microseconds.
constexpr double slow_step_seconds = 30e-6;

void check_steps(const run_options& options) {
  if (options.steps > max_steps) throw input_error(fmt::format("a run has at most {} steps", with_commas(max_steps)));
}

/// Makes the runs of an ensemble, and adds them up.
class ensemble {
 public:
  ensemble(const network& system, const rule_tables& tables, const run_options& options, engine& device, job& host)
      : system_(system),
        options_{.steps = options.steps, .seed = options.seed},
        device_(device),
        host_(host),
        memory_(device),
        placed_(place(system, tables, memory_)),
        result_{.total_spikes = std::vector<std::uint64_t>(system.neuron_count())} {
    result_.total_anti_spikes.resize(system.initial_anti.size());
    if (system.neuron_count() > largest_small_system) return;
    const std::uint32_t* weights =
        memory_.adopt(system.outputs.empty() ? std::vector<std::uint32_t>(system.source_count())
                                             : train_weights(system, system.outputs[0]));
    runner_ = device.make_ensemble_runner({placed_, weights, options.seed, options.steps});
  }

  /// Makes some of the runs from `first` on, and says how many.
  std::uint32_t add_runs(std::uint32_t first, std::uint32_t most) {
    if (!runner_) {
      add_alone(first);
      return 1;
    }
    const stopwatch watch;
    std::vector<run_summary> summaries = runner_->run(first, std::min(most, runner_->batch_size()));
    result_.stepping_seconds += watch.seconds();
    for (std::uint32_t i = 0; i < summaries.size(); ++i) count(summaries[i], first + i);
    return summaries.size();
  }

  ensemble_result finish() {
    if (runner_) {
      const std::vector<std::uint64_t> totals = runner_->totals();
      result_.lost_spikes = totals.back();
      for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
        if (system_.is_environment(neuron)) continue;
        result_.total_spikes[neuron] = totals[neuron];
        if (system_.has_anti_spikes()) result_.total_anti_spikes[neuron] = totals[system_.neuron_count() + neuron];
      }
    }
    if (system_.outputs.empty()) result_.numbers.clear();
    return std::move(result_);
  }

 private:
  run_result run_alone(std::uint32_t run) {
    simulation running(system_, placed_, options_, run, device_, host_);
    while (running.advance()) host_.check_stop();
    return running.finish();
  }

  /// Alone, the run says where it overflows, unless only the environment's count did.
  [[noreturn]] void throw_overflow_of(std::uint32_t run) {
    run_alone(run);
    throw limit_error(fmt::format("an output's total would overflow: it is over {}", with_commas(max_spikes)));
  }

  void count(const run_summary& one, std::uint32_t run) {
    if (one.overflowed) throw_overflow_of(run);
    if (one.has_number) ++result_.numbers[one.number];
    result_.halted += one.halted ? 1 : 0;
  }

  void add_alone(std::uint32_t run) {
    const run_result one = run_alone(run);
    number_reader output(is_asynchronous(system_.mode));
    for (std::uint32_t step = 0; !one.outputs.empty() && step < one.steps; ++step) {
      output.see(step + 1, static_cast<signed_count>(one.outputs[0][step]));
    }
    count(output.summary(one.halted, false), run);
    std::ranges::transform(result_.total_spikes, one.spikes, result_.total_spikes.begin(), std::plus{});
    std::ranges::transform(result_.total_anti_spikes, one.anti_spikes, result_.total_anti_spikes.begin(), std::plus{});
    result_.lost_spikes += one.lost_spikes;
    result_.stepping_seconds += one.stepping_seconds;
  }

  const network& system_;
  run_options options_;
  engine& device_;
  job& host_;
  arena memory_;
  system_view placed_;
  std::unique_ptr<ensemble_runner> runner_;  // null for a large system
  ensemble_result result_;
};

}  // namespace

run_result run_once(const network& system, const run_options& options, const work_site& site) {
  check_steps(options);
  const rule_tables tables = compile_rules(system, table_detail::effects, site.host);
  arena memory(site.device);
  simulation running(system, place(system, tables, memory), options, 0, site.device, site.host);
  for (const stopwatch watch; running.advance();) {
    site.host.progress(fmt::format("step {}", with_commas(running.steps())));
    // Nobody knows when it will halt. Expect a few times as many steps as it has taken.
    const double taken = running.steps() + 1;
    const double step_seconds = watch.seconds() / taken;
    const double steps_left = std::min<double>(options.steps - running.steps(), 3 * taken);
    if (step_seconds > slow_step_seconds) site.expect(steps_left * step_seconds);
  }
  if (const run_totals& totals = running.totals(); totals.lost_spikes > 0) {
    site.host.warn(
        fmt::format("{} lost at closed neurons, the first at {} in step {}", counted(totals.lost_spikes, "spike"),
                    in_quotes(system.names[static_cast<neuron_id>(totals.first_loss)]), totals.first_loss >> 32));
  }
  run_result result = running.finish();
  if (options.trace) result.trace = trace_of(system, options.seed, result.steps, site.host);
  return result;
}

ensemble_result run_ensemble(const network& system, std::uint32_t runs, const run_options& options,
                             const work_site& site) {
  check_steps(options);
  if (options.trace || options.firings) throw input_error("a trace and firings are those of one run, not of many");
  if (!system.outputs.empty()) sole_output(system);
  const rule_tables tables = compile_rules(system, table_detail::effects, site.host);
  ensemble all(system, tables, options, site.device, site.host);
  const stopwatch watch;
  for (std::uint32_t done = 0; done < runs;) {
    done += all.add_runs(done, runs - done);
    site.host.progress(fmt::format("{} of {}", with_commas(done), counted(runs, "run")));
    // The first few milliseconds, in which threads start, say little about the rest.
    if (watch.seconds() > 0.02) site.expect(watch.seconds() / done * (runs - done));
  }
  ensemble_result result = all.finish();
  if (result.lost_spikes > 0) {
    site.host.warn(fmt::format("{} lost at closed neurons, over all runs", counted(result.lost_spikes, "spike")));
  }
  return result;
}

}  // namespace spikemine::snp
