#include "snp/formats/plingua/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <spikemine/error.hpp>

namespace spikemine::snp::plingua {
namespace {

std::int64_t checked(bool overflowed, const std::int64_t& result) {
  if (overflowed) throw input_error("a number overflows 64 bits");
  return result;
}

std::int64_t power(std::int64_t base, std::int64_t exponent) {
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - exponent % 2;
  std::int64_t result = 1;
  for (; exponent > 0; --exponent) checked(__builtin_mul_overflow(result, base, &result), result);
  return result;
}

template <class T>
bool compares(operation kind, T a, T b) {
  switch (kind) {
    case operation::less:
      return a < b;
    case operation::at_most:
      return a <= b;
    case operation::unequal:
      return a != b;
    case operation::equal:
      return a == b;
    case operation::greater:
      return a > b;
    default:
      return a >= b;
  }
}

number of_reals(operation kind, double a, double b) {
  switch (kind) {
    case operation::add:
      return rounded(a + b);
    case operation::subtract:
      return rounded(a - b);
    case operation::multiply:
      return rounded(a * b);
    case operation::divide:
      return rounded(a / b);
    case operation::divide_whole:
      return rounded(std::trunc(a / b));
    case operation::remainder:
      return rounded(std::fmod(a, b));
    case operation::power:
      return rounded(std::pow(a, b));
    default:
      return compares(kind, a, b) ? 1 : 0;
  }
}

number of_wholes(operation kind, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (kind) {
    case operation::add:
      return checked(__builtin_add_overflow(a, b, &result), result);
    case operation::subtract:
      return checked(__builtin_sub_overflow(a, b, &result), result);
    case operation::multiply:
      return checked(__builtin_mul_overflow(a, b, &result), result);
    case operation::divide:
    case operation::divide_whole:
    case operation::remainder:
      checked(a == INT64_MIN && b == -1, result);
      if (kind == operation::remainder) return a % b;
      if (kind == operation::divide_whole || a % b == 0) return a / b;
      break;
    case operation::power:
      if (b >= 0) return power(a, b);
      break;
    default:
      return compares(kind, a, b) ? 1 : 0;
  }
  return of_reals(kind, static_cast<double>(a), static_cast<double>(b));
}

}  // namespace

number rounded(double real) {
  if (std::isnan(real)) throw input_error("a result is not a real number");
  checked(std::abs(real) >= 0x1p63, 0);
  if (std::floor(real) != real && real >= std::numeric_limits<float>::denorm_min()) real = static_cast<float>(real);
  if (std::floor(real) == real) return static_cast<std::int64_t>(real);
  return real;
}

number apply(operation kind, number a) {
  const double real = as_real(a);
  switch (kind) {
    case operation::log:
      if (real <= 0) throw input_error("it takes the logarithm of " + number_text(a));
      return rounded(std::log(real) / std::numbers::ln2);
    case operation::max0:
      return real < 0 ? number{0} : a;
    case operation::cos:
      return rounded(std::cos(real));
    case operation::sin:
      return rounded(std::sin(real));
    default:
      if (std::holds_alternative<std::int64_t>(a)) return a;
      if (kind == operation::ceil) return rounded(std::ceil(real));
      return rounded(std::floor(kind == operation::round ? real + 0.5 : real));
  }
}

number apply(operation kind, number a, number b) {
  if (kind >= operation::divide && kind <= operation::remainder && b == number{0}) throw input_error("it divides by 0");
  if (std::holds_alternative<double>(a) || std::holds_alternative<double>(b)) {
    return of_reals(kind, as_real(a), as_real(b));
  }
  return of_wholes(kind, std::get<std::int64_t>(a), std::get<std::int64_t>(b));
}

double as_real(number of) {
  return std::visit([](auto value) { return static_cast<double>(value); }, of);
}

std::string number_text(number of) {
  if (const auto* whole = std::get_if<std::int64_t>(&of)) return std::to_string(*whole);
  return fmt::format("{}", static_cast<float>(as_real(of)));
}

}  // namespace spikemine::snp::plingua
