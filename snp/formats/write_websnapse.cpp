#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include <spikemine/error.hpp>

#include "core/json_string.hpp"
#include "core/text.hpp"
#include "snp/formats/websnapse.hpp"
#include "snp/formats/write.hpp"
#include "snp/model/guard.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::snp {
namespace {

std::string websnapse_spikes(spike_count count) { return count == 1 ? "a" : fmt::format("a^{{{}}}", count); }

std::string digits_of(const input& written) {
  std::string digits;
  for (const spike_count count : written.train) {
    if (count > 9) {
      throw input_error(fmt::format("WebSnapse cannot express {} spikes in one step of the input {}: it has one digit",
                                    count, in_quotes(written.name)));
    }
    digits += static_cast<char>('0' + count);
  }
  return digits;
}

void check_standard(const network& system) {
  if (system.has_anti_spikes()) throw input_error("WebSnapse cannot express anti-spikes; P-Lingua can");
  if (system.mode == firing_mode::synchronous) return;
  throw input_error(fmt::format("WebSnapse cannot express the {} mode; P-Lingua can", name_of(system.mode)));
}

void warn_of_reloaded(const network& system, const job& host) {
  if (std::ranges::any_of(system.rules, [](const rule& each) { return each.produced == 0 && each.delay > 0; })) {
    host.warn("WebSnapse Reloaded refuses a rule that forgets with a delay; spikemine reads it");
  }
  bool loops = false;
  for (neuron_id neuron = 0; neuron < system.neuron_count(); ++neuron) {
    system.for_each_synapse(neuron, [&](synapse link) { loops = loops || link.target == neuron; });
  }
  if (loops) host.warn("WebSnapse Reloaded ignores a synapse from a neuron to itself; spikemine does not");
}

/// WebSnapse's inputs and outputs are neurons of their own. Those that the system lacks come last, so that the others
/// keep their numbers, and with them their random choices.
class websnapse_writer {
 public:
  websnapse_writer(const network& system, const text_sink& write, const job& host)
      : system_(system), write_(write), host_(host), guards_(system.guards.size()) {
    for (const input& each : system.inputs) trains_.push_back(digits_of(each));
    guards_[exact_count] = {""};
    for (guard_id id = exact_count + 1; id < guards_.size(); ++id) {
      guards_[id] = guard_alternatives(system.guards[id].counts, guard_syntax::powers);
      for (std::string& alternative : guards_[id]) alternative += '/';
    }
    if (std::ranges::any_of(guards_, [](const auto& alternatives) { return alternatives.size() > 1; })) {
      host.warn("WebSnapse cannot express a union in a guard, so such a rule is written as one rule for each part");
    }
    warn_of_reloaded(system, host);
    name_environment();
  }

  void write() {
    write_("{\n  \"neurons\": [");
    for (neuron_id neuron = 0; neuron < system_.neuron_count(); ++neuron) write_neuron(neuron);
    for (std::size_t i = 0; i < trains_.size(); ++i) write_node(input_ids_[i], "input", '"' + trains_[i] + '"');
    for (const auto& [neuron, id] : added_outputs_) write_node(id, "output", "\"\"");
    write_("\n  ],\n  \"synapses\": [");
    items_ = 0;
    for (source_id source = 0; source < system_.source_count(); ++source) {
      host_.check_stop();
      const bool is_input = source >= system_.neuron_count();
      const std::string& from = is_input ? input_ids_[source - system_.neuron_count()] : system_.names[source];
      system_.for_each_synapse(source,
                               [&](synapse link) { write_synapse(from, system_.names[link.target], link.weight); });
    }
    for (const auto& [neuron, id] : added_outputs_) write_synapse(system_.names[neuron], id, 1);
    write_("\n  ]\n}\n");
  }

 private:
  void name_environment() {
    if (system_.inputs.empty() && system_.outputs == system_.environment) return;
    std::unordered_set<std::string> taken(system_.names.begin(), system_.names.end());
    const auto fresh = [&](const std::string& name, std::string_view prefix, std::string_view role) {
      std::string id = name;
      while (!taken.insert(id).second) id = fmt::format("{}_{{{}}}", prefix, id);
      if (id != name) {
        host_.warn(fmt::format("in WebSnapse an {} is a neuron of its own: that of {} is named {}", role,
                               in_quotes(name), in_quotes(id)));
      }
      return id;
    };
    for (const input& each : system_.inputs) input_ids_.push_back(fresh(each.name, "in", "input"));
    for (const neuron_id neuron : system_.outputs) {
      if (!system_.is_environment(neuron)) {
        added_outputs_.emplace_back(neuron, fresh(system_.names[neuron], "env", "output"));
      }
    }
  }

  void write_neuron(neuron_id neuron) {
    host_.check_stop();
    if (system_.is_environment(neuron)) {
      return write_node(system_.names[neuron], "output", "\"\"");
    }
    std::string rules = system_.rules_of(neuron).empty() ? json_string(no_rule_text) : "";
    for (const rule& each : system_.rules_of(neuron)) {
      const std::string produced = each.produced == 0 ? "0" : websnapse_spikes(each.produced);
      const std::string effect =
          each.produced == 0 && each.delay == 0 ? "\\lambda" : fmt::format(" {};{}", produced, each.delay);
      for (const std::string& guard : guards_[each.guard]) {
        if (!rules.empty()) rules += ", ";
        rules += json_string(fmt::format("{}{}\\to{}", guard, websnapse_spikes(each.consumed), effect));
      }
    }
    write_node(system_.names[neuron], "regular", fmt::format("{}, \"rules\": [{}]", system_.initial[neuron], rules));
  }

  /// Nodes are drawn on a square grid.
  void write_node(const std::string& id, std::string_view type, std::string_view content) {
    const auto per_row = static_cast<std::size_t>(std::sqrt(system_.source_count())) + 1;
    write_item(fmt::format(R"({{"id": {}, "type": "{}", "position": {{"x": {}, "y": {}}}, "content": {}}})",
                           json_string(id), type, items_ % per_row * 300, items_ / per_row * 250, content));
  }

  void write_synapse(const std::string& from, const std::string& to, std::uint32_t weight) {
    write_item(fmt::format(R"({{"from": {}, "to": {}, "weight": {}}})", json_string(from), json_string(to), weight));
  }

  void write_item(std::string_view item) {
    write_(items_++ == 0 ? "\n    " : ",\n    ");
    write_(item);
  }

  const network& system_;
  const text_sink& write_;
  const job& host_;
  std::vector<std::vector<std::string>> guards_;
  std::vector<std::string> trains_;
  std::vector<std::string> input_ids_;
  std::vector<std::pair<neuron_id, std::string>> added_outputs_;
  std::size_t items_ = 0;  // of the list that is being written
};

}  // namespace

void write_websnapse_json(const network& system, const text_sink& write, const job& host) {
  check_standard(system);
  websnapse_writer(system, write, host).write();
}

}  // namespace spikemine::snp
