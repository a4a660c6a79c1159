#include "snp/formats/plingua/expression_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numbers>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp::plingua {
namespace {

constexpr std::uint64_t bytes_per_token = 192;  // with what the parser makes of it
constexpr std::size_t most_indices = 1000;

expression combined(expression left, operation kind, const expression& right = {}) {
  left.code.insert(left.code.end(), right.code.begin(), right.code.end());
  left.code.push_back({kind});
  return left;
}

number parse_number(std::string_view text) {
  if (text.find_first_not_of("0123456789") == std::string_view::npos) return parse_integer(text, "a number");
  double real = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), real).ec != std::errc{}) {
    throw input_error(fmt::format("the number {} is out of range", in_quotes(text)));
  }
  return rounded(real);
}

}  // namespace

expression constant(std::int64_t value) { return {{{.constant = value}}}; }

bool uses(const range& user, variable_id variable) {
  const auto is_it = [&](const auto& each) { return each.kind == operation::variable && each.variable == variable; };
  return std::ranges::any_of(user.low.code, is_it) || std::ranges::any_of(user.high.code, is_it) ||
         std::ranges::any_of(user.condition.code, is_it);
}

expression_parser::expression_parser(std::string_view text, program& parsed, std::set<std::size_t> comments,
                                     std::uint64_t memory_budget)
    : program_(parsed),
      text_(text),
      cursor_(text),
      comments_(std::move(comments)),
      tokens_left_(memory_budget / bytes_per_token),
      reading_left_(64 * text.size() + (1U << 24)) {}

// Tokens.

token expression_parser::after_next() const {
  token_cursor ahead = cursor_;
  ahead.advance();
  return ahead.next();
}

void expression_parser::spend(std::uint64_t bytes_read) {
  if (bytes_read > reading_left_) {
    throw limit_error("it takes too long to tell which // divide; write comments as /* */, and a statement on a line");
  }
  reading_left_ -= bytes_read;
}

void expression_parser::advance() {
  if (tokens_left_-- == 0) throw limit_error("the file does not fit in the memory budget; raise --memory-limit");
  const std::size_t before = cursor_.offset();
  cursor_.advance();
  spend(cursor_.offset() - before);
}

void expression_parser::go_back(const place& to) {
  cursor_ = to.cursor;
  doubts_.resize(to.doubts);
}

bool expression_parser::try_other_slashes(const place& start) {
  if (doubts_.size() == start.doubts || !turned_.insert(doubts_.back().offset).second) return false;
  go_back(start);
  return true;
}

bool expression_parser::divided_since(const place& start) const {
  return std::ranges::any_of(std::span(doubts_).subspan(start.doubts),
                             [](const doubt& each) { return each.divisor.has_value(); });
}

bool expression_parser::accept(std::string_view text) {
  if (!next().is(text)) return false;
  advance();
  return true;
}

bool expression_parser::accept_word(std::string_view lower) {
  if (!next().is_word(lower)) return false;
  advance();
  return true;
}

void expression_parser::expected(std::string_view wanted) const {
  if (next().kind == token_kind::unclosed) {
    throw input_error(next().is("/*") ? "a comment is never closed" : "a quote is never closed");
  }
  const std::string found = next().kind == token_kind::end ? "the end of the file" : in_quotes(next().text);
  throw input_error(fmt::format("expected {}, but found {}", wanted, found));
}

void expression_parser::expect(std::string_view text) {
  if (!accept(text)) expected(in_quotes(text));
}

std::string_view expression_parser::take(token_kind kind, std::string_view what) {
  if (next().kind != kind) expected(what);
  const std::string_view text = next().text;
  advance();
  return text;
}

std::optional<operation> expression_parser::accept_operator(
    std::initializer_list<std::pair<std::string_view, operation>> symbols) {
  for (const auto& [symbol, kind] : symbols) {
    if (accept_word(symbol)) return kind;
  }
  return std::nullopt;
}

// Arithmetic.

variable_id expression_parser::read_variable() {
  const auto [known, added] = variable_ids_.emplace(next().text, program_.variable_names.size());
  if (added) {
    program_.variable_names.push_back(next().text);
    program_.is_set.push_back(false);
  }
  advance();
  return known->second;
}

variable_id expression_parser::read_set_variable() {
  if (next().kind != token_kind::name && next().kind != token_kind::text_variable) expected("a variable");
  const variable_id variable = read_variable();
  program_.is_set[variable] = true;
  return variable;
}

bool expression_parser::slashes_divide() {
  const std::optional<std::size_t> at = next().slashes;
  if (!at || comments_.contains(*at)) return false;
  const bool touches = std::isspace(static_cast<unsigned char>(text_[*at - 1])) == 0;
  const std::size_t stop = text_.find_first_of(";\n", *at);
  const bool ends_statement = stop != std::string_view::npos && text_[stop] == ';';
  token_cursor dividing = cursor_;
  dividing.reread_slashes();
  doubts_.push_back({*at, dividing.line_before()});
  if ((touches || ends_statement) == turned_.contains(*at)) return false;
  spend(std::min(stop, text_.size()) - *at);
  cursor_ = dividing;
  doubts_.back().divisor.emplace();
  if (next().starts_line) expected("a divisor");
  return true;
}

expression expression_parser::read_sum(int depth) {
  expression sum = read_product(depth);
  while (const auto kind = accept_operator({{"+", operation::add}, {"-", operation::subtract}})) {
    sum = combined(std::move(sum), *kind, read_product(depth));
  }
  return sum;
}

expression expression_parser::read_product(int depth) {
  for (expression product = read_power(depth);;) {
    if (slashes_divide()) {
      const std::size_t own = doubts_.size() - 1;
      const expression divisor = read_power(depth);
      doubts_[own].divisor = divisor;
      product = combined(std::move(product), operation::divide_whole, divisor);
    } else if (const auto kind = accept_operator(
                   {{"*", operation::multiply}, {"/", operation::divide}, {"%", operation::remainder}})) {
      product = combined(std::move(product), *kind, read_power(depth));
    } else {
      return product;
    }
  }
}

// As in pLinguaCore, powers go from left to right, and a sign or a function binds more tightly still.
expression expression_parser::read_power(int depth) {
  expression power = read_primary(depth);
  while (accept("^")) power = combined(std::move(power), operation::power, read_primary(depth));
  return power;
}

expression expression_parser::read_primary(int depth) {
  if (depth > deepest_nesting) throw input_error(fmt::format("an expression nests over {} deep", deepest_nesting));
  if (next().kind == token_kind::numeral) return {{{.constant = parse_number(take(token_kind::numeral, ""))}}};
  if (next().kind == token_kind::name) {
    const variable_id variable = read_variable();
    const std::vector<expression> indices = read_indices(depth + 1);
    expression read;
    for (const expression& index : indices) read.code.insert(read.code.end(), index.code.begin(), index.code.end());
    read.code.push_back({operation::variable, static_cast<std::uint16_t>(indices.size()), variable});
    return read;
  }
  if (const auto sign = accept_operator({{"+", operation::add}, {"-", operation::subtract}})) {
    return combined(constant(0), *sign, read_primary(depth + 1));
  }
  if (const auto function = accept_operator({{"@log", operation::log},
                                             {"@ceil", operation::ceil},
                                             {"@floor", operation::floor},
                                             {"@max0", operation::max0},
                                             {"@round", operation::round},
                                             {"@cos", operation::cos},
                                             {"@sin", operation::sin}})) {
    return combined(read_primary(depth + 1), *function);
  }
  if (accept_word("@pi")) return {{{.constant = rounded(std::numbers::pi)}}};
  if (!accept("(")) expected("a number or a variable");
  expression inner = read_sum(depth + 1);
  expect(")");
  return inner;
}

std::vector<expression> expression_parser::read_indices(int depth) {
  std::vector<expression> indices;
  if (next().slashes || !accept("{")) return indices;
  list([&] { indices.push_back(read_sum(depth)); });
  if (indices.size() > most_indices) throw input_error(fmt::format("it has over {} indices", most_indices));
  expect("}");
  return indices;
}

range expression_parser::read_range() {
  using enum operation;
  expression left = read_sum();
  const auto first = accept_operator({{"<", less},
                                      {"<=", at_most},
                                      {"=<", at_most},
                                      {"<>", unequal},
                                      {"!=", unequal},
                                      {"==", equal},
                                      {"=", equal},
                                      {">", greater},
                                      {">=", at_least},
                                      {"=>", at_least}});
  if (!first) expected("a range such as 1<=i<=n, or a condition such as i<>j");
  const expression middle = read_sum();
  const auto second = accept_operator({{"<", less}, {"<=", at_most}, {"=<", at_most}});
  if (!second) return {.condition = combined(std::move(left), *first, middle)};
  if (middle.code.size() != 1 || middle.code[0].kind != variable || (first != less && first != at_most)) {
    throw input_error("a range must have the form 1<=i<=n");
  }
  program_.is_set[middle.code[0].variable] = true;
  return {middle.code[0].variable, combined(std::move(left), add, plingua::constant(first == less ? 1 : 0)),
          combined(read_sum(), subtract, plingua::constant(second == less ? 1 : 0))};
}

// Text.

text_part expression_parser::read_text_part(token_kind literal, std::string_view what) {
  if (next().kind == token_kind::text_variable) return {.variable = read_variable()};
  return {take(literal, what)};
}

operand expression_parser::read_operand() {
  if (next().kind != token_kind::quoted && next().kind != token_kind::text_variable) return {.formula = read_sum()};
  operand read;
  do {
    read.text.push_back(read_text_part(token_kind::quoted, "text in quotes"));
  } while (accept("+"));
  return read;
}

label expression_parser::read_label() {
  label read;
  if (next().is("{")) {
    advance();
    list([&] { read.indices.push_back(read_sum()); });
    expect("}");
    return read;
  }
  read.stem =
      read_text_part(next().kind == token_kind::numeral ? token_kind::numeral : token_kind::name, "a neuron's label");
  read.indices = read_indices();
  return read;
}

std::vector<spike_term> expression_parser::read_spikes() {
  std::vector<spike_term> terms;
  if (accept("#")) return terms;
  if (next().is("&")) throw input_error("ranges of objects (&{...}) are not supported; write a*n");
  list([&] {
    if (!next().is("a") && !next().is("_a") && next().kind != token_kind::text_variable) expected(R"("a" or "_a")");
    const text_part object = read_text_part(token_kind::name, "");
    terms.push_back({object, accept("*") ? read_sum() : constant(1)});
  });
  return terms;
}

}  // namespace spikemine::snp::plingua
