#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "snp/formats/plingua/syntax.hpp"

namespace spikemine::snp::plingua {

/// The variables of a running program. A function sees its own, then those set outside any function, then the free
/// parameters; and last, unlike in pLinguaCore, those of its callers. It changes only its own.
class variables {
 public:
  using value = std::variant<number, std::string>;

  variables(const program& parsed, const parameter_values& parameters, std::uint64_t memory_budget);

  /// An indexed variable is one of its own, with an id past those of the program.
  variable_id indexed(variable_id stem, std::span<const number> indices);

  /// Throws `input_error` if it has none.
  const value& get(variable_id variable);
  void set(variable_id variable, value assigned);

  /// A range's variable hides any other of its name, until it is dropped.
  void hide(variable_id variable) { slots_[variable].bindings.push_back({frames_.size() - 1, {}}); }
  void drop(variable_id variable) { slots_[variable].bindings.pop_back(); }

  void enter_function() { frames_.emplace_back(); }
  void leave_function();

  /// Once the program has run. Throws `input_error` for a parameter that could have had no effect.
  void check_parameters_were_free() const;

 private:
  struct binding {
    std::size_t frame = 0;
    value held;
  };

  struct slot {
    std::string name;
    std::vector<binding> bindings;
    std::optional<value> parameter;
    bool parameter_read = false;
  };

  variable_id slot_named(const std::string& name);

  const program& program_;
  std::uint64_t most_slots_;
  std::vector<slot> slots_;
  std::unordered_map<std::string, variable_id> ids_;
  /// For each call under way, and first for the file, the variables that it has set.
  std::vector<std::vector<variable_id>> frames_{1};
};

/// "{1,2}"; nothing if there are none.
std::string indices_text(std::span<const number> indices);

}  // namespace spikemine::snp::plingua
