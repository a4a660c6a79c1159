#pragma once

#include <cmath>
#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>

#include <spikemine/table.hpp>

namespace spikemine::analysis {

/// What is not defined becomes an empty cell: no value, and a real number that is not finite, such as 0 / 0.
template <class Value>
table::cell cell_of(const Value& value) {
  if constexpr (requires { value.has_value(); }) {
    return value ? cell_of(*value) : table::cell();
  } else if constexpr (std::same_as<Value, bool>) {
    return value;
  } else if constexpr (std::floating_point<Value>) {
    return std::isfinite(value) ? table::cell(static_cast<double>(value)) : table::cell();
  } else if constexpr (std::integral<Value>) {
    return static_cast<std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t>>(value);
  } else {
    return std::string(value);
  }
}

template <class Value>
constexpr column_type type_of() {
  if constexpr (requires(Value value) { value.has_value(); }) return type_of<typename Value::value_type>();
  if (std::same_as<Value, bool>) return column_type::flag;
  if (std::floating_point<Value>) return column_type::real;
  return std::integral<Value> ? column_type::whole : column_type::text;
}

/// A function from a row to its cell. What it returns decides the type of the column.
template <class Row>
struct cell_rule {
  template <std::invocable<const Row&> Function>
  cell_rule(Function function)
      : type(type_of<std::remove_cvref_t<std::invoke_result_t<Function, const Row&>>>()),
        of([function](const Row& row) { return cell_of(std::invoke(function, row)); }) {}

  cell_rule(column_type known, std::function<table::cell(const Row&)> function)
      : type(known), of(std::move(function)) {}

  column_type type;
  std::function<table::cell(const Row&)> of;
};

/// The one declaration of a column. CSV, JSON, Python, the pages and the manual all follow from it.
template <class Row>
struct field {
  std::string name;
  std::string title;
  std::string unit;
  std::string meaning;
  cell_rule<Row> value;

  column described() const {
    column result(name);
    result.type = value.type;
    result.title = title;
    result.unit = unit;
    result.meaning = meaning;
    return result;
  }
};

}  // namespace spikemine::analysis
