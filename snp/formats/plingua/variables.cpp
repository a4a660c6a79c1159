#include "snp/formats/plingua/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp::plingua {
namespace {

constexpr std::uint64_t bytes_per_slot = 512;

}  // namespace

std::string indices_text(std::span<const number> indices) {
  std::string text;
  for (const number& index : indices) (text += text.empty() ? '{' : ',') += number_text(index);
  return text.empty() ? text : text + '}';
}

variables::variables(const program& parsed, const parameter_values& parameters, std::uint64_t memory_budget)
    : program_(parsed), most_slots_(parsed.variable_names.size() + parameters.size() + memory_budget / bytes_per_slot) {
  for (const std::string_view name : parsed.variable_names) slot_named(std::string(name));
  for (const auto& [written, given] : parameters) {
    std::string name = written;
    std::erase(name, ' ');
    if (name.starts_with('$'))
      throw input_error(fmt::format("the parameter {} is text, not a number", in_quotes(name)));
    const variable_id variable = slot_named(name);
    slots_[variable].parameter = rounded(given);
  }
}

variable_id variables::slot_named(const std::string& name) {
  const auto [known, added] = ids_.try_emplace(name, slots_.size());
  if (added) slots_.push_back({name});
  if (slots_.size() > most_slots_)
    throw limit_error("the variables do not fit in the memory budget; raise --memory-limit");
  return known->second;
}

variable_id variables::indexed(variable_id stem, std::span<const number> indices) {
  return indices.empty() ? stem : slot_named(slots_[stem].name + indices_text(indices));
}

const variables::value& variables::get(variable_id variable) {
  slot& own = slots_[variable];
  if (!own.bindings.empty() && own.bindings.back().frame == frames_.size() - 1) return own.bindings.back().held;
  for (const binding& each : std::views::reverse(own.bindings)) {
    if (each.frame == 0) return each.held;
  }
  if (own.parameter) {
    own.parameter_read = true;
    return *own.parameter;
  }
  if (!own.bindings.empty()) return own.bindings.back().held;
  const std::string hint =
      fmt::format("; if it is a parameter, give --param {}", printable(shell_word(own.name + "=8")));
  throw input_error(fmt::format("{} has no value here{}", in_quotes(own.name), own.name.starts_with('$') ? "" : hint));
}

void variables::set(variable_id variable, value assigned) {
  std::vector<binding>& bindings = slots_[variable].bindings;
  if (bindings.empty() || bindings.back().frame != frames_.size() - 1) {
    hide(variable);
    frames_.back().push_back(variable);
  }
  bindings.back().held = std::move(assigned);
}

void variables::leave_function() {
  for (const variable_id variable : frames_.back()) drop(variable);
  frames_.pop_back();
}

void variables::check_parameters_were_free() const {
  for (const slot& each : slots_) {
    if (!each.parameter || each.parameter_read) continue;
    const auto stem = ids_.find(std::string(stem_of(each.name)));
    if (stem == ids_.end() || stem->second >= program_.variable_names.size()) {
      const std::vector<std::string> names(program_.variable_names.begin(), program_.variable_names.end());
      throw input_error(
          fmt::format("the model has no parameter {}{}", in_quotes(each.name), did_you_mean(each.name, names)));
    }
    if (program_.is_set[stem->second]) {
      throw input_error(fmt::format("{} is not a free parameter: the model sets it itself", in_quotes(each.name)));
    }
  }
}

}  // namespace spikemine::snp::plingua
