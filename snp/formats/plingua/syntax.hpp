#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "snp/formats/plingua/value.hpp"

namespace spikemine::snp::plingua {

/// An index into `program::variable_names`. A text variable's name starts with $.
using variable_id = std::uint32_t;

/// Arithmetic, in postfix order.
struct expression {
  struct instruction {
    operation kind = operation::constant;
    /// A variable takes so many numbers as its indices.
    std::uint16_t indices = 0;
    variable_id variable = 0;
    number constant;
  };

  std::vector<instruction> code;
};

/// A text variable's value, or else the literal.
struct text_part {
  std::string_view literal;
  std::optional<variable_id> variable;
};

/// What a variable or a parameter is given: the parts of a text, joined, or else a number.
struct operand {
  std::vector<text_part> text;
  expression formula;
};

/// A stem and its indices. Without a stem, the indices are written without their braces.
struct label {
  std::optional<text_part> stem;
  std::vector<expression> indices;
};

/// a*times, or _a*times.
struct spike_term {
  text_part object;
  expression times;
};

/// The variable goes up by 1 from `low`, as far as `high`; or, without a variable, a condition.
struct range {
  std::optional<variable_id> variable;
  expression low;
  expression high;
  expression condition;
};

/// Whether its bounds or its condition read the variable.
bool uses(const range& user, variable_id variable);

struct statement {
  enum class kind : std::uint8_t {
    neurons,       // labels
    synapses,      // labels, in pairs
    spikes,        // a label and `held`
    inputs,        // labels
    input_spikes,  // values, in pairs of a step and a count
    outputs,       // labels
    rule,          // its label, once or twice; `held` and `produced`; the delay as a value; `text` as the guard
    asynchronous,  // a value
    sequential,    // a value
    bound,         // a value
    local_sets,    // labels, divided by `set_sizes`
    valid_end,     // nothing that is kept
    call,          // `text` with operands
    assignment,    // an operand for `variable`, whose indices are the values
    block,         // `body`
    nothing
  };

  kind type = kind::nothing;
  /// Whether it has "+=" for "=".
  bool adds = false;
  std::uint32_t line = 0;
  variable_id variable = 0;
  std::string_view text;
  std::vector<label> labels;
  std::vector<expression> values;
  std::vector<operand> operands;
  std::vector<spike_term> held;
  std::vector<spike_term> produced;
  std::vector<std::uint32_t> set_sizes;
  std::vector<statement> body;
  /// From the outermost in: each uses only the variables of those before it.
  std::vector<range> ranges;
};

struct function {
  std::vector<variable_id> parameters;
  std::vector<statement> body;
  /// Why the body cannot be read. As in pLinguaCore, that matters only if it is called.
  std::exception_ptr failure;
};

/// A parsed file, whose text must outlive it.
struct program {
  /// The statements outside any function, and then the call of `main` if there are functions.
  std::vector<statement> start;
  std::map<std::string_view, function> functions;
  std::vector<std::string_view> variable_names;
  /// For each variable, whether the file gives it a value anywhere.
  std::vector<bool> is_set;
  std::vector<std::string> warnings;

  /// In any case, if none has just that name; null if there is none.
  const function* find(std::string_view name) const;
};

/// The values of free parameters, by names such as "n" or "v{1}".
using parameter_values = std::map<std::string, double>;

/// "v" of "v{1}".
inline std::string_view stem_of(std::string_view name) { return name.substr(0, name.find('{')); }

program parse_program(std::string_view text, const parameter_values& parameters, std::uint64_t memory_budget);

}  // namespace spikemine::snp::plingua
