#include "snp/model/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

std::string spikes_text(signed_count count) {
  const char* letter = count < 0 ? "_a" : "a";
  return magnitude(count) == 1 ? letter : fmt::format("{}^{}", letter, magnitude(count));
}

}  // namespace

void sort_and_deduplicate(std::vector<neuron_id>& neurons) {
  std::ranges::sort(neurons);
  neurons.erase(std::ranges::unique(neurons).begin(), neurons.end());
}

bool network::is_environment(neuron_id neuron) const { return std::ranges::binary_search(environment, neuron); }

bool network::is_output(neuron_id neuron) const { return std::ranges::binary_search(outputs, neuron); }

std::uint32_t network::input_length() const {
  std::size_t longest = 0;
  for (const input& each : inputs) longest = std::max(longest, each.train.size());
  return longest;
}

std::vector<spike_count> take_anti_spikes(std::span<spike_count> counts) {
  std::vector<spike_count> anti(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > max_spikes) anti[i] = -std::exchange(counts[i], 0);
  }
  return anti;
}

std::vector<spike_count> initial_counts(const network& system) {
  std::vector<spike_count> counts = system.initial;
  for (std::size_t i = 0; i < system.initial_anti.size(); ++i) counts[i] -= system.initial_anti[i];
  return counts;
}

state initial_state(const network& system) { return {.spikes = system.initial, .anti_spikes = system.initial_anti}; }

void set_initial_count(network& system, neuron_id neuron, signed_count count) {
  if (count < 0 || system.has_anti_spikes()) {
    system.initial_anti.resize(system.neuron_count());
    system.initial_anti[neuron] = std::max(-count, 0);
  }
  system.initial[neuron] = std::max(count, 0);
}

neuron_id find_neuron(const network& system, std::string_view name) {
  const auto found = std::ranges::find(system.names, name);
  if (found != system.names.end()) return found - system.names.begin();
  throw input_error(fmt::format("{} is not a neuron{}", in_quotes(name), did_you_mean(name, system.names)));
}

neuron_id sole_output(const network& system) {
  if (system.outputs.size() == 1) return system.outputs[0];
  throw input_error(
      fmt::format("a number is read from one output, and this system has {}; name it with --output-neuron",
                  counted(system.outputs.size(), "output")));
}

void add_outputs(network& system, std::span<const neuron_id> neurons) {
  for (const neuron_id neuron : neurons) {
    system.outputs.push_back(neuron);
    if (!system.rules_of(neuron).empty()) continue;
    system.environment.push_back(neuron);
    set_initial_count(system, neuron, 0);
  }
  sort_and_deduplicate(system.outputs);
  sort_and_deduplicate(system.environment);
}

std::vector<spike_count> largest_emissions(const network& system) {
  std::vector<spike_count> by_list(system.list_count());
  for (std::uint32_t list = 0; list < by_list.size(); ++list) {
    for (const rule& each : system.rule_list(list)) by_list[list] = std::max(by_list[list], magnitude(each.produced));
  }
  std::vector<spike_count> largest;
  largest.reserve(system.source_count());
  for (const std::uint32_t list : system.list_of) largest.push_back(by_list[list]);
  for (const input& each : system.inputs) largest.push_back(each.train.empty() ? 0 : std::ranges::max(each.train));
  return largest;
}

std::vector<spike_count> largest_inflows(const network& system) {
  const std::vector<spike_count> largest = largest_emissions(system);
  std::vector<spike_count> inflow(system.neuron_count());
  for (source_id source = 0; source < largest.size(); ++source) {
    system.for_each_synapse(source, [&](synapse link) {
      const std::uint64_t total = inflow[link.target] + std::uint64_t{link.weight} * largest[source];
      if (total > max_spikes) {
        throw limit_error(fmt::format("neuron {} could overflow: over {} spikes can reach it in one step",
                                      in_quotes(system.names[link.target]), with_commas(max_spikes)));
      }
      inflow[link.target] = total;
    });
  }
  return inflow;
}

void check_inflow(const network& system) { largest_inflows(system); }

std::vector<std::uint32_t> signals_for(const network& system, std::span<const neuron_id> watched) {
  std::vector<std::uint32_t> signals(system.source_count());
  for (std::size_t i = 0; i < watched.size(); ++i) {
    signals[watched[i]] |= 1U << i;
    if (!system.rules_of(watched[i]).empty()) continue;
    for (source_id source = 0; source < signals.size(); ++source) {
      system.for_each_synapse(source, [&](synapse link) {
        if (link.target == watched[i]) signals[source] |= 1U << i;
      });
    }
  }
  return signals;
}

std::vector<std::uint32_t> train_weights(const network& system, neuron_id watched) {
  std::vector<std::uint32_t> weights(system.source_count());
  if (!system.rules_of(watched).empty()) {
    weights[watched] = 1;
    return weights;
  }
  for (source_id source = 0; source < weights.size(); ++source) {
    system.for_each_synapse(source, [&](synapse link) {
      if (link.target == watched) weights[source] = link.weight;
    });
  }
  return weights;
}

std::vector<rule_number> first_rule_numbers(const network& system) {
  std::vector<rule_number> firsts{1};
  for (const std::uint32_t list : system.list_of) firsts.push_back(firsts.back() + system.rule_list(list).size());
  return firsts;
}

std::string rule_text(const network& system, const rule& described) {
  return fmt::format("{}{} -> {}{}", described.guard == exact_count ? "" : system.guards[described.guard].text + "/",
                     spikes_text(described.consumed), described.produced == 0 ? "0" : spikes_text(described.produced),
                     described.delay == 0 ? "" : fmt::format("; {}", described.delay));
}

void throw_overflow(const network& system, neuron_id neuron, std::uint64_t step) {
  throw limit_error(fmt::format("neuron {} would overflow in step {}: it cannot hold more than {} spikes",
                                in_quotes(system.names[neuron]), with_commas(step), with_commas(max_spikes)));
}

}  // namespace spikemine::snp
