#include "bench/mining_lab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "bench/measure.hpp"

namespace spikemine::bench {
namespace {

constexpr std::size_t wanted_episodes = 2000;

execution silent_on_cpu(execution where) {
  where.device = device_choice::cpu;
  where.on_progress = nullptr;
  return where;
}

bool are_equal(const episode_set& a, const episode_set& b) {
  if (a.size() != b.size()) return false;
  episode from_a;
  episode from_b;
  for (std::size_t i = 0; i < a.size(); ++i) {
    a.get(i, from_a);
    b.get(i, from_b);
    if (from_a != from_b || a.count(i) != b.count(i)) return false;
  }
  return true;
}

}  // namespace

std::string contender::name() const {
  return fmt::format("{}, {}", name_of(engine), where->gpu() != nullptr ? "GPU" : "CPU");
}

mining_lab::mining_lab(const execution& where, unsigned runs)
    : on_cpu_(silent_on_cpu(where)), runs_(runs), cpu_(on_cpu_) {
  if (where.device == device_choice::cpu) return;
  execution on_gpu = on_cpu_;
  on_gpu.device = where.device;
  gpu_.emplace(on_gpu);
  gpu_->consider_gpu(std::numeric_limits<double>::infinity());
  if (gpu_->gpu() != nullptr) return;
  gpu_.reset();
  cpu_.host().warn("no usable GPU, so only the CPU's rows are measured");
}

std::vector<backend*> mining_lab::devices() { return gpu_ ? std::vector{&*gpu_, &cpu_} : std::vector{&cpu_}; }

std::string mining_lab::machine() {
  return describe_machine(cpu_.host().threads().size(), gpu_ ? gpu_->device_name() : "");
}

workload mining_lab::prepare(const recording& spikes, mining_options options) {
  if (options.min_count > 0) return {&spikes, options, mine_on(cpu_, spikes, options).episodes};
  if (!options.max_size) options.max_size = 8;
  for (options.min_count = spikes.size() / 8 + 2;; options.min_count = options.min_count * 7 / 8) {
    episode_set answer = mine_on(cpu_, spikes, options).episodes;
    if (answer.size() >= wanted_episodes || options.min_count <= 2) return {&spikes, options, std::move(answer)};
  }
}

timing mining_lab::time(const workload& work, const contender& who) {
  mining_options options = work.options;
  options.engine = who.engine;
  options.preelim = who.preelim;
  std::vector<std::vector<level_report>> runs;
  const auto run_once = [&] {
    mining_result result = mine_on(*who.where, *work.spikes, options);
    if (!are_equal(result.episodes, work.answer))
      throw std::logic_error(who.name() + " disagrees with lists on the CPU");
    runs.push_back(std::move(result.levels));
    return result.run.compute_seconds;
  };
  timing medians{median_seconds(run_once, runs_), runs.back()};
  if (runs.size() > 1) runs.erase(runs.begin());  // the warm-up
  for (std::size_t level = 0; level < medians.levels.size(); ++level) {
    std::vector<double> seconds(runs.size());
    std::ranges::transform(runs, seconds.begin(), [&](const auto& levels) { return levels[level].seconds; });
    medians.levels[level].seconds = median(seconds);
  }
  return medians;
}

void mining_lab::add_lists(figure& measured, const workload& work, double at, const std::string& prefix) {
  for (backend* device : devices()) {
    const contender who{device, mining_engine::lists};
    measured.add(prefix + who.name(), at, 1000 * time(work, who).seconds);
  }
}

}  // namespace spikemine::bench
