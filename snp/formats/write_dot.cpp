#include <fmt/core.h>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"
#include "snp/formats/write.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::snp {
namespace {

constexpr std::size_t most_rules_shown = 20;
constexpr std::size_t most_steps_shown = 40;

std::string neuron_label(const network& system, neuron_id neuron) {
  std::string label = printable(system.names[neuron]);
  if (system.is_environment(neuron)) return label;
  const signed_count count = signed_at(system.initial, system.initial_anti, neuron);
  label += "\n" + counted(magnitude(count), count < 0 ? "anti-spike" : "spike");
  const std::span<const rule> rules = system.rules_of(neuron);
  for (std::size_t i = 0; i < std::min(rules.size(), most_rules_shown); ++i) {
    label += "\n" + rule_text(system, rules[i]);
  }
  if (rules.size() > most_rules_shown) label += "\nand " + counted(rules.size() - most_rules_shown, "more rule");
  return label;
}

std::string input_label(const input& shown) {
  std::string label = printable(shown.name) + "\n";
  for (std::size_t i = 0; i < std::min(shown.train.size(), most_steps_shown); ++i) {
    label += fmt::format("{}{}", i == 0 ? "" : ",", shown.train[i]);
  }
  if (shown.train.size() > most_steps_shown) {
    label += " and " + counted(shown.train.size() - most_steps_shown, "more step");
  }
  return label;
}

}  // namespace

std::string dot_string(std::string_view text) {
  std::string escaped;
  for (const std::string_view line : split(text, "\n")) {
    if (!escaped.empty()) escaped += "\\n";
    for (const char c : printable(line)) {
      if (c == '"' || c == '\\') escaped += '\\';
      escaped += c;
      if (c == '&') escaped += "amp;";  // Graphviz reads entities in any label
    }
  }
  return '"' + escaped + '"';
}

void write_dot(const network& system, const text_sink& write, const job& host) {
  write("digraph system {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
  if (system.mode != firing_mode::synchronous) write(fmt::format("  label={};\n", dot_string(name_of(system.mode))));
  for (source_id source = 0; source < system.source_count(); ++source) {
    host.check_stop();
    if (source < system.neuron_count()) {
      write(fmt::format("  n{} [label={}{}];\n", source, dot_string(neuron_label(system, source)),
                        system.is_output(source) ? ", peripheries=2" : ""));
    } else {
      write(fmt::format("  n{} [label={}, shape=plaintext];\n", source,
                        dot_string(input_label(system.inputs[source - system.neuron_count()]))));
    }
    system.for_each_synapse(source, [&](synapse link) {
      write(fmt::format("  n{} -> n{}{};\n", source, link.target,
                        link.weight == 1 ? "" : fmt::format(" [label={}]", link.weight)));
    });
  }
  write("}\n");
}

}  // namespace spikemine::snp
