#pragma once

// P-Lingua's arithmetic, as pLinguaCore does it, except that whole numbers stay exact up to 64 bits.

#include <cstdint>
#include <string>
#include <variant>

namespace spikemine::snp::plingua {

/// A whole number, or else a fraction.
using number = std::variant<std::int64_t, double>;

enum class operation : std::uint8_t {
  // Of no number.
  constant,
  variable,
  // Of one.
  log,
  ceil,
  floor,
  max0,
  round,
  cos,
  sin,
  // Of two.
  add,
  subtract,
  multiply,
  divide,
  divide_whole,
  remainder,
  power,
  less,
  at_most,
  unequal,
  equal,
  greater,
  at_least
};

// These throw `input_error` for a result that is no number, or is too large.

/// pLinguaCore keeps a positive fraction in single precision, which makes @ceil(@log(2^29)) come out as 29.
number rounded(double real);

number apply(operation kind, number a);
/// A comparison gives 1 or 0.
number apply(operation kind, number a, number b);

double as_real(number of);
std::string number_text(number of);

}  // namespace spikemine::snp::plingua
