#include "snp/run/trace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "snp/engine/mode_view.hpp"
#include "snp/model/walk.hpp"

namespace spikemine::snp {
namespace {

std::vector<rule_number> draw_rules(const walk& path, const mode_view& mode, const random_chooser& choose,
                                    std::uint32_t step) {
  const std::size_t neurons = path.current().spikes.size();
  std::vector<std::vector<rule_number>> options(neurons);
  std::vector<neuron_contents> contents(neurons);
  std::uint64_t highest_rank = 0;
  for (neuron_id neuron = 0; neuron < neurons; ++neuron) {
    options[neuron] = path.applicable(neuron);
    if (options[neuron].empty()) continue;
    contents[neuron] = {static_cast<spike_count>(count_in(path.current(), neuron)), 0, path.waited(neuron)};
    highest_rank = std::max(highest_rank, mode.rank(choose, step, neuron, contents[neuron].count));
  }
  for (std::uint32_t group = 0; group < mode.group_count; ++group) {
    mode.poll(
        group, choose, step, [&](neuron_id neuron) { return !options[neuron].empty(); },
        [&](neuron_id neuron, std::uint32_t note) { contents[neuron].pending = note; });
  }
  std::vector<rule_number> drawn;
  for (neuron_id neuron = 0; neuron < neurons; ++neuron) {
    if (options[neuron].empty() || !mode.takes_turn(choose, step, neuron, highest_rank, contents[neuron])) continue;
    drawn.push_back(options[neuron][choose(step, neuron, options[neuron].size())]);
  }
  return drawn;
}

}  // namespace

computation trace_of(const network& system, std::uint32_t seed, std::uint32_t steps, job& host) {
  // With room to show each step's state and spiking vector as text.
  const std::uint64_t bytes_per_step = 64ULL * system.neuron_count() + 8 * first_rule_numbers(system).back() + 512;
  if (steps > host.memory_budget() / bytes_per_step) {
    throw limit_error(fmt::format("a trace of {} does not fit in memory; lower --steps", counted(steps, "step")));
  }
  const std::unique_ptr<engine> cpu = make_cpu_engine(host);
  arena memory(*cpu);
  const mode_view mode = place_mode(system, memory);
  walk path(system);
  computation trace{.states = {path.current()}};
  for (std::uint32_t step = 1; step <= steps; ++step) {
    host.check_stop();
    path.apply(trace.rules.emplace_back(draw_rules(path, mode, {seed, 0}, step)));
    trace.states.push_back(path.current());
  }
  return trace;
}

}  // namespace spikemine::snp
