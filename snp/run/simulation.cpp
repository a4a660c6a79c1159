#include "snp/run/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>

#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace spikemine::snp {
namespace {

/// Steps between looks at the host: few enough to stop soon, and for their outputs to need little memory.
std::uint32_t batch_for(const network& system, const run_options& options) {
  if (options.firings) return 1;
  const std::uint64_t work = system.source_count() + system.targets.size() / 16;
  const std::uint64_t steps = std::min((1U << 27) / work, (1U << 14) / (system.outputs.size() + 1));
  return std::clamp<std::uint64_t>(steps, 1, 2048);
}

std::uint8_t* place_statuses(const network& system, engine& device, arena& memory) {
  std::vector<std::uint8_t> statuses(system.source_count(), awake);
  for (const neuron_id neuron : system.outputs) statuses[neuron] |= recorded;
  for (const neuron_id neuron : system.environment) statuses[neuron] |= environment;
  auto* placed = memory.allocate<std::uint8_t>(statuses.size());
  device.copy(statuses.data(), placed, statuses.size());
  return placed;
}

}  // namespace

simulation::simulation(const network& system, const system_view& placed, const run_options& options, std::uint64_t run,
                       engine& device, const job& host)
    : system_(system),
      options_(options),
      device_(device),
      host_(host),
      batch_(batch_for(system, options)),
      memory_(device),
      view_{.system = placed,
            .choose = {options.seed, run},
            .states = memory_.allocate<neuron_state>(system.source_count()),
            .countdowns = memory_.allocate<countdown>(system.neuron_count()),
            .statuses = place_statuses(system, device, memory_),
            .output_count = static_cast<std::uint32_t>(system.outputs.size()),
            .outputs = memory_.mirror(system.outputs),
            .trains = memory_.allocate<spike_count>(batch_ * system.outputs.size())},
      stepper_(device.make_stepper(view_)) {
  result_.outputs.resize(system.outputs.size());
}

bool simulation::advance() {
  // The visit after the last step takes in its spikes, and shows whether the system could go on.
  const std::uint32_t before = visits_;
  const std::uint32_t wanted = std::min(batch_, options_.steps + 1 - before);
  const stopwatch watch;
  totals_ = stepper_->advance(before + 1, wanted);
  result_.stepping_seconds += watch.seconds();
  if (totals_.first_overflow != never) {
    throw_overflow(system_, static_cast<neuron_id>(totals_.first_overflow), totals_.first_overflow >> 32);
  }
  result_.halted = totals_.last_active_step < before + wanted;
  visits_ = result_.halted ? totals_.last_active_step + 1 : before + wanted;
  record_outputs(visits_ - before);
  const bool goes_on = !result_.halted && visits_ <= options_.steps;
  if (goes_on && options_.firings) record_firings();
  return goes_on;
}

void simulation::record_outputs(std::uint32_t rows) {
  const std::size_t columns = result_.outputs.size();
  if (columns == 0) return;
  if (std::uint64_t{visits_} * columns > host_.memory_budget() / (2 * sizeof(spike_count))) {
    throw limit_error(
        fmt::format("the output trains outgrew the memory budget in step {}; lower --steps", with_commas(visits_)));
  }
  const std::vector<spike_count> trains = device_.read(view_.trains, rows * columns);
  for (std::size_t i = 0; i < trains.size(); ++i) result_.outputs[i % columns].push_back(trains[i]);
}

void simulation::record_firings() {
  const std::vector<spike_count> sent = stepper_->read(neuron_quantity::sent);
  for (neuron_id neuron = 0; neuron < sent.size(); ++neuron) {
    if (sent[neuron] == 0) continue;
    firing_times_.push_back(visits_ * millisecond);
    firing_neurons_.push_back(neuron);
  }
  if (firing_times_.size() > std::min<std::uint64_t>(recording::max_spikes, host_.memory_budget() / 48)) {
    throw limit_error(
        fmt::format("the firings outgrew the memory budget in step {}; lower --steps", with_commas(visits_)));
  }
}

run_result simulation::finish() {
  result_.steps = steps();
  result_.spikes = stepper_->read(neuron_quantity::count);
  result_.lost_spikes = totals_.lost_spikes;
  for (std::size_t i = 0; i < result_.outputs.size(); ++i) {
    // What a neuron receives in one step is seen by its visit in the next.
    std::vector<spike_count>& train = result_.outputs[i];
    train.erase(system_.is_environment(system_.outputs[i]) ? train.begin() : train.end() - 1);
    if (system_.has_anti_spikes()) result_.anti_outputs.push_back(take_anti_spikes(train));
  }
  if (system_.has_anti_spikes()) result_.anti_spikes = take_anti_spikes(result_.spikes);
  if (options_.firings) {
    std::vector<channel> channels;
    channels.reserve(system_.neuron_count());
    for (const std::string& name : system_.names) channels.push_back({name});
    result_.firings = recording(std::move(channels), std::move(firing_times_), std::move(firing_neurons_));
  }
  return std::move(result_);
}

}  // namespace spikemine::snp
