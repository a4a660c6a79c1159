#include "snp/model/walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::snp {
namespace {

bool is_closed(const state& current, neuron_id neuron) {
  return std::ranges::binary_search(current.closed, neuron, {}, &state::closed_neuron::neuron);
}

[[noreturn]] void throw_must_fire(const network& system, neuron_id neuron, std::string_view why = {}) {
  throw input_error(fmt::format("neuron {} must use a rule{}", in_quotes(system.names[neuron]), why));
}

}  // namespace

walk::walk(const network& system)
    : system_(system), first_rules_(first_rule_numbers(system)), current_(initial_state(system)) {}

std::vector<rule_number> walk::applicable(neuron_id neuron) const {
  std::vector<rule_number> found;
  const signed_count count = count_in(current_, neuron);
  if (count == 0 || is_closed(current_, neuron)) return found;
  const std::span<const rule> rules = system_.rules_of(neuron);
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (system_.applies(rules[i], count)) found.push_back(first_rules_[neuron] + i);
  }
  return found;
}

std::uint32_t walk::waited(neuron_id neuron) const {
  const auto found = std::ranges::lower_bound(current_.waiting, neuron, {}, &state::waiting_neuron::neuron);
  return found != current_.waiting.end() && found->neuron == neuron ? found->steps : 0;
}

bool walk::halted() const {
  if (!current_.closed.empty() || current_.input_position < system_.input_length()) return false;
  for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) {
    if (!applicable(neuron).empty()) return false;
  }
  return true;
}

void walk::apply(std::span<const rule_number> rules) {
  const std::vector<part> parts = parts_in(rules);
  check_mode(parts);
  ++steps_;
  sent_.assign(system_.source_count(), 0);
  fire(rules);
  for (std::size_t i = 0; i < system_.inputs.size(); ++i) {
    const std::vector<spike_count>& train = system_.inputs[i].train;
    if (current_.input_position >= train.size()) continue;
    sent_[system_.neuron_count() + i] = static_cast<signed_count>(train[current_.input_position]);
  }
  current_.input_position = std::min(current_.input_position + 1, system_.input_length());
  deliver();
  if (system_.mode == firing_mode::bounded) count_waits(parts);
}

std::vector<walk::part> walk::parts_in(std::span<const rule_number> rules) const {
  std::vector<part> parts(system_.neuron_count(), part::unable);
  for (neuron_id neuron = 0; neuron < parts.size(); ++neuron) {
    const std::vector<rule_number> options = applicable(neuron);
    if (!rules.empty() && std::ranges::binary_search(options, rules[0])) {
      parts[neuron] = part::fires;
      rules = rules.subspan(1);
    } else if (!options.empty()) {
      parts[neuron] = part::waits;
    }
  }
  if (!rules.empty()) throw input_error(fmt::format("rule {} cannot be used", rules[0]));
  return parts;
}

void walk::check_mode(const std::vector<part>& parts) const {
  if (is_sequential(system_.mode)) return check_sequential(parts);
  for (neuron_id neuron = 0; neuron < parts.size(); ++neuron) {
    if (parts[neuron] != part::waits) continue;
    if (system_.mode == firing_mode::synchronous) throw_must_fire(system_, neuron);
    if (system_.mode == firing_mode::bounded && waited(neuron) + 1 >= system_.bound) {
      throw_must_fire(system_, neuron, ": it has waited as long as it may");
    }
  }
  if (system_.mode != firing_mode::locally_synchronous) return;
  for (const std::vector<neuron_id>& set : system_.local_sets) {
    const auto one_that = [&](part does) {
      return std::ranges::find(set, does, [&](neuron_id neuron) { return parts[neuron]; });
    };
    if (one_that(part::fires) != set.end() && one_that(part::waits) != set.end()) {
      throw_must_fire(system_, *one_that(part::waits), ": another of its set does");
    }
  }
}

void walk::check_sequential(const std::vector<part>& parts) const {
  using enum firing_mode;
  const firing_mode mode = system_.mode;
  const auto held = [&](neuron_id neuron) { return magnitude(count_in(current_, neuron)); };
  std::vector<neuron_id> able;
  for (neuron_id neuron = 0; neuron < parts.size(); ++neuron) {
    if (parts[neuron] != part::unable) able.push_back(neuron);
  }
  if (able.empty()) return;
  const bool by_most = mode == max_sequential || mode == max_pseudo_sequential;
  const spike_count wanted = held(by_most ? std::ranges::max(able, {}, held) : std::ranges::min(able, {}, held));
  const bool all_of_them = mode == max_pseudo_sequential || mode == min_pseudo_sequential;
  for (const neuron_id neuron : able) {
    const bool in_turn = mode == sequential || held(neuron) == wanted;
    if (in_turn && all_of_them && parts[neuron] == part::waits) throw_must_fire(system_, neuron);
    if (!in_turn && parts[neuron] == part::fires) {
      throw input_error(fmt::format("neuron {} may not fire, since another that can has {} spikes",
                                    in_quotes(system_.names[neuron]), by_most ? "more" : "fewer"));
    }
  }
  if (!all_of_them && std::ranges::count(parts, part::fires) != 1) {
    throw input_error("exactly one neuron must use a rule");
  }
}

neuron_id walk::owner_of(rule_number number) const {
  return std::ranges::upper_bound(first_rules_, number) - first_rules_.begin() - 1;
}

void walk::fire(std::span<const rule_number> rules) {
  std::vector<state::closed_neuron> closed;
  for (state::closed_neuron waiting : current_.closed) {
    if (--waiting.steps_left > 0) closed.push_back(waiting);
    if (waiting.steps_left == 0) sent_[waiting.neuron] = pending_in(waiting);
  }
  for (const rule_number number : rules) {
    const neuron_id neuron = owner_of(number);
    const rule& used = system_.rules_of(neuron)[number - first_rules_[neuron]];
    set_count(neuron, count_in(current_, neuron) - used.consumed);
    if (used.delay > 0) closed.push_back({neuron, used.delay, magnitude(used.produced), used.produced < 0});
    if (used.delay == 0) sent_[neuron] = used.produced;
  }
  std::ranges::sort(closed, {}, &state::closed_neuron::neuron);
  current_.closed = std::move(closed);
}

void walk::deliver() {
  received_.assign(system_.neuron_count(), 0);
  reached_.assign(system_.neuron_count(), false);
  for (source_id source = 0; source < sent_.size(); ++source) {
    if (sent_[source] == 0) continue;
    system_.for_each_synapse(source, [&](synapse link) {
      received_[link.target] += sent_[source] * static_cast<signed_count>(link.weight);
      reached_[link.target] = true;
    });
  }
  for (neuron_id neuron = 0; neuron < received_.size(); ++neuron) {
    if (received_[neuron] == 0 || system_.is_environment(neuron)) continue;
    if (is_closed(current_, neuron)) {
      lost_spikes_ += magnitude(received_[neuron]);
    } else {
      set_count(neuron, std::int64_t{count_in(current_, neuron)} + received_[neuron]);
    }
  }
}

void walk::count_waits(const std::vector<part>& parts) {
  std::vector<state::waiting_neuron> waiting;
  for (neuron_id neuron = 0; neuron < parts.size(); ++neuron) {
    if (parts[neuron] == part::waits && received_[neuron] == 0) waiting.push_back({neuron, waited(neuron) + 1});
  }
  current_.waiting = std::move(waiting);
}

void walk::set_count(neuron_id neuron, std::int64_t count) {
  if (std::abs(count) > max_spikes) throw_overflow(system_, neuron, steps_);
  current_.spikes[neuron] = std::max<std::int64_t>(count, 0);
  if (system_.has_anti_spikes()) current_.anti_spikes[neuron] = std::max<std::int64_t>(-count, 0);
}

}  // namespace spikemine::snp
