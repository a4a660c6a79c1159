#include "snp/formats/plingua/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp::plingua {
namespace {

constexpr std::uint64_t most_repetitions = 500'000'000;
constexpr std::uint64_t most_calls = 1'000'000;
constexpr std::size_t deepest_calls = 64;
constexpr std::size_t deepest_running = 128;
constexpr std::size_t longest_text = 255;

/// How many values a range takes.
double values_between(number low, number high) {
  if (apply(operation::greater, low, high) == number{1}) return 0;
  if (std::holds_alternative<double>(low) || std::holds_alternative<double>(high)) {
    return std::floor(as_real(high) - as_real(low)) + 1;
  }
  const auto unsigned_of = [](number whole) { return static_cast<std::uint64_t>(std::get<std::int64_t>(whole)); };
  return static_cast<double>(unsigned_of(high) - unsigned_of(low)) + 1;
}

bool steers(const statement& each) {
  using enum statement::kind;
  return each.type == call || each.type == assignment || each.type == block;
}

}  // namespace

interpreter::interpreter(const program& parsed, const parameter_values& parameters, purpose goal, const job& host,
                         handler handle)
    : program_(parsed),
      purpose_(goal),
      host_(host),
      handle_(std::move(handle)),
      variables_(parsed, parameters, host.memory_budget()) {}

void interpreter::run() {
  run(program_.start);
  if (purpose_ == purpose::build) variables_.check_parameters_were_free();
}

number interpreter::evaluate(const expression& formula) {
  stack_.clear();
  for (const expression::instruction& each : formula.code) {
    if (each.kind == operation::constant) {
      stack_.push_back(each.constant);
    } else if (each.kind == operation::variable) {
      const variable_id variable = variables_.indexed(each.variable, std::span(stack_).last(each.indices));
      const number* held = std::get_if<number>(&variables_.get(variable));
      if (held == nullptr) throw input_error("text stands where a number should");
      stack_.resize(stack_.size() - each.indices);
      stack_.push_back(*held);
    } else if (each.kind < operation::add) {
      stack_.back() = apply(each.kind, stack_.back());
    } else {
      const number right = stack_.back();
      stack_.pop_back();
      stack_.back() = apply(each.kind, stack_.back(), right);
    }
  }
  return stack_.back();
}

std::vector<number> interpreter::evaluate_each(std::span<const expression> formulas) {
  std::vector<number> values;
  values.reserve(formulas.size());
  for (const expression& each : formulas) values.push_back(evaluate(each));
  return values;
}

std::string_view interpreter::text_of(const text_part& part) {
  return part.variable ? std::get<std::string>(variables_.get(*part.variable)) : part.literal;
}

std::string interpreter::spell(const label& spelt) {
  const std::string indices = indices_text(evaluate_each(spelt.indices));
  return spelt.stem ? std::string(text_of(*spelt.stem)) + indices : indices.substr(1, indices.size() - 2);
}

variables::value interpreter::value_of(const operand& given) {
  if (given.text.empty()) return evaluate(given.formula);
  std::string joined;
  for (const text_part& part : given.text) {
    joined += text_of(part);
    if (joined.size() > longest_text) throw input_error(fmt::format("a text is longer than {} bytes", longest_text));
  }
  return joined;
}

void interpreter::assign(variable_id variable, variables::value assigned, std::span<const expression> indices) {
  const std::string_view name = program_.variable_names[variable];
  if (name.starts_with('$') != std::holds_alternative<std::string>(assigned)) {
    throw input_error(fmt::format("{} must be given {}", in_quotes(name), name.starts_with('$') ? "text" : "a number"));
  }
  variables_.set(variables_.indexed(variable, evaluate_each(indices)), std::move(assigned));
}

void interpreter::check_room(double work) const {
  // A small budget allows less, since most repetitions add something to the system.
  const std::uint64_t most = std::min(most_repetitions, host_.memory_budget() / 8);
  if (work_ + work > static_cast<double>(most)) {
    throw input_error(fmt::format("the ranges expand to over {} statements", with_commas(most)));
  }
}

void interpreter::spend(double work) {
  check_room(work);
  work_ += work;
}

double interpreter::independent_repetitions(const statement& repeated) {
  double product = 1;
  for (const range& each : repeated.ranges) {
    const auto feeds_it = [&](const range& outer) { return outer.variable && uses(each, *outer.variable); };
    if (std::any_of(repeated.ranges.data(), &each, feeds_it)) break;
    if (repeated.type == statement::kind::assignment && uses(each, repeated.variable)) break;
    if (repeated.type == statement::kind::block && &each != repeated.ranges.data()) break;  // it may set anything
    if (!each.variable) {
      if (evaluate(each.condition) == number{0}) break;
      continue;
    }
    const number low = evaluate(each.low);
    const double values = values_between(low, evaluate(each.high));
    if (values == 0) break;
    product *= values;
  }
  return product;
}

void interpreter::run(std::span<const statement> statements) {
  if (++nesting_ > deepest_running)
    throw input_error(fmt::format("calls and blocks nest over {} deep", deepest_running));
  spend(static_cast<double>(statements.size()));
  for (const statement& each : statements) {
    if (purpose_ == purpose::declare && !steers(each) && each.type != statement::kind::neurons) continue;
    at_line(each.line, [&] {
      if (each.ranges.size() > 1) check_room(independent_repetitions(each));
      repeat(each, each.ranges);
    });
  }
  --nesting_;
}

void interpreter::repeat(const statement& repeated, std::span<const range> ranges) {
  if (ranges.empty()) return perform(repeated);
  const range& outer = ranges.front();
  const std::span<const range> inner = ranges.subspan(1);
  if (!outer.variable) {
    if (evaluate(outer.condition) != number{0}) repeat(repeated, inner);
    return;
  }
  const number low = evaluate(outer.low);
  const double times = values_between(low, evaluate(outer.high));
  spend(times);
  const bool innermost = std::ranges::none_of(inner, [](const range& each) { return each.variable.has_value(); });
  if (purpose_ == purpose::count && innermost && !steers(repeated)) return handle_(repeated, inner.empty() ? times : 0);

  variables_.hide(*outer.variable);
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(times); ++i) {
    if (i % 4096 == 0) host_.check_stop();
    variables_.set(*outer.variable, apply(operation::add, low, i));
    repeat(repeated, inner);
  }
  variables_.drop(*outer.variable);
}

void interpreter::perform(const statement& performed) {
  if (performed.type == statement::kind::call) return call(performed);
  if (performed.type == statement::kind::block) return run(performed.body);
  if (performed.type != statement::kind::assignment) return handle_(performed, 1);
  assign(performed.variable, value_of(performed.operands[0]), performed.values);
}

void interpreter::call(const statement& calling) {
  const function* called = program_.find(calling.text);
  if (called == nullptr) throw input_error(fmt::format("there is no def {}", in_quotes(calling.text)));
  if (std::ranges::count(callers_, called) > 0) {
    throw input_error(fmt::format("def {} is recursive, which is not supported", in_quotes(calling.text)));
  }
  if (callers_.size() == deepest_calls) throw input_error(fmt::format("calls nest over {} deep", deepest_calls));
  if (++calls_ > std::min(most_calls, host_.memory_budget() / 256)) {
    throw input_error(fmt::format("the program makes over {}", counted(calls_ - 1, "call")));
  }
  if (called->failure) std::rethrow_exception(called->failure);
  if (called->parameters.size() != calling.operands.size()) {
    throw input_error(fmt::format("def {} takes {}, and is given {}", in_quotes(calling.text),
                                  counted(called->parameters.size(), "argument"), calling.operands.size()));
  }
  std::vector<variables::value> arguments;
  arguments.reserve(calling.operands.size());
  for (const operand& argument : calling.operands) arguments.push_back(value_of(argument));

  variables_.enter_function();
  for (std::size_t i = 0; i < arguments.size(); ++i) assign(called->parameters[i], std::move(arguments[i]));
  callers_.push_back(called);
  run(called->body);
  callers_.pop_back();
  variables_.leave_function();
}

}  // namespace spikemine::snp::plingua
