#include "snp/check/claim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp {
namespace {

/// Days of work for a GPU.
constexpr std::uint64_t most_cases = std::uint64_t{1} << 48;

formula_view place_formula(const formula& placed, arena& memory) {
  return {memory.mirror(placed.code), placed.view().size};
}

}  // namespace

claim::claim(model system, const check_options& options) : system_(std::move(system)), bounds_(options.bounds) {
  if (!options.expect && !options.always && !options.possible)
    throw input_error("there is nothing to check; give --expect, --always or --possible");
  if (bounds_.max_states == 0U) throw input_error("a search has at least one state, so the most states cannot be 0");
  for (const check_options::variable& each : options.variables) add_variable(each);
  for (const auto& [name, text] : options.spikes)
    counts_.push_back({counted_neuron(this->system(), name), compile_number(text, names_)});
  for (const auto& [name, text] : options.inputs) add_input(name, text);
  trains_.resize(this->system().inputs.size());
  if (options.always) always_ = compile_condition(*options.always, this->system(), names_, past_);
  if (options.possible) possible_ = compile_condition(*options.possible, this->system(), names_, past_);
  outlives_cycles_ = past_.counts_steps;
  if (options.expect) expect_ = compile_condition(*options.expect, this->system(), names_, past_);
}

void claim::add_variable(const check_options::variable& added) {
  if (!is_variable_name(added.name)) throw input_error(in_quotes(added.name) + " cannot name a variable; try n");
  if (std::ranges::count(names_, added.name) > 0)
    throw input_error(fmt::format("the variable {} has two ranges", added.name));
  if (names_.size() == most_case_values)
    throw input_error(fmt::format("a claim has at most {} variables", most_case_values));
  if (added.last < added.first)
    throw input_error(fmt::format("the range {}..{} of {} is empty", added.first, added.last, added.name));
  const std::uint64_t steps = static_cast<std::uint64_t>(added.last) - static_cast<std::uint64_t>(added.first);
  if (steps >= most_cases / case_count_)
    throw input_error(fmt::format("the ranges have more cases than the limit of {}", with_commas(most_cases)));
  names_.push_back(added.name);
  ranges_.push_back({added.first, steps + 1});
  case_count_ *= steps + 1;
}

void claim::add_input(const std::string& name, std::string_view text) {
  text = trim(text);
  if (text.find_first_not_of("0123456789, ") == std::string_view::npos)
    return system_.set_input(name, parse_train(text));
  const std::string_view function = trim(text.substr(0, text.find('(')));
  if (!text.ends_with(')') || (function != "binary" && function != "unary" && function != "interval")) {
    throw input_error(in_quotes(text) + " is not a train; write 0110, binary(n), unary(n) or interval(n)");
  }
  if (inputs_.size() == most_case_values)
    throw input_error(fmt::format("at most {} trains can be computed", most_case_values));
  system_.set_input(name, {1});  // which checks that its spikes fit
  system_.set_input(name, {});
  const std::vector<input>& all = system().inputs;
  const auto index = static_cast<std::uint32_t>(std::ranges::find(all, name, &input::name) - all.begin());
  trains_.resize(all.size());
  trains_[index].form = function == "binary"  ? train_form::binary
                        : function == "unary" ? train_form::unary
                                              : train_form::interval;
  trains_[index].place = names_.size() + inputs_.size();
  const std::size_t start = text.find('(') + 1;
  inputs_.push_back({index, compile_number(text.substr(start, text.size() - 1 - start), names_)});
}

std::vector<std::int64_t> claim::values_of(std::uint64_t number) const {
  std::vector<std::int64_t> values(ranges_.size());
  variables_of(number, ranges_.data(), ranges_.size(), values.data());
  return values;
}

std::string claim::describe(std::uint64_t number) const {
  const std::vector<std::int64_t> values = values_of(number);
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i)
    text += fmt::format("{}{}={}", i == 0 ? "" : ", ", names_[i], values[i]);
  return text;
}

std::vector<case_setting> claim::place(const std::vector<setting>& settings, arena& memory) {
  std::vector<case_setting> placed;
  placed.reserve(settings.size());
  for (const setting& each : settings) placed.push_back({each.target, place_formula(each.value, memory)});
  return placed;
}

case_view claim::place(const rule_tables& tables, arena& memory) const {
  std::vector<std::uint8_t> is_environment(system().neuron_count());
  for (const neuron_id neuron : system().environment) is_environment[neuron] = 1;
  std::vector<std::uint32_t> weights;
  for (const observer& each : past_.observers)
    std::ranges::copy(train_weights(system(), each.neuron), std::back_inserter(weights));
  return {.system = snp::place(system(), tables, memory),
          .has_anti_spikes = system().has_anti_spikes(),
          .is_environment = memory.adopt(std::move(is_environment)),
          .variable_count = static_cast<std::uint32_t>(ranges_.size()),
          .ranges = memory.mirror(ranges_),
          .neuron_setting_count = static_cast<std::uint32_t>(counts_.size()),
          .neuron_settings = memory.adopt(place(counts_, memory)),
          .input_setting_count = static_cast<std::uint32_t>(inputs_.size()),
          .input_settings = memory.adopt(place(inputs_, memory)),
          .trains = memory.mirror(trains_),
          .observer_count = static_cast<std::uint32_t>(past_.observers.size()),
          .observers = memory.mirror(past_.observers),
          .signals = memory.adopt(past_.signals(system())),
          .weights = memory.adopt(std::move(weights)),
          .outlives_cycles = outlives_cycles_,
          .expect = place_formula(expect_, memory),
          .always = place_formula(always_, memory),
          .possible = place_formula(possible_, memory),
          .max_depth = bounds_.max_depth};
}

case_batch claim::batch_of(std::span<const std::uint64_t> numbers) const {
  case_batch cases{.row_length = static_cast<std::uint32_t>(names_.size() + inputs_.size() + 1), .trains = trains_};
  for (const setting& each : counts_) cases.neurons.push_back(each.target);
  for (const std::uint64_t number : numbers) {
    const std::vector<std::int64_t> values = values_of(number);
    for (const setting& each : counts_) {
      const std::int64_t count = each.value.value_for(values);
      const std::string what = "the count of " + in_quotes(system().names[each.target]);
      cases.counts.push_back(system().has_anti_spikes() ? checked_signed_count(count, what)
                                                        : static_cast<signed_count>(checked_count(count, what)));
    }
    cases.values.insert(cases.values.end(), values.begin(), values.end());
    std::uint64_t length = system().input_length();
    for (const setting& each : inputs_) {
      const std::int64_t value = cases.values.emplace_back(each.value.value_for(values));
      const int least = trains_[each.target].form == train_form::interval ? 1 : 0;
      if (value < least) {
        throw input_error(fmt::format("the train of {} is made from {}, but needs {} or more",
                                      in_quotes(system().inputs[each.target].name), value, least));
      }
      length = std::max(length, trains_[each.target].length(value));
      check_train_length(length);
    }
    cases.values.push_back(static_cast<std::int64_t>(length));
  }
  return cases;
}

model claim::system_in(std::uint64_t number) const {
  const case_batch one = batch_of({&number, 1});
  network made = system();
  for (std::size_t i = 0; i < counts_.size(); ++i) set_initial_count(made, one.neurons[i], one.counts[i]);
  for (const setting& each : inputs_) {
    const computed_train form = trains_[each.target];
    std::vector<spike_count>& train = made.inputs[each.target].train;
    train.resize(form.length(one.values[form.place]));
    for (std::uint32_t step = 0; step < train.size(); ++step) train[step] = form.sent(one.values[form.place], step);
  }
  return model(std::move(made));
}

network claim::system_for(const case_batch& cases) const {
  network made = system();
  std::vector<spike_count> largest(counts_.size());
  for (std::size_t i = 0; i < cases.counts.size(); ++i)
    largest[i % largest.size()] = std::max(largest[i % largest.size()], magnitude(cases.counts[i]));
  for (std::size_t i = 0; i < largest.size(); ++i)
    set_initial_count(made, cases.neurons[i], static_cast<signed_count>(largest[i]));
  std::int64_t longest = 0;
  for (std::size_t i = 1; i <= cases.size(); ++i) longest = std::max(longest, cases.values[i * cases.row_length - 1]);
  for (const setting& each : inputs_) made.inputs[each.target].train.assign(longest, 1);
  return made;
}

question claim::question_for(const std::string& condition) const {
  question asked;
  asked.goal = compile_condition(condition, system(), names_, asked.past);
  return asked;
}

}  // namespace spikemine::snp
