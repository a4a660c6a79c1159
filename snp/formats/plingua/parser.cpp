#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/plingua/expression_parser.hpp"
#include "snp/formats/reading.hpp"

namespace spikemine::snp::plingua {
namespace {

constexpr std::size_t most_ranges = 32;
constexpr std::size_t most_slash_warnings = 5;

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

class statement_parser : public expression_parser {
 public:
  using expression_parser::expression_parser;

  void read_file() {
    located([&] {
      if (accept_word("@model")) read_header();
      while (next().kind != token_kind::end) {
        if (accept_keyword("def")) {
          read_function();
        } else {
          program_.start.push_back(read_either_way(0));
        }
      }
    });
    if (program_.functions.empty()) return;
    statement& call = program_.start.emplace_back(statement{.type = statement::kind::call, .text = "main"});
    const function* main = program_.find(call.text);
    for (std::size_t i = 0; main != nullptr && i < main->parameters.size(); ++i) {  // those are free
      call.operands.push_back({.formula = {{{.kind = operation::variable, .variable = main->parameters[i]}}}});
    }
  }

 private:
  void located(const auto& work) const {
    try {
      work();
    } catch (const error_at_line&) {
      throw;
    } catch (const input_error& cause) {
      throw error_at_line(next().line, cause.what());
    }
  }

  /// It may also be a variable's name.
  bool accept_keyword(std::string_view lower) {
    return next().is_word(lower) && !after_next().is("=") && accept_word(lower);
  }

  bool at_statement_end() const { return next().is(";") || next().kind == token_kind::end; }

  void read_header() {
    expect("<");
    if (!accept("spiking_psystems")) expected("the model spiking_psystems");
    expect(">");
  }

  void read_function() {
    const auto [defined, added] = program_.functions.try_emplace(take(token_kind::name, "a function's name"));
    if (!added) throw input_error(fmt::format("{} is defined twice", in_quotes(defined->first)));
    function& own = defined->second;
    bracketed_list("(", ")", [&] { own.parameters.push_back(read_set_variable()); });
    expect("{");
    const place start = here();
    try {
      located([&] { own.body = read_block(0); });
      return;
    } catch (const input_error&) {
      own.failure = std::current_exception();
    }
    go_back(start);
    for (std::size_t depth = 1; depth > 0; advance()) {
      if (next().kind == token_kind::end) std::rethrow_exception(own.failure);
      if (next().is("{")) ++depth;
      if (next().is("}")) --depth;
    }
  }

  /// After its "{".
  std::vector<statement> read_block(int depth) {
    if (depth > deepest_nesting) throw input_error(fmt::format("blocks nest over {} deep", deepest_nesting));
    std::vector<statement> body;
    while (!accept("}")) {
      if (next().kind == token_kind::end) expected("\"}\"");
      body.push_back(read_either_way(depth));
    }
    return body;
  }

  /// A statement, with each // taken in a way that lets it be read. If there is none, the first failure is thrown.
  statement read_either_way(int depth) {
    const place start = here();
    for (std::exception_ptr first_failure;;) {
      try {
        statement read;
        located([&] {
          read = read_statement(depth);
          if (divided_since(start) && !may_start_statement()) expected("a statement");
        });
        return read;
      } catch (const input_error&) {
        if (!first_failure) first_failure = std::current_exception();
        if (!try_other_slashes(start)) std::rethrow_exception(first_failure);
      }
    }
  }

  bool may_start_statement() const {
    if (next().starts_line || next().kind == token_kind::end || next().kind == token_kind::directive) return true;
    if (next().kind == token_kind::symbol) return next().text.find_first_of("[{};") == 0;
    return next().is_word("let") || next().is_word("call") || next().is_word("def") || after_next().is("=");
  }

  /// "=" or "+=", and then any number of items.
  void read_items(statement& read, const auto& read_item) {
    read.adds = accept("+=");
    if (!read.adds) expect("=");
    if (!at_statement_end()) list(read_item);
  }

  void read_pairs(statement& read, const auto& read_first, const auto& read_second) {
    read_items(read, [&] {
      expect("(");
      read_first();
      expect(",");
      read_second();
      expect(")");
    });
  }

  void read_local_sets(statement& read) {
    read_items(read, [&] {
      bracketed_list("{", "}", [&] {
        const std::size_t before = read.labels.size();
        bracketed_list("{", "}", [&] { read.labels.push_back(read_label()); });
        read.set_sizes.push_back(read.labels.size() - before);
      });
    });
  }

  statement::kind read_directive(statement& read) {
    using enum statement::kind;
    const auto add_label = [&] { read.labels.push_back(read_label()); };
    const auto add_value = [&] { read.values.push_back(read_sum()); };
    if (next().kind != token_kind::directive) expected("a statement");
    const std::string name = lower_case(next().text);
    for (const auto& [directive, type] : {std::pair{"@mu", neurons}, {"@min", inputs}, {"@mout", outputs}}) {
      if (!accept_word(directive)) continue;
      read_items(read, add_label);
      return type;
    }
    for (const auto& [directive, type] :
         {std::pair{"@masynch", asynchronous}, {"@mseq", sequential}, {"@mboundall", bound}}) {
      if (!accept_word(directive)) continue;
      expect("=");
      add_value();
      return type;
    }
    if (accept_word("@marcs")) {
      read_pairs(read, add_label, add_label);
      return synapses;
    }
    if (accept_word("@minst")) {
      read_pairs(read, add_value, add_value);
      return input_spikes;
    }
    if (accept_word("@mvalid")) {
      read_pairs(read, add_label, add_value);
      return valid_end;
    }
    if (accept_word("@mlocset")) {
      read_local_sets(read);
      return local_sets;
    }
    if (accept_word("@ms")) {
      expect("(");
      add_label();
      expect(")");
      read.adds = accept("+=");
      if (!read.adds) expect("=");
      read.held = read_spikes();
      return spikes;
    }
    if (!name.starts_with("@moutres")) refuse_directive(name);
    advance();  // it only says how to print
    while (!at_statement_end() && !next().starts_line) advance();
    return nothing;
  }

  [[noreturn]] static void refuse_directive(const std::string& name) {
    if (name == "@mdict") throw input_error("neuron division and budding (@mdict) are not supported");
    if (name.starts_with("@mast")) throw input_error(fmt::format("astrocytes ({}) are not supported", printable(name)));
    throw input_error(fmt::format("the directive {} is not supported", in_quotes(name)));
  }

  /// What follows "[]": []'x --> []'y || []'z divides, and with "/" it buds.
  [[noreturn]] void refuse_empty_rule() {
    while (!at_statement_end() && !next().is("||") && !next().is("/") && (!next().starts_line || next().is("]"))) {
      accept("'") ? void(read_label()) : advance();
    }
    if (next().is("||")) throw input_error("neuron division is not supported");
    if (next().is("/")) throw input_error("neuron budding is not supported");
    throw input_error("a rule must consume at least one spike; neuron division and budding are not supported");
  }

  /// After its "]". Its guard may follow.
  void read_rule_label(statement& read) {
    expect("'");
    read.labels.push_back(read_label());
    if (next().kind == token_kind::quoted) read.text = take(token_kind::quoted, "");
  }

  /// After its "[": a --> a]'x, or a]'x --> [a]'x.
  void read_rule(statement& read) {
    if (next().is("]")) refuse_empty_rule();
    read.held = read_spikes();
    const bool two_sided = accept("]");
    if (two_sided) read_rule_label(read);
    if (!accept("->")) expect("-->");
    if (!two_sided || accept("[")) {
      if (!next().is("]")) read.produced = read_spikes();
      expect("]");
      if (!two_sided || next().is("'")) read_rule_label(read);
    } else {
      accept("#");
    }
    if (accept_word("@debug")) read_operand();
    read.values.push_back(accept("::") ? read_sum() : constant(0));
    if (next().kind == token_kind::quoted && read.text.empty()) read.text = take(token_kind::quoted, "");
  }

  void read_assignment(statement& read) {
    read.variable = read_set_variable();
    read.values = read_indices();
    expect("=");
    read.operands.push_back(read_operand());
  }

  statement read_statement(int depth) {
    statement read{.line = next().line};
    if (accept(";")) return read;
    if (next().is("(")) throw input_error("priorities of rules are not supported");
    if (accept("[")) {
      read.type = statement::kind::rule;
      read_rule(read);
    } else if (accept("{")) {
      read.type = statement::kind::block;
      read.body = read_block(depth + 1);
    } else if (accept_keyword("call")) {
      read.type = statement::kind::call;
      read.text = take(token_kind::name, "a function's name");
      if (next().is("(")) bracketed_list("(", ")", [&] { read.operands.push_back(read_operand()); });
    } else if (accept_keyword("let") || next().kind == token_kind::name || next().kind == token_kind::text_variable) {
      read.type = statement::kind::assignment;
      read_assignment(read);
    } else {
      read.type = read_directive(read);
    }
    if (accept(":")) list([&] { read.ranges.push_back(read_range()); });
    if (read.ranges.size() > most_ranges) throw input_error(fmt::format("it has over {} ranges", most_ranges));
    read.ranges = in_nesting_order(std::move(read.ranges));
    // The bare dialect ends a statement with its line.
    if (!accept(";") && !next().starts_line && next().kind != token_kind::end) expected("\";\"");
    return read;
  }
};

std::size_t failures_in(const program& parsed) {
  return std::ranges::count_if(parsed.functions, [](const auto& each) { return each.second.failure != nullptr; });
}

/// A name in the divisor that nothing gives a value.
std::optional<std::string_view> stray_name(const expression& divisor, const program& parsed,
                                           const std::set<std::string_view>& given) {
  for (const expression::instruction& each : divisor.code) {
    if (each.kind != operation::variable || parsed.is_set[each.variable]) continue;
    if (!given.contains(parsed.variable_names[each.variable])) return parsed.variable_names[each.variable];
  }
  return std::nullopt;
}

}  // namespace

const function* program::find(std::string_view name) const {
  auto found = functions.find(name);
  if (found == functions.end()) {
    const std::string lower = lower_case(name);
    found = std::ranges::find_if(functions, [&](const auto& each) { return lower_case(each.first) == lower; });
  }
  return found == functions.end() ? nullptr : &found->second;
}

// "//spikes" parses as a division, so a second reading takes it for a comment if there is no such variable.
program parse_program(std::string_view text, const parameter_values& parameters, std::uint64_t memory_budget) {
  program first;
  statement_parser parser(text, first, {}, memory_budget);
  parser.read_file();
  std::set<std::string_view> given;
  for (const auto& [name, value] : parameters) given.insert(stem_of(name));
  std::set<std::size_t> comments;
  std::vector<std::string> of_strays;
  for (const expression_parser::doubt& each : parser.doubts()) {
    const std::string_view rest = trim(text.substr(each.offset + 2, text.find('\n', each.offset) - each.offset - 2));
    const auto stray = each.divisor ? stray_name(*each.divisor, first, given) : std::nullopt;
    if (stray) comments.insert(each.offset);
    if (stray && rest.ends_with(';') && of_strays.size() < most_slash_warnings) {
      of_strays.push_back(fmt::format("line {}: // starts a comment, since {} has no value to divide by", each.line,
                                      in_quotes(*stray)));
    }
    const bool is_digits = !rest.empty() && rest.find_first_not_of("0123456789") == std::string_view::npos;
    if (!each.divisor && is_digits && first.warnings.size() < most_slash_warnings) {
      first.warnings.push_back(
          fmt::format("line {}: // starts a comment; to divide, leave out the blank before it", each.line));
    }
  }
  if (comments.empty()) return first;
  program second{.warnings = first.warnings};
  second.warnings.insert(second.warnings.end(), of_strays.begin(), of_strays.end());
  try {
    statement_parser(text, second, std::move(comments), memory_budget).read_file();
  } catch (const input_error&) {
    return first;
  }
  return failures_in(second) <= failures_in(first) ? std::move(second) : std::move(first);
}

}  // namespace spikemine::snp::plingua
