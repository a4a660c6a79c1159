#include "snp/conditions/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

constexpr int deepest_brackets = 100;
constexpr std::size_t longest_formula = 1U << 20;
constexpr std::size_t excerpt_margin = 40;

/// In the order of `observer_kind`.
constexpr std::array<std::string_view, 5> observer_names{"fires", "spiked", "unary", "binary", "interval"};
constexpr std::array<std::string_view, 6> reserved_words{"and", "or", "not", "step", "halting", "nonhalting"};

/// Recursive descent. Each function says whether what it read is true or false, rather than a number.
class formula_parser {
 public:
  /// Without a system, only variables have values.
  formula_parser(std::string_view text, const network* system, std::span<const std::string> variables, history* past)
      : text_(text), system_(system), variables_(variables), past_(past) {}

  formula whole() {
    const bool is_condition = system_ != nullptr;
    try {
      if (text_.size() > longest_formula) throw input_error("it is over a megabyte long");
      is_condition ? condition([&] { return disjunction(0); }) : void(sum(0));
      if (!peek().empty()) unexpected(is_condition ? R"(an operator, "and" or "or")" : "an operator");
    } catch (const input_error& cause) {
      throw input_error(fmt::format("{} is not a {}: {}\n{}", in_quotes(text_), is_condition ? "condition" : "number",
                                    cause.what(), pointer()));
    }
    made_.text = text_;
    return std::move(made_);
  }

 private:
  using operators = std::initializer_list<std::pair<std::string_view, opcode>>;

  std::string pointer() const {
    const std::size_t start = at_ - std::min(at_, excerpt_margin);
    const std::string before = printable(text_.substr(start, at_ - start));
    const auto columns = std::ranges::count_if(before, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
    return fmt::format("  {}{}\n  {}^", before, printable(text_.substr(at_, excerpt_margin)),
                       std::string(columns, ' '));
  }

  /// The next symbol or word. Braces, as in c{1,2}, belong to a word with all that they hold.
  std::string_view peek() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    const std::string_view rest = text_.substr(at_);
    for (const std::string_view symbol : {"==", "!=", "<=", ">=", "&&", "||", "**", "//"}) {
      if (rest.starts_with(symbol)) return symbol;
    }
    std::size_t length = 0;
    for (std::ptrdiff_t braces = 0; length < rest.size(); ++length) {
      if (braces <= 0 && std::string_view(" \t\r\n+-*/%^()<>=!,&|\"").find(rest[length]) != std::string_view::npos)
        break;
      if (rest[length] == '{') ++braces;
      if (rest[length] == '}') --braces;
    }
    return rest.substr(0, std::max<std::size_t>(length, 1));
  }

  bool accept(std::string_view wanted) {
    if (peek() != wanted) return false;
    at_ += wanted.size();
    return true;
  }

  std::optional<opcode> accept_any(operators known) {
    for (const auto& [symbol, kind] : known) {
      if (accept(symbol)) return kind;
    }
    return std::nullopt;
  }

  std::optional<opcode> accept_relation() {
    using enum opcode;
    return accept_any(
        {{"==", equal}, {"=", equal}, {"!=", unequal}, {"<", less}, {"<=", at_most}, {">", greater}, {">=", at_least}});
  }

  [[noreturn]] void unexpected(std::string_view wanted) {
    throw input_error(fmt::format("expected {}, but found {}", wanted, peek().empty() ? "the end" : in_quotes(peek())));
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) unexpected(in_quotes(symbol));
  }

  void emit(opcode kind, std::int64_t operand = 0) {
    if (kind <= opcode::halting && ++stack_ > deepest_stack) {
      throw input_error(fmt::format("over {} values wait for their operators", deepest_stack));
    }
    if (kind >= opcode::and_then) --stack_;
    made_.code.push_back({kind, operand});
  }

  void condition(const auto& read) {
    peek();
    const std::size_t start = at_;
    if (!read()) need_condition_at(start);
  }

  [[noreturn]] void need_condition_at(std::size_t start) {
    at_ = start;
    throw input_error("this is a number; compare it with another, as in \"r != 42\"");
  }

  bool joined(std::string_view connective, opcode kind, const auto& read) {
    peek();
    const std::size_t start = at_;
    const bool is_condition = read();
    while (accept(connective)) {
      if (!is_condition) need_condition_at(start);
      emit(kind);
      const std::size_t skipped = made_.code.size();
      condition(read);
      made_.code[skipped - 1].operand = static_cast<std::int64_t>(made_.code.size() - skipped);
    }
    return is_condition;
  }

  static void check_depth(int depth) {
    if (depth > deepest_brackets) throw input_error(fmt::format("it nests over {} deep", deepest_brackets));
  }

  bool disjunction(int depth) {
    return joined("or", opcode::or_else,
                  [&] { return joined("and", opcode::and_then, [&] { return negation(depth); }); });
  }

  bool negation(int depth) {
    check_depth(depth);
    if (!accept("not")) return comparison(depth);
    condition([&] { return negation(depth + 1); });
    emit(opcode::logical_not);
    return true;
  }

  bool comparison(int depth) {
    const bool is_condition = numbered_neuron() ? false : sum(depth);
    const std::optional<opcode> relation = accept_relation();
    if (!relation) return is_condition;
    sum(depth);
    emit(*relation);
    return true;
  }

  /// Digits alone on the left of a comparison are the neuron of that name, if there is one.
  bool numbered_neuron() {
    const std::string_view word = peek();
    if (system_ == nullptr || !is_digits(word) || std::ranges::count(system_->names, word) == 0) return false;
    const std::size_t start = std::exchange(at_, at_ + word.size());
    const bool compared = accept_relation().has_value();
    at_ = start;
    if (!compared) return false;
    emit(opcode::count, counted_neuron(*system_, word));
    at_ += word.size();
    return true;
  }

  bool chain(operators known, const auto& read) {
    bool is_condition = read();
    for (std::optional<opcode> kind = accept_any(known); kind; kind = accept_any(known)) {
      read();
      emit(*kind);
      is_condition = false;
    }
    return is_condition;
  }

  bool sum(int depth) {
    return chain({{"+", opcode::add}, {"-", opcode::subtract}}, [&] {
      return chain({{"*", opcode::multiply}, {"/", opcode::divide}, {"//", opcode::divide}, {"%", opcode::remainder}},
                   [&] { return signed_power(depth); });
    });
  }

  bool signed_power(int depth) {
    check_depth(depth);
    if (accept("-")) {
      signed_power(depth + 1);
      emit(opcode::negate);
      return false;
    }
    const bool is_condition = primary(depth);
    if (!accept("^") && !accept("**")) return is_condition;
    signed_power(depth + 1);
    emit(opcode::power);
    return false;
  }

  bool primary(int depth) {
    if (accept("(")) {
      const bool is_condition = disjunction(depth + 1);
      expect(")");
      return is_condition;
    }
    const std::string_view word = peek();
    if (word.empty() || word == "and" || word == "or" || word == "not" || word.find_first_of("+*/%^)<>=!,&|") == 0) {
      unexpected(system_ != nullptr ? "a number or a neuron" : "a number");
    }
    if (word == "\"") {
      emit(opcode::count, counted_neuron(system(), name_at_next()));
      return false;
    }
    const std::size_t start = std::exchange(at_, at_ + word.size());
    if (!is_digits(word) && accept("(")) return call(word, start, depth);
    at_ = start;
    const bool is_condition = plain_word(word);
    at_ += word.size();
    return is_condition;
  }

  bool plain_word(std::string_view word) {
    const auto variable = std::ranges::find(variables_, word);
    if (is_digits(word)) {
      std::int64_t value = 0;
      if (std::from_chars(word.data(), word.data() + word.size(), value).ec != std::errc{}) {
        throw input_error("this number overflows 64 bits");
      }
      emit(opcode::constant, value);
    } else if (variable != variables_.end()) {
      if (system_ != nullptr && std::ranges::count(system_->names, word) > 0) {
        throw input_error(in_quotes(word) + " is both a variable and a neuron; rename the variable");
      }
      const auto number = static_cast<std::uint32_t>(variable - variables_.begin());
      made_.variables.push_back({at_, word.size(), number});
      emit(opcode::variable, number);
    } else if (system_ == nullptr) {
      throw input_error(fmt::format("{} is not a variable{}", in_quotes(word), did_you_mean(word, variables_)));
    } else if (word == "nonhalting") {
      throw input_error("nonhalting describes a cycle rather than a state; in --find, \"and\" can join it to fires()");
    } else if (word == "step") {
      past_->counts_steps = true;
      emit(opcode::step);
    } else if (word == "halting") {
      emit(opcode::halting);
      return true;
    } else {
      emit(opcode::count, counted_neuron(*system_, word));
    }
    return false;
  }

  /// After its "(".
  bool call(std::string_view function, std::size_t start, int depth) {
    const auto* observing = std::ranges::find(observer_names, function);
    if (function == "abs") {
      sum(depth + 1);
      emit(opcode::absolute);
    } else if (function == "min" || function == "max") {
      for (sum(depth + 1); accept(","); emit(function == "min" ? opcode::least : opcode::greatest)) sum(depth + 1);
    } else if (function == "count" || observing != observer_names.end()) {
      peek();
      const std::size_t name_start = at_;
      const std::string_view name = name_at_next();
      const std::size_t end = std::exchange(at_, name_start);
      if (function == "count") {
        emit(opcode::count, counted_neuron(system(), name));
      } else {
        const neuron_id neuron = find_neuron(system(), name);
        emit(opcode::observed, past_->add({static_cast<observer_kind>(observing - observer_names.begin()), neuron}));
      }
      at_ = end;
    } else {
      at_ = start;
      throw input_error(
          in_quotes(function) +
          " is not a function: those are fires, spiked, count, binary, unary, interval, min, max and abs");
    }
    expect(")");
    return function == "fires";
  }

  /// Takes a name in quotes, or all up to a closing bracket.
  std::string_view name_at_next() {
    const bool quoted = accept("\"");
    const std::size_t start = at_;
    at_ = std::min(text_.find(quoted ? '"' : ')', start), text_.size());
    const std::string_view name = text_.substr(start, at_ - start);
    if (quoted) expect("\"");
    return quoted ? name : trim(name);
  }

  const network& system() const {
    if (system_ == nullptr) throw input_error("only numbers and variables can stand here");
    return *system_;
  }

  static bool is_digits(std::string_view word) {
    return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
  }

  std::string_view text_;
  const network* system_;
  std::span<const std::string> variables_;
  history* past_;
  std::size_t at_ = 0;
  std::uint32_t stack_ = 0;
  formula made_;
};

}  // namespace

std::string formula::text_for(std::span<const std::int64_t> values) const {
  std::string written;
  std::size_t done = 0;
  for (const mention& each : variables) {
    // In brackets it is no neuron's name. The least number has no digits of its own.
    const std::int64_t value = values[each.variable];
    written += text.substr(done, each.offset - done);
    written += value == INT64_MIN ? fmt::format("({}-1)", value + 1) : fmt::format("({})", value);
    done = each.offset + each.length;
  }
  return written + text.substr(done);
}

std::int64_t formula::checked(formula_value result) const {
  if (!result.failed()) return result.value;
  if (result.fault == formula_fault::overflow) throw input_error(in_quotes(text) + " overflows 64 bits");
  throw input_error(in_quotes(text) +
                    (result.fault == formula_fault::division_by_zero ? " divides by 0" : " has a negative exponent"));
}

std::int64_t formula::value_for(std::span<const std::int64_t> values) const {
  return checked(view().evaluate([&](instruction each) { return formula_value{values[each.operand]}; }));
}

std::uint32_t history::add(observer wanted) {
  counts_steps = counts_steps || wanted.kind == observer_kind::binary;
  const std::size_t number = std::ranges::find(observers, wanted) - observers.begin();
  if (number == most_observers)
    throw input_error(fmt::format("at most {} functions can follow a neuron's past", most_observers));
  if (number == observers.size()) observers.push_back(wanted);
  return number;
}

bool history::is_unbounded() const {
  return counts_steps ||
         std::ranges::any_of(observers, [](observer each) { return each.kind != observer_kind::fires; });
}

bool history::reads_time() const {
  return counts_steps || std::ranges::count(observers, observer_kind::interval, &observer::kind) > 0;
}

std::vector<std::uint32_t> history::signals(const network& system) const {
  std::vector<neuron_id> neurons(observers.size());
  std::ranges::transform(observers, neurons.begin(), &observer::neuron);
  return signals_for(system, neurons);
}

formula compile_condition(std::string_view text, const network& system, std::span<const std::string> variables,
                          history& past) {
  return formula_parser(text, &system, variables, &past).whole();
}

formula compile_number(std::string_view text, std::span<const std::string> variables) {
  return formula_parser(text, nullptr, variables, nullptr).whole();
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::count(reserved_words, name) == 0 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

neuron_id counted_neuron(const network& system, std::string_view name) {
  const neuron_id neuron = find_neuron(system, name);
  if (!system.is_environment(neuron)) return neuron;
  throw input_error(fmt::format("{0} is an output, and has no count; ask fires({1}) or unary({1})", in_quotes(name),
                                printable(name)));
}

}  // namespace spikemine::snp
