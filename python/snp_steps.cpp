#include "python/snp_steps.hpp"

#include <unordered_map>

#include "snp/model/network.hpp"
#include "snp/model/state_text.hpp"

namespace spikemine::python {
namespace {

/// Looks up the rules of all rows at once, and makes one string for each.
class rule_texts {
 public:
  template <class Rows, class Rules>
  rule_texts(const snp::model& system, const Rows& rows, Rules rules_of) {
    std::vector<snp::rule_number> wanted;
    for (const auto& row : rows) {
      for (const snp::rule_number number : std::invoke(rules_of, row)) {
        if (texts_.try_emplace(number).second) wanted.push_back(number);
      }
    }
    const std::vector<std::string> texts = system.describe_rules(wanted);
    for (std::size_t i = 0; i < wanted.size(); ++i) texts_[wanted[i]] = to_python(texts[i]);
  }

  nb::list operator()(std::span<const snp::rule_number> rules) const {
    nb::list texts;
    for (const snp::rule_number number : rules) texts.append(texts_.at(number));
    return texts;
  }

 private:
  std::unordered_map<snp::rule_number, nb::object> texts_;
};

nb::dict busy_counts(const snp::model& system, const snp::state& current) {
  nb::dict counts;
  for (const snp::neuron_id neuron : snp::busy_neurons(current))
    counts[to_python(system.neuron_names()[neuron])] = snp::count_in(current, neuron);
  return counts;
}

/// There may be millions, so Ctrl-C is heeded.
void add_row(nb::list& rows, const nb::tuple& row) {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  rows.append(row);
}

}  // namespace

nb::dict steps_of(const snp::model& system, const snp::computation& path, const std::string& find) {
  const rule_texts texts(system, path.rules, std::identity());
  nb::list rows;
  for (std::size_t step = 0; step < path.states.size(); ++step) {
    const snp::state& current = path.states[step];
    const auto rules = step < path.rules.size() ? path.rules[step] : std::vector<snp::rule_number>();
    add_row(rows,
            nb::make_tuple(step, system.describe_state(current), texts(rules), busy_counts(system, current), rules));
  }
  nb::dict claim;
  if (!find.empty()) claim["find"] = to_python(find);
  if (path.cycle_start) claim["cycle_start"] = *path.cycle_start;
  nb::dict steps;
  steps["rows"] = rows;
  steps["claim"] = claim;
  return steps;
}

nb::list rows_of(const snp::model& system, std::span<const snp::predecessor> predecessors) {
  const rule_texts texts(system, predecessors, &snp::predecessor::rules);
  nb::list rows;
  for (const snp::predecessor& each : predecessors)
    add_row(rows, nb::make_tuple(each.level, system.describe_state(each.from), texts(each.rules), each.rules));
  return rows;
}

void graph_rows::attach(snp::explore_options& options) {
  options.on_state = [this](const snp::state& each, std::uint32_t level, bool halting) {
    nodes_.push_back({each, level, halting});
  };
  options.on_labelled_edge = [this](std::uint64_t from, std::uint64_t to, std::span<const snp::rule_number> rules,
                                    std::span<const std::int32_t> outputs) {
    edges_.push_back({from, to, {rules.begin(), rules.end()}, {outputs.begin(), outputs.end()}});
  };
}

nb::list graph_rows::states() const {
  nb::list rows;
  for (const node& each : nodes_) {
    add_row(rows, nb::make_tuple(rows.size(), each.level, each.halting, system_.describe_state(each.state),
                                 busy_counts(system_, each.state)));
  }
  return rows;
}

nb::list graph_rows::edges() const {
  const rule_texts texts(system_, edges_, &edge::rules);
  nb::list rows;
  for (const edge& each : edges_)
    add_row(rows, nb::make_tuple(each.from, each.to, texts(each.rules), each.rules, each.outputs));
  return rows;
}

}  // namespace spikemine::python
