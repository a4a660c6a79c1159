#include "snp/formats/websnapse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/document.hpp"

namespace spikemine::snp {
namespace {

using node = document::node;

constexpr std::size_t most_key_warnings = 10;

/// What comes before and after the first separator; all of it comes before if there is none.
std::pair<std::string_view, std::string_view> cut(std::string_view text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {trim(text), {}};
  return {trim(text.substr(0, at)), trim(text.substr(at + separator.size()))};
}

std::vector<spike_count> train_of(node neuron, const reader_context& context) {
  const std::optional<node> old_train = neuron.find("spiketrain");
  const std::optional<node> train =
      old_train ? old_train : neuron.find(neuron.find("neuronType") ? "spikes" : "content");
  if (!train) return {};
  if (old_train) context.warn("some files of this old layout have their trains latest first; reading earliest first");
  if (train->type() != document::kind::list) return parse_train(train->text("the train"));
  std::vector<spike_count> counts;
  for (const node step : train->items("the train")) counts.push_back(parse_count(step.text("a step"), "a step"));
  return counts;
}

/// WebSnapse 4 keeps a neuron or a synapse in the `data` of what it draws.
std::optional<node> data_of(node drawn) {
  const std::optional<node> data = drawn.find("data");
  return data && data->type() == document::kind::map ? data : std::nullopt;
}

/// Checks the keys of a neuron of WebSnapse 4, takes its name, and gives its type.
std::string type_in_data(websnapse_system& system, node data, std::string_view id, unknown_keys& unknown,
                         const reader_context& context) {
  const std::string_view name = data.find("id") ? data.require("id").text("its name") : id;
  system.use_name(name);
  for (const std::string_view key : data.keys()) {
    unknown.check(key, {"id", "neuronType", "spikes", "delay", "rules", "isFiring", "isClosed"},
                  [&] { return "neuron " + in_quotes(name); });
  }
  if (const auto delay = data.find("delay"); delay && parse_integer(delay->text("the delay"), "the delay") > 0) {
    context.warn(fmt::format("neuron {} was saved in the middle of a delay; it starts open", in_quotes(name)));
  }
  return lower_case(data.require("neuronType").text("the type"));
}

/// The same for the other layouts.
std::string type_of(websnapse_system& system, node neuron, std::string_view id, unknown_keys& unknown) {
  const std::string_view type = neuron.find("type") ? neuron.require("type").text("the type") : "regular";
  system.use_name({});
  for (const std::string_view key : neuron.keys()) {
    unknown.check(key,
                  {"id", "type", "position", "x", "y", "rules", "content", type == "regular" ? "spikes" : "spiketrain"},
                  [&] { return "neuron " + in_quotes(id); });
  }
  return std::string(type);
}

void add_neuron(websnapse_system& system, node drawn, std::string_view id, unknown_keys& unknown,
                const reader_context& context) {
  const node content = data_of(drawn).value_or(drawn);
  if (content.find("var_") || content.find("prf")) throw input_error("numerical SN P systems are not supported");
  const bool is_version_4 = data_of(drawn) && content.find("neuronType");
  const node neuron = is_version_4 ? content : drawn;
  const std::string type =
      is_version_4 ? type_in_data(system, neuron, id, unknown, context) : type_of(system, neuron, id, unknown);
  std::vector<std::string_view> rules;
  if (const auto list = neuron.find("rules")) {
    for (const node each : list->items("the rules")) rules.push_back(each.text("a rule"));
  }
  if (type == "regular") {
    return system.add_regular(id, parse_count(neuron.require("content", "spikes").text("the content"), "the content"),
                              rules);
  }
  if (type != "input" && type != "output") {
    throw input_error(fmt::format("its type is {}, but must be regular, input or output", in_quotes(type)));
  }
  if (!rules.empty()) throw input_error(fmt::format("an {} neuron cannot have rules", type));
  type == "input" ? system.add_input(id, train_of(neuron, context)) : system.add_output(id);
}

void add_synapse(websnapse_system& system, node synapse) {
  std::optional<node> weight = data_of(synapse).value_or(synapse).find("weight");
  if (!weight) weight = synapse.find("weight") ? synapse.find("weight") : synapse.find("label");
  system.connect(synapse.require("from", "source").text("its source"),
                 synapse.require("to", "target").text("its target"), weight ? weight->text("its weight") : "1");
}

void read_tree(const document& tree, const reader_context& context) {
  websnapse_system system(context.builder, guard_syntax::powers);
  unknown_keys unknown(context);
  const node root = tree.root();
  if (const auto tick = root.find("tick"); tick && parse_integer(tick->text("the tick"), "the tick") > 0) {
    context.warn(fmt::format("it was saved after step {} of a run, and starts from there", printable(tick->text(""))));
  }
  std::size_t number = 0;
  for (const node neuron : root.require("neurons", "nodes").items("the neurons")) {
    context.host.check_stop();
    ++number;
    const std::string_view id = at_line(
        neuron.line(), [&] { return neuron.require("id").text("its id"); },
        [&] { return fmt::format("neuron number {}", number); });
    at_line(
        neuron.line(), [&] { add_neuron(system, neuron, id, unknown, context); },
        [&] { return "neuron " + in_quotes(id); });
  }
  number = 0;
  for (const node synapse : root.require("synapses", "edges").items("the synapses")) {
    context.host.check_stop();
    ++number;
    const auto subject = [&] { return fmt::format("synapse {}", number); };
    for (const std::string_view key : data_of(synapse).value_or(synapse).keys()) {
      unknown.check(key, {"id", "from", "to", "weight", "source", "target", "label", "isFiring"}, subject);
    }
    at_line(synapse.line(), [&] { add_synapse(system, synapse); }, subject);
  }
}

}  // namespace

void unknown_keys::check(std::string_view key, std::initializer_list<std::string_view> known,
                         const std::function<std::string()>& owner) {
  if (std::ranges::count(known, key) > 0 || std::ranges::count(seen_, key) > 0) return;
  if (seen_.size() > most_key_warnings) return;
  seen_.emplace_back(key);
  if (seen_.size() > most_key_warnings) return context_.warn("further unknown keys are ignored");
  const std::vector<std::string> names(known.begin(), known.end());
  context_.warn(fmt::format("{}: the unknown key {} is ignored{}", owner(), in_quotes(key), did_you_mean(key, names)));
}

void websnapse_system::declare(std::string_view id, endpoint added) {
  if (!endpoints_.emplace(id, added).second) throw input_error("another neuron has the same id");
}

websnapse_system::endpoint websnapse_system::find(std::string_view id) const {
  const auto found = endpoints_.find(std::string(id));
  if (found != endpoints_.end()) return found->second;
  throw input_error(fmt::format("{} is not a neuron{}", in_quotes(id), did_you_mean(id, builder_.names())));
}

signed_count websnapse_system::parse_spikes(std::string_view text) {
  if (text == "0" || text == "λ") return 0;
  const count_set counts = compile_guard(text, syntax_);
  if (text.empty() || counts.empty() || counts.has_member_from(counts.least() + 1)) {
    throw input_error(in_quotes(text) + " is not one count of spikes");
  }
  return static_cast<signed_count>(counts.least());
}

rule websnapse_system::parse_rule(std::string_view text) {
  for (const std::string_view arrow : {"\\rightarrow", "\\to", "->", "→"}) {
    if (text.find(arrow) == std::string_view::npos) continue;
    const auto [left, right] = cut(text, arrow);
    const auto [guard, consumed] = cut(left, "/");
    const auto [produced, delay] = cut(right, ";");
    const bool has_guard = guard.size() < left.size();
    return {has_guard ? builder_.add_guard(guard, syntax_) : exact_count, parse_spikes(has_guard ? consumed : guard),
            parse_spikes(produced), delay.empty() ? 0 : parse_count(delay, "the delay")};
  }
  throw input_error("it has no arrow");
}

void websnapse_system::add_regular(std::string_view id, spike_count spikes, std::span<const std::string_view> rules) {
  const neuron_id neuron = builder_.add_neuron(name_for(id), spikes);
  declare(id, {neuron, false});
  if (rules.size() == 1 && rules[0] == no_rule_text) return;
  for (const std::string_view text : rules) {
    try {
      auto known = known_rules_.find(std::string(text));
      if (known == known_rules_.end()) known = known_rules_.emplace(text, parse_rule(text)).first;
      builder_.add_rule(neuron, known->second);
    } catch (const input_error& cause) {
      throw input_error(fmt::format("rule {}: {}", in_quotes(text), cause.what()));
    }
  }
}

void websnapse_system::add_input(std::string_view id, std::vector<spike_count> train) {
  declare(id, {builder_.add_input(name_for(id), std::move(train)), true});
}

void websnapse_system::add_output(std::string_view id) {
  const neuron_id neuron = builder_.add_neuron(name_for(id));
  declare(id, {neuron, false});
  builder_.add_output(neuron);
}

void websnapse_system::connect(std::string_view from, std::string_view to, std::string_view weight) {
  const endpoint source = find(from);
  const endpoint target = find(to);
  if (target.is_input) throw input_error(fmt::format("{} is an input, and cannot receive spikes", in_quotes(to)));
  if (trim(weight).starts_with('-')) throw input_error("negative (inhibitory) weights are not supported");
  builder_.add_synapse(source.id, target.id, parse_count(weight, "the weight"));
}

void read_websnapse_json(std::string_view text, const reader_context& context) {
  read_tree(parse_json(text, context.host.memory_budget()), context);
}

void read_websnapse_yaml(std::string_view text, const reader_context& context) {
  read_tree(parse_yaml(text, context.host.memory_budget()), context);
}

}  // namespace spikemine::snp
