#include "snp/search/question.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

/// The longer of two that start alike comes first.
constexpr std::array<std::pair<std::string_view, opcode>, 7> relation_symbols{{{"==", opcode::equal},
                                                                               {"!=", opcode::unequal},
                                                                               {"<=", opcode::at_most},
                                                                               {">=", opcode::at_least},
                                                                               {"=", opcode::equal},
                                                                               {"<", opcode::less},
                                                                               {">", opcode::greater}}};

/// Plain conditions joined by " and " are cut at their symbols, so their names need no quotes whatever they hold.
class plain_question_reader {
 public:
  explicit plain_question_reader(const network& system) : system_(system) {}

  /// Nothing unless the text has that form.
  std::optional<question> read(std::string_view text) {
    constexpr std::string_view conjunction = " and ";
    asked_.goal.text = text;
    for (std::size_t start = 0, end = 0; start <= text.size(); start = end + conjunction.size()) {
      end = std::min(text.find(conjunction, start), text.size());
      if (!add(trim(text.substr(start, end - start)))) return std::nullopt;
    }
    if (asked_.nonhalting && is_about_a_state_) {
      throw input_error("nonhalting describes a cycle rather than a state, so only fires() can go with it");
    }
    return asked_;
  }

 private:
  std::optional<neuron_id> named(std::string_view name) const {
    const auto found = std::ranges::find(system_.names, trim(name));
    return found == system_.names.end() ? std::nullopt : std::optional<neuron_id>(found - system_.names.begin());
  }

  std::optional<instruction> count_of(std::string_view name) const {
    const std::optional<neuron_id> neuron = named(name);
    if (!neuron || system_.is_environment(*neuron)) return std::nullopt;
    return instruction{opcode::count, *neuron};
  }

  /// On the right, digits are a number even if a neuron has them as its name.
  std::optional<instruction> right_side(std::string_view text) const {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return count_of(text);
    instruction constant;
    if (std::from_chars(text.data(), text.data() + text.size(), constant.operand).ec != std::errc{})
      return std::nullopt;
    if (constant.operand > UINT32_MAX) throw input_error(in_quotes(text) + " is more than a neuron can hold");
    return constant;
  }

  void require(std::initializer_list<instruction> code) {
    std::vector<instruction>& all = asked_.goal.code;
    if (!all.empty()) all.push_back({opcode::and_then, std::ssize(code)});
    all.insert(all.end(), code);
  }

  bool add(std::string_view text) {
    if (text == "nonhalting") return asked_.nonhalting = true;
    if (text.starts_with("fires(") && text.ends_with(')')) {
      const std::optional<neuron_id> neuron = named(text.substr(6, text.size() - 7));
      if (neuron) require({{opcode::observed, asked_.past.add({observer_kind::fires, *neuron})}});
      return neuron.has_value();
    }
    is_about_a_state_ = true;
    if (text == "halting") {
      require({{opcode::halting}});
      return true;
    }
    for (const auto& [symbol, relation] : relation_symbols) {
      const std::size_t at = text.find(symbol);
      if (at == std::string_view::npos) continue;
      const std::optional<instruction> left = count_of(text.substr(0, at));
      const std::optional<instruction> right = left ? right_side(trim(text.substr(at + symbol.size()))) : std::nullopt;
      if (left && right) require({*left, *right, {relation}});
      return right.has_value();
    }
    return false;
  }

  const network& system_;
  question asked_;
  bool is_about_a_state_ = false;
};

}  // namespace

question parse_question(std::string_view text, const network& system) {
  if (std::optional<question> plain = plain_question_reader(system).read(text)) return std::move(*plain);
  question asked;
  asked.goal = compile_condition(text, system, {}, asked.past);
  return asked;
}

}  // namespace spikemine::snp
