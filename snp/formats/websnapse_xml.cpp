#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>
#include <unordered_set>

#include "core/text.hpp"
#include "snp/formats/websnapse.hpp"

namespace spikemine::snp {
namespace {

/// WebSnapse uses ids as tags, even those that XML forbids, such as c'0. This spells any name with letters, digits
/// and underscores, and leaves the format's own tags as they are.
std::string as_tag(std::string_view name) {
  std::string tag;
  for (const unsigned char c : name) {
    const bool plain = tag.empty() ? std::isalpha(c) != 0 : std::isalnum(c) != 0;
    tag += plain ? std::string(1, static_cast<char>(c)) : fmt::format("_{:02x}", c);
  }
  return tag;
}

std::string with_valid_tags(std::string_view text) {
  std::string valid;
  for (std::size_t open = text.find('<'); open != std::string_view::npos; open = text.find('<')) {
    const std::size_t start = open + (text.substr(open).starts_with("</") ? 2 : 1);
    valid += text.substr(0, start);
    text.remove_prefix(start);
    if (text.starts_with('?') || text.starts_with('!')) continue;
    const std::string_view name = text.substr(0, text.find_first_of("<>/ \t\r\n"));
    valid += as_tag(name);
    text.remove_prefix(name.size());
  }
  return valid += text;
}

std::string_view value_of(pugi::xml_node parent, const char* tag) { return trim(parent.child_value(tag)); }

/// Programs write a boolean as true, True or 1.
bool flag_of(pugi::xml_node parent, const char* tag) {
  const std::string value = lower_case(value_of(parent, tag));
  if (value == "true" || value == "1") return true;
  if (value == "false" || value == "0" || value.empty()) return false;
  throw input_error(fmt::format("<{}> is {}, but must be true or false", tag, in_quotes(value_of(parent, tag))));
}

void add_neuron(websnapse_system& system, pugi::xml_node neuron, unknown_keys& unknown, const reader_context& context) {
  const std::string_view id = value_of(neuron, "id");
  if (id.empty()) throw input_error("it has no <id>");
  std::unordered_set<std::string_view> given;
  for (const pugi::xml_node each : neuron) {
    if (each.type() != pugi::node_element) continue;
    unknown.check(each.name(),
                  {"id", "position", "rules", "spikes", "startingSpikes", "delay", "isInput", "isOutput", "bitstring",
                   "out", "outWeights"},
                  [&] { return "neuron " + in_quotes(id); });
    if (each.name() != std::string_view("out") && !given.emplace(each.name()).second)
      throw input_error(fmt::format("<{}> is given twice; keep one", each.name()));
  }
  const std::vector<std::string_view> rules = split(value_of(neuron, "rules"), " \t\r\n");
  const bool is_input = flag_of(neuron, "isInput");
  const bool is_output = flag_of(neuron, "isOutput");
  if (is_input || is_output) {
    if (!rules.empty()) throw input_error("an input or output neuron cannot have rules");
    // An input's counts are always between commas, so "12" is one step.
    const std::string train(value_of(neuron, "bitstring"));
    const bool open_ended = !train.empty() && !train.ends_with(',');
    return is_input ? system.add_input(id, parse_train(open_ended ? train + "," : train)) : system.add_output(id);
  }
  if (const std::string_view delay = value_of(neuron, "delay"); !delay.empty() && parse_integer(delay, "<delay>") > 0) {
    context.warn(fmt::format("neuron {} was saved in the middle of a delay; it starts open", in_quotes(id)));
  }
  system.add_regular(id, parse_count(value_of(neuron, "spikes"), "<spikes>"), rules);
}

void add_synapses(websnapse_system& system, pugi::xml_node neuron) {
  std::unordered_map<std::string, std::string_view> weights;
  for (const pugi::xml_node each : neuron.child("outWeights")) {
    if (each.type() == pugi::node_element && !weights.emplace(each.name(), each.child_value()).second)
      throw input_error("<outWeights> has a neuron twice; keep one");
  }
  for (const pugi::xml_node out : neuron.children("out")) {
    const std::string_view target = trim(out.child_value());
    if (target.empty()) continue;
    const auto weight = weights.find(as_tag(target));
    system.connect(value_of(neuron, "id"), target, weight == weights.end() ? "1" : weight->second);
  }
}

}  // namespace

void read_websnapse_xml(std::string_view text, const reader_context& context) {
  if (text.size() > context.host.memory_budget() / 16) {
    throw limit_error("the file does not fit in the memory budget; raise --memory-limit");
  }
  const std::string valid = with_valid_tags(text);
  pugi::xml_document tree;
  const pugi::xml_parse_result parsed =
      tree.load_buffer(valid.data(), valid.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    throw error_at_line(line_of(valid, parsed.offset), fmt::format("this is not valid XML: {}", parsed.description()));
  }
  if (!tree.child("content")) throw input_error("the root of a WebSnapse file is <content>");

  const auto for_each_neuron = [&](const auto& visit) {
    for (const pugi::xml_node neuron : tree.child("content")) {
      context.host.check_stop();
      try {
        if (neuron.type() == pugi::node_element) visit(neuron);
      } catch (const input_error& cause) {
        throw error_at_line(line_of(valid, neuron.offset_debug()),
                            fmt::format("neuron {}: {}", in_quotes(value_of(neuron, "id")), cause.what()));
      }
    }
  };
  websnapse_system system(context.builder, guard_syntax::leading_count);
  unknown_keys unknown(context);
  for_each_neuron([&](pugi::xml_node neuron) { add_neuron(system, neuron, unknown, context); });
  for_each_neuron([&](pugi::xml_node neuron) { add_synapses(system, neuron); });
}

}  // namespace spikemine::snp
