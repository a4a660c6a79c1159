#include "snp/model/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include <spikemine/error.hpp>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace spikemine::snp {
namespace {

/// Inputs are numbered from here until the number of neurons is known.
constexpr source_id first_input = 1U << 31;

constexpr std::uint64_t max_train_length = 10'000'000;

// What each part takes at the peak of building, with a reader's index of names.
constexpr std::uint64_t neuron_bytes = 160;
constexpr std::uint64_t rule_bytes = 40;
constexpr std::uint64_t synapse_bytes = 28;

[[noreturn]] void throw_too_many(const char* elements) {
  throw limit_error(fmt::format("the system has more {} than the limit of {}", elements, with_commas(max_elements)));
}

[[noreturn]] void throw_too_large() {
  throw limit_error("the system does not fit in the memory budget; raise --memory-limit, or make it smaller");
}

std::uint64_t hash_of(std::span<const rule> rules) {
  std::uint64_t hash = 0;
  for (const rule& each : rules) {
    hash =
        mix(hash ^ (std::uint64_t{each.guard} << 32 | magnitude(each.consumed))) + (each.produced * 31U + each.delay);
  }
  return hash;
}

/// A guard over anti-spikes, as the same guard over spikes.
std::string without_anti_marks(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == 'a' && (i == 0 || text[i - 1] != '_')) {
      throw input_error(fmt::format("the guard {} has spikes and anti-spikes; write a rule for each", in_quotes(text)));
    }
    if (!text.substr(i).starts_with("_a")) plain += text[i];
  }
  return plain;
}

}  // namespace

spike_count checked_count(std::int64_t value, std::string_view what) {
  if (value >= 0 && value <= max_spikes) return value;
  throw input_error(fmt::format("{} is {}, but must be from 0 to {}", what, value, with_commas(max_spikes)));
}

signed_count checked_signed_count(std::int64_t value, std::string_view what) {
  if (value >= -std::int64_t{max_spikes} && value <= max_spikes) return static_cast<signed_count>(value);
  throw input_error(fmt::format("{} is {}, but the limit is {} of either kind", what, value, with_commas(max_spikes)));
}

void check_train_length(std::uint64_t steps) {
  if (steps <= max_train_length) return;
  throw input_error(fmt::format("an input train is longer than {} steps", with_commas(max_train_length)));
}

void network_builder::check_room(double neurons, double rules, double synapses) const {
  if (neurons > max_elements) throw_too_many("neurons");
  if (rules > max_elements) throw_too_many("rules");
  if (synapses > max_elements) throw_too_many("synapses");
  const double bytes = neurons * neuron_bytes + rules * rule_bytes + synapses * synapse_bytes;
  if (bytes > static_cast<double>(memory_left_)) throw_too_large();
}

void network_builder::spend(std::uint64_t bytes, std::size_t count, const char* elements) {
  if (count >= max_elements) throw_too_many(elements);
  if (bytes > memory_left_) throw_too_large();
  memory_left_ -= bytes;
}

guard_id network_builder::add_guard(std::string_view text, guard_syntax syntax) {
  const std::string key = static_cast<char>(syntax) + std::string(text);
  if (const auto known = guard_ids_.find(key); known != guard_ids_.end()) return known->second;
  const bool anti = syntax == guard_syntax::java && text.find("_a") != std::string_view::npos;
  count_set counts = compile_guard(anti ? without_anti_marks(text) : std::string(text), syntax);
  spend(counts.runs_between(0, 0) * sizeof(count_set::run) + 2 * text.size(), system_.guards.size(), "guards");
  system_.guards.push_back({std::move(counts), std::string(text), syntax, anti});
  return guard_ids_[key] = system_.guards.size() - 1;
}

std::uint32_t network_builder::add_rule_list(std::span<const rule> rules) {
  if (rules.empty()) return 0;
  const std::uint64_t hash = hash_of(rules);
  for (auto [known, end] = lists_by_hash_.equal_range(hash); known != end; ++known) {
    if (std::ranges::equal(rules, system_.rule_list(known->second))) return known->second;
  }
  spend(rules.size_bytes(), system_.rules.size() + rules.size(), "rules");
  system_.rules.insert(system_.rules.end(), rules.begin(), rules.end());
  system_.list_starts.push_back(system_.rules.size());
  return lists_by_hash_.emplace(hash, system_.list_count() - 1)->second;
}

neuron_id network_builder::add_neuron(std::string name, spike_count spikes, std::uint32_t rule_list) {
  spend(neuron_bytes + name.size(), system_.names.size(), "neurons");
  system_.names.push_back(std::move(name));
  system_.initial.push_back(spikes);
  if (system_.has_anti_spikes()) system_.initial_anti.push_back(0);
  system_.list_of.push_back(rule_list);
  return system_.neuron_count() - 1;
}

void network_builder::add_rule(neuron_id neuron, rule added) {
  if (added.consumed == 0) throw input_error("a rule must consume at least one spike");
  const guard& asked = system_.guards[added.guard];
  if (added.guard != exact_count && asked.anti != (added.consumed < 0)) {
    throw input_error(fmt::format("the guard {} is over {}, so the rule must consume those", in_quotes(asked.text),
                                  asked.anti ? "anti-spikes" : "spikes"));
  }
  const spike_count taken = magnitude(added.consumed);
  if (!asked.counts.empty() && asked.counts.least() == taken && !asked.counts.has_member_from(taken + 1)) {
    added.guard = exact_count;
  }
  if (added.consumed < 0 || added.produced < 0) system_.initial_anti.resize(system_.neuron_count());
  if (neuron >= loose_rules_.size()) loose_rules_.resize(system_.neuron_count());
  spend(rule_bytes - sizeof(rule), loose_rules_[neuron].size(), "rules");
  loose_rules_[neuron].push_back(added);
}

source_id network_builder::add_input(std::string name, std::vector<spike_count> train) {
  check_train_length(train.size());
  spend(neuron_bytes + train.size() * sizeof(spike_count), system_.inputs.size(), "inputs");
  system_.inputs.push_back({std::move(name), std::move(train)});
  return first_input + system_.inputs.size() - 1;
}

void network_builder::add_synapse(source_id source, neuron_id target, std::uint32_t weight) {
  spend(synapse_bytes, links_.size(), "synapses");
  if (weight > 0) links_.push_back({source, target, weight});
}

void network_builder::set_mode(firing_mode mode, std::uint32_t bound, std::vector<std::vector<neuron_id>> local_sets) {
  system_.mode = mode;
  system_.bound = bound;
  system_.local_sets = std::move(local_sets);
  for (std::vector<neuron_id>& set : system_.local_sets) sort_and_deduplicate(set);
}

void network_builder::finish_synapses() {
  std::vector<std::uint32_t>& starts = system_.synapse_starts;
  starts.assign(system_.source_count() + 1, 0);
  for (link& each : links_) {
    if (each.source >= first_input) each.source = each.source - first_input + system_.neuron_count();
    ++starts[each.source];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<synapse> grouped(links_.size());
  for (const link& each : std::views::reverse(links_)) grouped[--starts[each.source]] = {each.target, each.weight};
  links_ = std::vector<link>();

  system_.targets.reserve(grouped.size());
  system_.weights.reserve(grouped.size());
  for (source_id source = 0; source < system_.source_count(); ++source) {
    const std::span<synapse> own(grouped.begin() + starts[source], grouped.begin() + starts[source + 1]);
    if (!std::ranges::is_sorted(own, {}, &synapse::target)) std::ranges::sort(own, {}, &synapse::target);
    starts[source] = system_.targets.size();
    for (const synapse& each : own) {
      if (system_.targets.size() == starts[source] || system_.targets.back() != each.target) {
        system_.targets.push_back(each.target);
        system_.weights.push_back(each.weight);
      } else if (on_repeat_) {
        on_repeat_(system_.names.at(source), system_.names[each.target]);
      } else {
        system_.weights.back() = checked_count(std::int64_t{system_.weights.back()} + each.weight, "a summed weight");
      }
    }
  }
  starts.back() = system_.targets.size();
  if (std::ranges::count(system_.weights, 1U) == std::ssize(system_.weights)) {
    system_.weights = std::vector<std::uint32_t>();
  }
}

network network_builder::finish() && {
  if (system_.names.empty()) throw input_error("the system has no neurons");
  for (neuron_id neuron = 0; neuron < loose_rules_.size(); ++neuron) {
    const std::vector<rule> rules = std::move(loose_rules_[neuron]);
    if (!rules.empty()) system_.list_of[neuron] = add_rule_list(rules);
  }
  finish_synapses();
  add_outputs(system_, outputs_);
  check_inflow(system_);
  return std::move(system_);
}

}  // namespace spikemine::snp
