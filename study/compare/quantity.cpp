#include "study/compare/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/number_text.hpp"
#include "core/text.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::study {
namespace {

/// Whether a cell is like "1,234".
bool may_mark_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const std::size_t mark = cell.find_first_of(".,");
  return mark >= 1 && mark <= 3 && mark + 4 == cell.size() && cell[0] != '0' &&
         datasets::is_digits(cell.substr(mark + 1));
}

std::size_t length_of_number(std::string_view cell) {
  const std::size_t end = std::min(cell.find_first_not_of("0123456789.,+-"), cell.size());
  if (end == cell.size() || (cell[end] != 'e' && cell[end] != 'E')) return end;
  const std::size_t after_exponent = std::min(cell.find_first_not_of("0123456789+-", end + 1), cell.size());
  return after_exponent > end + 1 ? after_exponent : end;
}

/// In lower case, without spaces, and with u for micro.
std::string unit_key(std::string_view unit) {
  std::string key = lower_case(unit);
  for (const auto& [written, plain] : {std::pair{"\u00b5", "u"}, {"\u03bc", "u"}, {"\u00a0", ""}, {" ", ""}}) {
    for (std::size_t at = 0; (at = key.find(written)) != std::string::npos;)
      key.replace(at, std::string_view(written).size(), plain);
  }
  return key;
}

/// The factor of the metric prefix, if `key` is `base` with one or with none.
std::optional<double> prefixed(std::string_view key, std::string_view base) {
  static const std::map<std::string_view, double> prefixes{{"", 1},     {"m", 1e-3},  {"u", 1e-6},
                                                           {"n", 1e-9}, {"p", 1e-12}, {"f", 1e-15}};
  if (!key.ends_with(base)) return std::nullopt;
  const auto found = prefixes.find(key.substr(0, key.size() - base.size()));
  return found == prefixes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<double> number_written(std::string_view cell, datasets::number_style style) {
  if (style.decimal_mark == '.') {
    if (const auto number = parse_finite(cell)) return number;
  }
  if (const auto number = parse_finite(datasets::plain_number(cell, style).value_or(""))) return number;
  return may_mark_thousands(cell) ? std::nullopt : datasets::number_in(cell);
}

std::optional<quantity> quantity_written(std::string_view cell, datasets::number_style style) {
  if (const auto number = number_written(cell, style)) return quantity{*number};
  const std::size_t length = length_of_number(cell);
  const auto number = number_written(cell.substr(0, length), style);
  const std::string_view unit = trim(cell.substr(length));
  if (!number || unit.find_first_of("0123456789") != std::string_view::npos) return std::nullopt;
  return quantity{*number, std::string(unit)};
}

unit_size size_of(std::string_view unit) {
  const std::string key = unit_key(unit);
  for (const char* base : {"m", "mol/l"}) {
    if (const auto size = prefixed(key, base)) return {"molar", *size};
  }
  if (const std::size_t slash = key.find('/'); slash != std::string::npos) {
    const auto mass = prefixed(key.substr(0, slash), "g");
    const auto volume = prefixed(key.substr(slash + 1), "l");
    if (mass && volume) return {"mass by volume", *mass / *volume};
  }
  for (const auto& [names, seconds] : {std::pair{" s sec second seconds ", 1},
                                       {" min mins minute minutes ", 60},
                                       {" h hr hrs hour hours ", 3600},
                                       {" d day days div ", 86400},
                                       {" w wk week weeks ", 604800}}) {
    if (!key.empty() && datasets::is_among(key, names)) return {"time", static_cast<double>(seconds)};
  }
  return {key};
}

double in_units_of(const quantity& amount, double size) {
  const double own = size_of(amount.unit).size;
  if (own == size) return amount.number;
  return parse_finite(fmt::format("{:.12g}", amount.number * (own / size))).value_or(amount.number);
}

}  // namespace spikemine::study
