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

constexpr std::size_t most_fired = 32;

/// The longer of two that start alike comes first.
constexpr std::array<std::pair<std::string_view, relation>, 7> symbols{{{"==", relation::equal},
                                                                        {"!=", relation::unequal},
                                                                        {"<=", relation::at_most},
                                                                        {">=", relation::at_least},
                                                                        {"=", relation::equal},
                                                                        {"<", relation::less},
                                                                        {">", relation::greater}}};

neuron_id counted_neuron(const network& system, std::string_view name) {
  const neuron_id neuron = find_neuron(system, name);
  if (!system.is_environment(neuron)) return neuron;
  throw input_error(fmt::format("{} is an output, and has no count; ask fires({})", in_quotes(name), printable(name)));
}

/// On the right, digits are a number even if a neuron has them as its name.
comparison parse_comparison(std::string_view left, relation between, std::string_view right, const network& system) {
  comparison parsed{counted_neuron(system, left), between};
  const bool negative = right.starts_with('-') && std::ranges::count(system.names, right) == 0;
  const std::string_view digits = right.substr(negative ? 1 : 0);
  spike_count constant = 0;
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    parsed.right = counted_neuron(system, right);
  } else if (std::from_chars(digits.data(), digits.data() + digits.size(), constant).ec != std::errc{}) {
    throw input_error(fmt::format("{} is more than a neuron can hold", in_quotes(right)));
  }
  parsed.constant = negative ? -std::int64_t{constant} : constant;
  return parsed;
}

void add_condition(question& asked, std::string_view text, const network& system) {
  if (text == "halting" || text == "nonhalting") {
    (text == "halting" ? asked.halting : asked.nonhalting) = true;
    return;
  }
  if (text.starts_with("fires(") && text.ends_with(')')) {
    asked.fired.push_back(find_neuron(system, trim(text.substr(6, text.size() - 7))));
    return;
  }
  for (const auto& [symbol, between] : symbols) {
    const std::size_t at = text.find(symbol);
    if (at == std::string_view::npos) continue;
    asked.comparisons.push_back(
        parse_comparison(trim(text.substr(0, at)), between, trim(text.substr(at + symbol.size())), system));
    return;
  }
  throw input_error(
      fmt::format("{} is not a condition; write halting, nonhalting, fires(NEURON) or a comparison such "
                  "as \"r != 42\", and join them with \"and\"",
                  in_quotes(text)));
}

/// A neuron's name may hold any word, so another connective is looked for only in what is not a condition.
void add_conjunct(question& asked, std::string_view text, const network& system) {
  try {
    add_condition(asked, text, system);
  } catch (const input_error&) {
    const std::string lowered = lower_case(text);
    for (const std::string_view connective : {" or ", " xor ", " and ", "||", "&&"}) {
      const std::size_t at = lowered.find(connective);
      if (at == std::string::npos) continue;
      throw input_error(fmt::format("only \"and\" can join conditions, not {}; search for alternatives one at a time",
                                    in_quotes(trim(text.substr(at, connective.size())))));
    }
    throw;
  }
}

}  // namespace

question parse_question(std::string_view text, const network& system) {
  constexpr std::string_view conjunction = " and ";
  question asked;
  for (std::size_t end = text.find(conjunction); end != std::string_view::npos; end = text.find(conjunction)) {
    add_conjunct(asked, trim(text.substr(0, end)), system);
    text.remove_prefix(end + conjunction.size());
  }
  add_conjunct(asked, trim(text), system);
  if (asked.fired.size() > most_fired) {
    throw input_error(fmt::format("at most {} conditions can be fires()", most_fired));
  }
  if (asked.nonhalting && (asked.halting || !asked.comparisons.empty())) {
    throw input_error("nonhalting describes a cycle rather than a state, so only fires() can go with it");
  }
  return asked;
}

}  // namespace spikemine::snp
