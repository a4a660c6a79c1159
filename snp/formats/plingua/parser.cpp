#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/plingua/syntax.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp::plingua {
namespace {

using operation = expression::operation;
using symbol_table = std::initializer_list<std::pair<std::string_view, operation>>;

constexpr int deepest_expression = 100;
constexpr std::size_t most_ranges = 32;

/// What the language has and the simulator does not, by how its directives start.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> unsupported{
    {{"@mvalid", "asynchronous modes"},
     {"@mbound", "asynchronous modes"},
     {"@mlocset", "asynchronous modes"},
     {"@mdict", "neuron division and budding"},
     {"@mast", "astrocytes"}}};

expression constant(std::int64_t value) { return {{{operation::constant, value}}}; }

expression combined(expression left, operation kind, const expression& right) {
  left.code.insert(left.code.end(), right.code.begin(), right.code.end());
  left.code.push_back({kind});
  return left;
}

/// The rightmost range is outermost, unless it needs another's variable.
std::vector<range> in_nesting_order(std::vector<range> waiting) {
  std::vector<range> ordered;
  while (!waiting.empty()) {
    const auto ready = std::find_if(waiting.rbegin(), waiting.rend(), [&](const range& candidate) {
      return std::ranges::none_of(waiting, [&](const range& other) {
        return &other != &candidate && other.variable && uses(candidate, *other.variable);
      });
    });
    if (ready == waiting.rend()) throw input_error("its ranges depend on each other in a circle");
    ordered.push_back(std::move(*ready));
    waiting.erase(std::next(ready).base());
  }
  return ordered;
}

}  // namespace

bool uses(const range& user, std::uint32_t variable) {
  const auto is_it = [&](auto each) { return each.kind == operation::variable && each.operand == variable; };
  return std::ranges::any_of(user.low.code, is_it) || std::ranges::any_of(user.high.code, is_it) ||
         std::ranges::any_of(user.condition.code, is_it);
}

/// Recursive descent.
class parser {
 public:
  parser(program& parsed, std::size_t position) : program_(parsed), position_(position) {}

  void read_file() {
    located([&] {
      if (accept("@model")) read_header();
      while (next().kind != token_kind::end) {
        if (accept("def")) {
          read_function();
        } else {
          program_.start_.push_back(read_statement());
        }
      }
    });
    if (!program_.functions_.empty()) program_.start_.push_back({.type = statement::kind::call, .text = "main"});
  }

  std::vector<statement> read_body() {
    std::vector<statement> body;
    located([&] {
      while (!accept("}")) body.push_back(read_statement());
    });
    return body;
  }

 private:
  void located(const std::function<void()>& work) const {
    try {
      work();
    } catch (const input_error& cause) {
      throw error_at_line(next().line, cause.what());
    }
  }

  const token& next() const { return program_.tokens_[position_]; }
  bool starts_line() const { return position_ == 0 || program_.tokens_[position_ - 1].line < next().line; }

  bool accept(std::string_view text) {
    if (!next().is(text)) return false;
    ++position_;
    return true;
  }

  [[noreturn]] void expected(std::string_view wanted) const {
    const std::string found = next().kind == token_kind::end ? "the end of the file" : in_quotes(next().text);
    throw input_error(fmt::format("expected {}, but found {}", wanted, found));
  }

  void expect(std::string_view text) {
    if (!accept(text)) expected(in_quotes(text));
  }

  std::string_view take(token_kind kind, std::string_view what) {
    if (next().kind != kind) expected(what);
    return program_.tokens_[position_++].text;
  }

  /// Reads items between commas.
  void list(const auto& read_item) {
    do {
      read_item();
    } while (accept(","));
  }

  /// Like `list`, in brackets; there may be none.
  void bracketed_list(const auto& read_item) {
    expect("(");
    if (!next().is(")")) list(read_item);
    expect(")");
  }

  std::uint32_t read_variable() {
    const std::string_view name = take(token_kind::name, "a number or a variable");
    const auto [known, added] = program_.variable_numbers_.emplace(name, program_.variable_names_.size());
    if (added) program_.variable_names_.push_back(name);
    return known->second;
  }

  void read_header() {
    expect("<");
    if (!accept("spiking_psystems")) expected("the model spiking_psystems");
    expect(">");
  }

  void read_function() {
    const auto [defined, added] = program_.functions_.try_emplace(take(token_kind::name, "a function's name"));
    if (!added) throw input_error(fmt::format("{} is defined twice", in_quotes(defined->first)));
    bracketed_list([&, &parameters = defined->second.parameters] { parameters.push_back(read_variable()); });
    expect("{");
    defined->second.start = position_;
    for (std::size_t depth = 1; depth > 0; ++position_) {
      if (next().kind == token_kind::end) expected("\"}\"");
      if (next().is("{")) ++depth;
      if (next().is("}")) --depth;
    }
  }

  // Expressions.

  std::optional<operation> accept_operator(symbol_table symbols) {
    for (const auto& [symbol, kind] : symbols) {
      if (accept(symbol)) return kind;
    }
    return std::nullopt;
  }

  expression read_sum(int depth = 0) {
    expression sum = read_product(depth);
    while (const auto kind = accept_operator({{"+", operation::add}, {"-", operation::subtract}})) {
      sum = combined(std::move(sum), *kind, read_product(depth));
    }
    return sum;
  }

  expression read_product(int depth) {
    expression product = read_power(depth);
    while (const auto kind =
               accept_operator({{"*", operation::multiply}, {"/", operation::divide}, {"%", operation::remainder}})) {
      product = combined(std::move(product), *kind, read_power(depth));
    }
    return product;
  }

  expression read_power(int depth) {
    if (depth > deepest_expression)
      throw input_error(fmt::format("an expression nests over {} deep", deepest_expression));
    if (accept("-")) return combined(constant(0), operation::subtract, read_power(depth + 1));
    expression base;
    if (accept("(")) {
      base = read_sum(depth + 1);
      expect(")");
    } else if (next().kind == token_kind::number) {
      base = constant(parse_integer(take(token_kind::number, ""), "a number"));
    } else {
      base = {{{operation::variable, read_variable()}}};
    }
    if (accept("^")) return combined(std::move(base), operation::power, read_power(depth + 1));
    return base;
  }

  range read_range() {
    expression left = read_sum();
    const auto first = accept_operator({{"<", operation::less},
                                        {"<=", operation::at_most},
                                        {"<>", operation::unequal},
                                        {"!=", operation::unequal},
                                        {"==", operation::equal},
                                        {"=", operation::equal},
                                        {">", operation::greater},
                                        {">=", operation::at_least}});
    if (!first) expected("a range such as 1<=i<=n, or a condition such as i<>j");
    const expression middle = read_sum();
    const auto second = accept_operator({{"<", operation::less}, {"<=", operation::at_most}});
    if (!second) return {.condition = combined(std::move(left), *first, middle)};
    if (middle.code.size() != 1 || middle.code[0].kind != operation::variable ||
        (first != operation::less && first != operation::at_most)) {
      throw input_error("a range must have the form 1<=i<=n");
    }
    return {middle.code[0].operand,
            combined(std::move(left), operation::add, constant(first == operation::less ? 1 : 0)),
            combined(read_sum(), operation::subtract, constant(second == operation::less ? 1 : 0))};
  }

  // Statements.

  label read_label() {
    label read{take(next().kind == token_kind::number ? token_kind::number : token_kind::name, "a neuron's label")};
    if (!accept("{")) return read;
    list([&] { read.indices.push_back(read_sum()); });
    expect("}");
    return read;
  }

  /// "a", "a*3", or "#" for none.
  expression read_spikes() {
    if (accept("#")) return constant(0);
    expression total = constant(0);
    list([&] {
      if (next().is("_a")) throw input_error("anti-spikes (_a) are not supported");
      expect("a");
      total = combined(std::move(total), operation::add, accept("*") ? read_sum() : constant(1));
    });
    return total;
  }

  /// Whether it is "+=".
  bool read_assignment() {
    if (accept("+=")) return true;
    expect("=");
    return false;
  }

  void read_pairs(const auto& read_item) {
    read_assignment();
    list([&] {
      expect("(");
      read_item();
      expect(",");
      read_item();
      expect(")");
    });
  }

  statement::kind read_directive(statement& read) {
    using enum statement::kind;
    const auto add_label = [&] { read.labels.push_back(read_label()); };
    const auto add_value = [&] { read.values.push_back(read_sum()); };
    const std::string_view name = read.text = take(token_kind::directive, "a statement");
    if (name == "@mu" || name == "@min" || name == "@mout") {
      read_assignment();
      list(add_label);
      return name == "@mu" ? neurons : name == "@min" ? inputs : outputs;
    }
    if (name == "@marcs" || name == "@minst") {
      name == "@marcs" ? read_pairs(add_label) : read_pairs(add_value);
      return name == "@marcs" ? synapses : input_spikes;
    }
    if (name == "@ms") {
      expect("(");
      add_label();
      expect(")");
      const bool adds = read_assignment();
      read.values.push_back(read_spikes());
      return adds ? add_spikes : set_spikes;
    }
    if (name == "@masynch" || name == "@mseq") {
      expect("=");
      add_value();
      return mode;
    }
    if (name.starts_with("@moutres")) {  // only says how to print
      while (!next().is(";") && !starts_line() && next().kind != token_kind::end) ++position_;
      return nothing;
    }
    --position_;
    for (const auto& [start, feature] : unsupported) {
      if (name.starts_with(start)) {
        throw input_error(fmt::format("{} ({}) are not supported", feature, printable(name)));
      }
    }
    throw input_error(fmt::format("the directive {} is not supported", in_quotes(name)));
  }

  /// After its "[".
  void read_rule(statement& read) {
    if (next().is("]")) throw input_error("neuron division and budding are not supported");
    read.values.push_back(read_spikes());
    if (!accept("->")) expect("-->");
    read.values.push_back(read_spikes());
    expect("]");
    expect("'");
    read.labels.push_back(read_label());
    if (next().kind == token_kind::quoted) read.text = take(token_kind::quoted, "");
    read.values.push_back(accept("::") ? read_sum() : constant(0));
    if (next().kind == token_kind::quoted && read.text.empty()) read.text = take(token_kind::quoted, "");
  }

  statement read_statement() {
    statement read{.line = next().line};
    if (accept(";")) return read;
    if (accept("[")) {
      read.type = statement::kind::rule;
      read_rule(read);
    } else if (accept("call")) {
      read.type = statement::kind::call;
      read.text = take(token_kind::name, "a function's name");
      bracketed_list([&] { read.values.push_back(read_sum()); });
    } else if (accept("let") || next().kind == token_kind::name) {
      read.type = statement::kind::assignment;
      read.variable = read_variable();
      expect("=");
      read.values.push_back(read_sum());
    } else {
      read.type = read_directive(read);
    }
    if (accept(":")) list([&] { read.ranges.push_back(read_range()); });
    if (read.ranges.size() > most_ranges) throw input_error(fmt::format("it has over {} ranges", most_ranges));
    read.ranges = in_nesting_order(std::move(read.ranges));
    // The bare dialect ends a statement with its line.
    if (!accept(";") && !starts_line() && next().kind != token_kind::end) expected("\";\"");
    return read;
  }

  program& program_;
  std::size_t position_;
};

program::program(std::string_view text, std::uint64_t memory_budget) : tokens_(tokenize(text, memory_budget)) {
  parser(*this, 0).read_file();
}

const function& program::find(std::string_view name) {
  const auto found = functions_.find(name);
  if (found == functions_.end()) throw input_error(fmt::format("there is no def {}", in_quotes(name)));
  if (!found->second.body) found->second.body = parser(*this, found->second.start).read_body();
  return found->second;
}

}  // namespace spikemine::snp::plingua
