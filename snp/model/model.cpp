#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>
#include <spikemine/snp_model.hpp>

#include "core/text.hpp"
#include "snp/model/builder.hpp"
#include "snp/model/modes.hpp"
#include "snp/model/network.hpp"
#include "snp/model/state_text.hpp"

namespace spikemine::snp {
namespace {

neuron_id neuron_with_count(const network& system, std::string_view name) {
  const neuron_id found = find_neuron(system, name);
  if (system.is_environment(found)) throw input_error(in_quotes(name) + " is an output, and holds no spikes");
  return found;
}

/// A new input with one synapse of weight 1.
void add_input(network& system, neuron_id target) {
  system.inputs.push_back({system.names[target], {}});
  system.targets.push_back(target);
  if (!system.weights.empty()) system.weights.push_back(1);
  system.synapse_starts.push_back(system.targets.size());
}

}  // namespace

model::model(network definition) : network_(std::make_unique<network>(std::move(definition))) {}
model::model(const model& other) : model(*other.network_) {}
model::model(model&& other) noexcept = default;
model::~model() = default;

model& model::operator=(model other) noexcept {
  network_.swap(other.network_);
  return *this;
}

std::span<const std::string> model::neuron_names() const { return network_->names; }
std::span<const spike_count> model::initial_spikes() const { return network_->initial; }
std::span<const spike_count> model::initial_anti_spikes() const { return network_->initial_anti; }
firing_mode model::mode() const { return network_->mode; }
std::span<const neuron_id> model::outputs() const { return network_->outputs; }
bool model::is_environment(neuron_id neuron) const { return network_->is_environment(neuron); }
rule_number model::rule_count() const { return first_rule_numbers(*network_).back() - 1; }

std::vector<std::string> model::describe_rules(std::span<const rule_number> rules) const {
  const std::vector<rule_number> firsts = first_rule_numbers(*network_);
  std::vector<std::string> texts;
  for (const rule_number number : rules) {
    if (number == 0 || number >= firsts.back()) throw input_error(fmt::format("there is no rule {}", number));
    const neuron_id neuron = std::ranges::upper_bound(firsts, number) - firsts.begin() - 1;
    const rule& described = network_->rules_of(neuron)[number - firsts[neuron]];
    texts.push_back(network_->names[neuron] + ": " + rule_text(*network_, described));
  }
  return texts;
}

std::string model::describe_state(const state& current) const { return state_text(*network_, current); }
state model::parse_state(std::string_view text) const { return parse_state_text(*network_, text); }

void model::set_spikes(std::string_view neuron, spike_count spikes) {
  const neuron_id found = neuron_with_count(*network_, neuron);
  set_initial_count(*network_, found, static_cast<signed_count>(checked_count(spikes, "a count of spikes")));
}

void model::set_anti_spikes(std::string_view neuron, spike_count anti_spikes) {
  const neuron_id found = neuron_with_count(*network_, neuron);
  if (!network_->has_anti_spikes()) throw input_error("the count is negative, but the system has no anti-spikes");
  set_initial_count(*network_, found, -static_cast<signed_count>(checked_count(anti_spikes, "a count of anti-spikes")));
}

void model::set_mode(firing_mode chosen, std::optional<std::uint32_t> bound,
                     std::span<const std::vector<std::string>> sets) {
  const bool bounded = chosen == firing_mode::bounded;
  const bool local = chosen == firing_mode::locally_synchronous;
  if (bound && !bounded) throw input_error("only the bounded mode takes a bound, and this is " + name_of(chosen));
  if (!sets.empty() && !local) {
    throw input_error("only the locally-synchronous mode takes sets of neurons, and this is " + name_of(chosen));
  }
  const std::uint32_t steps = checked_count(bound.value_or(network_->bound), "the bound");
  if (bounded && steps < 2) throw input_error("the bounded mode needs a bound of 2 steps or more; give --bound");
  if (local && sets.empty() && network_->local_sets.empty()) {
    throw input_error("the locally-synchronous mode needs sets of neurons; give each with --local-set");
  }
  std::vector<std::vector<neuron_id>> found(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const std::string& name : sets[i]) found[i].push_back(find_neuron(*network_, name));
    sort_and_deduplicate(found[i]);
  }
  network_->mode = chosen;
  network_->bound = steps;
  if (!found.empty()) network_->local_sets = std::move(found);
}

void model::set_input(std::string_view name, std::vector<spike_count> train) {
  check_train_length(train.size());
  std::vector<input>& inputs = network_->inputs;
  const std::size_t index = std::ranges::find(inputs, name, &input::name) - inputs.begin();
  if (index == inputs.size()) {
    const auto neuron = std::ranges::find(network_->names, name);
    if (neuron == network_->names.end()) {
      std::vector<std::string> known;
      known.reserve(inputs.size());
      for (const input& each : inputs) known.push_back(each.name);
      throw input_error(fmt::format("{} is not an input or a neuron ({}){}", in_quotes(name),
                                    known.empty() ? "the system has no inputs" : "the inputs are " + some_of(known),
                                    did_you_mean(name, known.empty() ? network_->names : known)));
    }
    add_input(*network_, neuron - network_->names.begin());
  }
  inputs[index].train.swap(train);
  try {
    check_inflow(*network_);
  } catch (const limit_error&) {
    inputs[index].train.swap(train);
    throw;
  }
}

void model::set_outputs(std::span<const std::string> neurons) {
  std::vector<neuron_id> chosen;
  for (const std::string& name : neurons) chosen.push_back(find_neuron(*network_, name));
  network_->outputs.clear();
  network_->environment.clear();
  add_outputs(*network_, chosen);
}

}  // namespace spikemine::snp
