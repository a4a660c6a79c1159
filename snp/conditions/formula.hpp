#pragma once

// Conditions and whole-number formulas, as code that the host and a device both run.

#include <cstdint>

#include "snp/model/network.hpp"

namespace spikemine::snp {

enum class opcode : std::uint8_t {
  // These push a value.
  constant,
  variable,
  count,
  observed,
  step,
  halting,
  // These change the last.
  negate,
  absolute,
  logical_not,
  // If the last value settles the answer, these skip `operand` instructions; otherwise they drop it.
  and_then,
  or_else,
  // These combine the last two.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  power,
  least,
  greatest,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least
};

struct instruction {
  opcode kind = opcode::constant;
  std::int64_t operand = 0;
};

inline constexpr std::uint32_t deepest_stack = 32;

enum class formula_fault : std::uint8_t { none, overflow, division_by_zero, negative_exponent };

struct formula_value {
  std::int64_t value = 0;
  formula_fault fault = formula_fault::none;

  HOST_DEVICE bool failed() const { return fault != formula_fault::none; }
};

HOST_DEVICE inline formula_value within_64_bits(__int128 wide) {
  const auto narrow = static_cast<std::int64_t>(wide);
  return {narrow, narrow == wide ? formula_fault::none : formula_fault::overflow};
}

HOST_DEVICE inline formula_value power_of(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0) return {0, formula_fault::negative_exponent};
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - exponent % 2;
  formula_value result{1};
  for (; exponent > 0 && !result.failed(); --exponent) result = within_64_bits(__int128{result.value} * base);
  return result;
}

/// The quotient is rounded down, so the remainder has the sign of the divisor.
HOST_DEVICE inline formula_value divided(opcode kind, std::int64_t a, std::int64_t b) {
  if (b == 0) return {0, formula_fault::division_by_zero};
  if (b == -1) return kind == opcode::divide ? within_64_bits(-__int128{a}) : formula_value{};
  const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
  if (kind == opcode::divide) return {a / b - (rounded_up ? 1 : 0)};
  return {a % b + (rounded_up ? b : 0)};
}

HOST_DEVICE inline formula_value combine(opcode kind, std::int64_t a, std::int64_t b) {
  const auto truth = [](bool holds) { return formula_value{holds ? 1 : 0}; };
  switch (kind) {
    case opcode::add:
      return within_64_bits(__int128{a} + b);
    case opcode::subtract:
      return within_64_bits(__int128{a} - b);
    case opcode::multiply:
      return within_64_bits(__int128{a} * b);
    case opcode::divide:
    case opcode::remainder:
      return divided(kind, a, b);
    case opcode::power:
      return power_of(a, b);
    case opcode::least:
      return {a < b ? a : b};
    case opcode::greatest:
      return {a < b ? b : a};
    case opcode::equal:
      return truth(a == b);
    case opcode::unequal:
      return truth(a != b);
    case opcode::less:
      return truth(a < b);
    case opcode::at_most:
      return truth(a <= b);
    case opcode::greater:
      return truth(a > b);
    default:
      return truth(a >= b);
  }
}

struct formula_view {
  const instruction* code = nullptr;
  std::uint32_t size = 0;

  HOST_DEVICE bool empty() const { return size == 0; }

  /// `read(instruction)` gives the `formula_value` of a variable, a count, an observer, the step or halting.
  template <class Read>
  HOST_DEVICE formula_value evaluate(Read read) const {
    std::int64_t below[deepest_stack];  // NOLINT(modernize-avoid-c-arrays): a device runs this
    std::uint32_t depth = 0;
    formula_value last;
    for (std::uint32_t i = 0; i < size && !last.failed(); ++i) {
      const instruction each = code[i];
      if (each.kind <= opcode::halting) {
        below[depth++] = last.value;
        last = each.kind == opcode::constant ? formula_value{each.operand} : read(each);
      } else if (each.kind == opcode::logical_not) {
        last.value = last.value == 0 ? 1 : 0;
      } else if (each.kind < opcode::logical_not) {
        if (each.kind == opcode::negate || last.value < 0) last = within_64_bits(-__int128{last.value});
      } else if (each.kind >= opcode::add) {
        last = combine(each.kind, below[--depth], last.value);  // NOLINT(clang-analyzer-core.CallAndMessage)
      } else if ((last.value != 0) == (each.kind == opcode::or_else)) {
        i += each.operand;
      } else {
        last.value = below[--depth];  // NOLINT(clang-analyzer-core.uninitialized.Assign)
      }
    }
    return last;
  }
};

/// What a condition remembers of a neuron's past. The first two follow whether it spiked, and the others its train.
enum class observer_kind : std::uint8_t { fires, spiked, unary, binary, interval };

struct observer {
  observer_kind kind = observer_kind::fires;
  neuron_id neuron = 0;

  HOST_DEVICE bool reads_train() const { return kind >= observer_kind::unary; }

  /// Its memory, which starts as 0, after one more step.
  HOST_DEVICE std::uint64_t after(std::uint64_t memory, std::uint64_t step, bool has_spiked, signed_count shown) const {
    if (kind == observer_kind::fires) return has_spiked ? 1 : memory;
    if (kind == observer_kind::spiked) return has_spiked ? memory + 1 : memory;
    if (kind == observer_kind::interval) {  // twice the steps since the first spike, and 1 more until the second
      if (memory % 2 == 1) return memory + (shown > 0 ? 1 : 2);
      return memory == 0 && shown > 0 ? 1 : memory;
    }
    if (shown <= 0) return memory;
    const std::uint64_t shift = kind == observer_kind::binary ? step - 1 : 0;
    if (shift >= 62 || static_cast<std::uint64_t>(shown) >= too_large >> shift) return too_large;
    const std::uint64_t sum = memory + (static_cast<std::uint64_t>(shown) << shift);
    return sum < too_large ? sum : too_large;
  }

  HOST_DEVICE formula_value value_of(std::uint64_t memory) const {
    if (kind == observer_kind::interval) return {static_cast<std::int64_t>(memory % 2 == 1 ? 0 : memory / 2)};
    return {static_cast<std::int64_t>(memory), memory == too_large ? formula_fault::overflow : formula_fault::none};
  }

  bool operator==(const observer&) const = default;

 private:
  static constexpr std::uint64_t too_large = std::uint64_t{1} << 62;
};

inline constexpr std::uint32_t most_observers = 32;

}  // namespace spikemine::snp
