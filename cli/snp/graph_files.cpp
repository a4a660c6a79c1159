#include "cli/snp/graph_files.hpp"

#include <fmt/core.h>

#include "cli/snp/steps_output.hpp"
#include "core/csv.hpp"
#include "snp/formats/write.hpp"
#include "snp/model/network.hpp"

namespace spikemine::cli {
namespace {

constexpr std::uint64_t most_states_drawn_well = 2000;

void for_each_neuron(const snp::model& system, const auto& visit) {
  for (snp::neuron_id neuron = 0; neuron < system.neuron_names().size(); ++neuron) {
    if (!system.is_environment(neuron)) visit(neuron);
  }
}

}  // namespace

graph_files::graph_files(invocation& call) {
  if (const auto path = call.args().text("states")) states_ = &call.create(*path);
  if (const auto path = call.args().text("graph")) graph_ = &call.create(*path);
}

void graph_files::attach(snp::explore_options& options, const snp::model& system) {
  if (states_ == nullptr && graph_ == nullptr) return;
  options.on_state = [this, &system](const snp::state& each, std::uint32_t level, bool halting) {
    add_state(system, each, level, halting);
  };
  if (states_ != nullptr) {
    states_->write("number,level,halting,state");
    for_each_neuron(system,
                    [&](snp::neuron_id neuron) { states_->write(',' + csv_field(system.neuron_names()[neuron])); });
    states_->write("\n");
  }
  if (graph_ == nullptr) return;
  graph_->write("digraph states {\n  node [shape=box, style=rounded];\n");
  options.on_labelled_edge = [this](std::uint64_t from, std::uint64_t to, std::span<const snp::rule_number> rules,
                                    std::span<const std::int32_t> outputs) {
    std::string label = numbers_text(rules);
    for (std::size_t i = 0; i < outputs.size(); ++i) label += fmt::format("{}{}", i == 0 ? " / " : ",", outputs[i]);
    graph_->write(fmt::format("  s{} -> s{} [label=\" {}\"];\n", from, to, label));
  };
}

void graph_files::finish(invocation& call) {
  if (graph_ == nullptr) return;
  graph_->write("}\n");
  if (written_ > most_states_drawn_well) {
    call.note("Graphviz will be slow to draw this; --max-states makes it smaller");
  }
}

void graph_files::add_state(const snp::model& system, const snp::state& each, std::uint32_t level, bool halting) {
  const std::string text = system.describe_state(each);
  if (states_ != nullptr) {
    states_->write(fmt::format("{},{},{},{}", written_, level, halting, csv_field(text)));
    for_each_neuron(system,
                    [&](snp::neuron_id neuron) { states_->write(',' + std::to_string(snp::count_in(each, neuron))); });
    states_->write("\n");
  }
  if (graph_ != nullptr) {
    graph_->write(fmt::format("  s{} [label={}{}{}];\n", written_, snp::dot_string(text),
                              level == 0 ? ", penwidth=2" : "", halting ? ", peripheries=2" : ""));
  }
  ++written_;
}

}  // namespace spikemine::cli
