#include "cli/snp/steps_output.hpp"

#include <algorithm>

#include "cli/snp/row_output.hpp"
#include "core/text.hpp"
#include "snp/formats/reading.hpp"
#include "snp/model/modes.hpp"
#include "snp/model/state_text.hpp"

namespace spikemine::cli {
namespace {

using snp::rule_number;

/// A table leaves out a longer state or spiking vector, since nobody could tell which number is whose.
constexpr std::size_t longest_readable_vector = 8;

std::span<const rule_number> rules_after(const snp::computation& path, std::size_t step) {
  return step < path.rules.size() ? std::span(path.rules[step]) : std::span<const rule_number>();
}

/// "1,0,1,1,0".
std::string spiking_vector(std::span<const rule_number> used, rule_number rule_count) {
  std::string text;
  for (rule_number i = 0; i < rule_count; ++i) text += i == 0 ? "0" : ",0";
  for (const rule_number number : used) text[2 * (number - 1)] = '1';
  return text;
}

}  // namespace

rule_names::rule_names(const snp::model& system, std::span<const std::vector<rule_number>> lists) {
  std::vector<rule_number> wanted;
  for (const std::vector<rule_number>& list : lists) {
    for (const rule_number number : list) {
      if (texts_.try_emplace(number).second) wanted.push_back(number);
    }
  }
  std::vector<std::string> texts = system.describe_rules(wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) texts_[wanted[i]] = std::move(texts[i]);
}

std::vector<std::string> rule_names::each(std::span<const rule_number> rules) const {
  std::vector<std::string> texts;
  for (const rule_number number : rules) texts.push_back(texts_.at(number));
  return texts;
}

std::string rule_names::together(std::span<const rule_number> rules) const {
  std::string text;
  for (const rule_number number : rules) text += (text.empty() ? "" : " | ") + texts_.at(number);
  return text;
}

std::string numbers_text(std::span<const rule_number> rules) {
  std::string text;
  for (const rule_number number : rules) text += (text.empty() ? "" : " ") + std::to_string(number);
  return text;
}

option watch_option() {
  return {"watch", "NEURONS", "show only these neurons, between commas, in each step", "", true};
}

steps_writer::steps_writer(const arguments& args, const snp::model& system, steps_style style)
    : system_(system), style_(style) {
  for (const std::string& list : args.all("watch")) {
    const bool is_one_name = std::ranges::count(system.neuron_names(), list) > 0;
    for (const std::string& name : is_one_name ? std::vector{list} : snp::split_names(list)) {
      const snp::neuron_id neuron = snp::find_neuron(system.definition(), name);
      if (system.is_environment(neuron))
        throw input_error(in_quotes(name) + " is an output, and has no count to watch");
      if (std::ranges::count(watched_, neuron) == 0) watched_.push_back(neuron);
    }
  }
}

std::vector<snp::neuron_id> steps_writer::shown_in(const snp::state& current) const {
  return watched_.empty() ? snp::busy_neurons(current) : watched_;
}

std::vector<std::string> steps_writer::columns_for(result_format format) const {
  const bool is_trace = style_ == steps_style::trace;
  const bool in_full = format == result_format::csv;
  const bool has_state = in_full || (style_ != steps_style::counterexample && watched_.empty() &&
                                     system_.neuron_names().size() <= longest_readable_vector);
  const bool has_counts = style_ != steps_style::witness || !watched_.empty() || !has_state;
  std::vector<std::string> columns{"step"};
  if (has_state) columns.emplace_back("state");
  if (is_trace && has_state && (in_full || system_.rule_count() <= longest_readable_vector))
    columns.emplace_back("spiking_vector");
  columns.emplace_back("rules");
  if (has_counts) columns.emplace(in_full ? columns.end() : columns.end() - 1, "counts");
  return columns;
}

void steps_writer::write_table(invocation& call, const snp::computation& path) const {
  const rule_names names(system_, path.rules);
  const std::vector<rule_number> firsts = snp::first_rule_numbers(system_.definition());
  const auto is_left_out = [&](rule_number number) {
    const auto owns = [&](snp::neuron_id neuron) { return firsts[neuron] <= number && number < firsts[neuron + 1]; };
    return call.format() == result_format::table && !watched_.empty() && std::ranges::none_of(watched_, owns);
  };
  const auto text_of = [&](const std::string& column, std::size_t step) -> std::string {
    const snp::state& current = path.states[step];
    if (column == "state") return system_.describe_state(current);
    if (column == "counts") return snp::named_counts(system_.definition(), current, shown_in(current));
    if (step == path.rules.size()) return "";
    if (column == "spiking_vector") return spiking_vector(path.rules[step], firsts.back() - 1);
    std::vector<rule_number> rules = path.rules[step];
    std::erase_if(rules, is_left_out);
    return names.together(rules);
  };
  const std::vector<std::string> columns = columns_for(call.format());
  write_rows(call, columns, path.states.size(), [&](std::uint64_t step) {
    row cells{step};
    for (const std::string& column : std::span(columns).subspan(1)) cells.emplace_back(text_of(column, step));
    return cells;
  });
}

void steps_writer::write_witness(json_writer& json, const snp::computation& path, const std::string& find) const {
  json.member("find", find);
  if (path.cycle_start) json.member("cycle_start", *path.cycle_start);
  if (system_.mode() != snp::firing_mode::synchronous) json.member("mode", snp::name_of(system_.mode()));
  write_list(json.key("steps"), path);
}

void steps_writer::write_list(json_writer& json, const snp::computation& path) const {
  const rule_names names(system_, path.rules);
  const rule_number rule_count = system_.rule_count();
  json.begin_list();
  for (std::size_t step = 0; step < path.states.size(); ++step) {
    const snp::state& current = path.states[step];
    json.begin_object().member("step", step).member("state", system_.describe_state(current));
    json.key("configuration").begin_list();
    for (snp::neuron_id neuron = 0; neuron < current.spikes.size(); ++neuron) {
      if (!system_.is_environment(neuron)) json.value(snp::count_in(current, neuron));
    }
    json.end();
    const std::span<const rule_number> used = rules_after(path, step);
    if (style_ == steps_style::trace) json.key("spiking_vector").raw("[" + spiking_vector(used, rule_count) + "]");
    json.member("rules", std::vector(used.begin(), used.end())).member("rule_texts", names.each(used));
    json.key("counts").begin_object();
    for (const snp::neuron_id neuron : shown_in(current))
      json.member(system_.neuron_names()[neuron], snp::count_in(current, neuron));
    json.end().end();
  }
  json.end();
}

}  // namespace spikemine::cli
