#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "snp/conditions/formula.hpp"

namespace spikemine::snp {

struct formula {
  struct mention {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::uint32_t variable = 0;
  };

  std::vector<instruction> code;
  std::string text;
  std::vector<mention> variables;

  formula_view view() const { return {code.data(), static_cast<std::uint32_t>(code.size())}; }

  /// With these values written in for its variables.
  std::string text_for(std::span<const std::int64_t> values) const;

  /// Throws `input_error` for a fault.
  std::int64_t checked(formula_value result) const;

  /// Of a formula over variables alone.
  std::int64_t value_for(std::span<const std::int64_t> values) const;
};

/// What some conditions need to know of a computation's past.
struct history {
  std::vector<observer> observers;
  bool counts_steps = false;

  /// The observer's number. Throws `input_error` if there are too many.
  std::uint32_t add(observer wanted);

  /// Whether it can grow while the system goes round a cycle.
  bool is_unbounded() const;

  /// Whether it can tell that a step has passed in which nothing happened.
  bool reads_time() const;

  /// For each source, bit i is set if its sending concerns observer i.
  std::vector<std::uint32_t> signals(const network& system) const;
};

// These throw `input_error`, with a line that points at the mistake. docs/snp-check.md has the language.

formula compile_condition(std::string_view text, const network& system, std::span<const std::string> variables,
                          history& past);

/// Arithmetic over the variables.
formula compile_number(std::string_view text, std::span<const std::string> variables = {});

/// Whether it is a word that a formula can have as a variable.
bool is_variable_name(std::string_view name);

/// Throws `input_error` if there is no such neuron, or it has no count.
neuron_id counted_neuron(const network& system, std::string_view name);

}  // namespace spikemine::snp
