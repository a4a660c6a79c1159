#include "snp/model/guard.hpp"

#include <fmt/core.h>

#include <cctype>
#include <optional>

#include <spikemine/error.hpp>
#include <spikemine/snp_model.hpp>

#include "core/text.hpp"

namespace spikemine::snp {
namespace {

constexpr int deepest_nesting = 100;
constexpr std::size_t most_alternatives = 10'000;

/// Recursive descent that computes each part's set as it goes.
class guard_parser {
 public:
  guard_parser(std::string_view text, guard_syntax syntax) : rest_(text), syntax_(syntax) {}

  count_set whole() {
    count_set counts = alternatives(0);
    if (!rest_.empty()) unexpected();
    return counts;
  }

 private:
  bool java() const { return syntax_ == guard_syntax::java; }

  /// In Java's syntax a blank is a letter to match.
  bool next_is(std::string_view token) {
    if (!java()) rest_ = trim(rest_);
    return rest_.starts_with(token);
  }

  bool accept(std::string_view token) {
    if (!next_is(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) unexpected();
  }

  [[noreturn]] void unexpected() const {
    if (rest_.starts_with("\\overline") || rest_.starts_with("\\bar") || rest_.starts_with("_a")) {
      throw input_error("anti-spikes are read only from P-Lingua");
    }
    throw input_error(rest_.empty() ? "it ends too soon" : "it cannot be read from " + in_quotes(rest_));
  }

  std::optional<std::uint64_t> number() {
    std::optional<std::uint64_t> value;
    for (next_is(""); !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; rest_.remove_prefix(1)) {
      value = value.value_or(0) * 10 + (rest_[0] - '0');
      if (*value > max_spikes) throw input_error(fmt::format("it has a number above {}", with_commas(max_spikes)));
    }
    return value;
  }

  std::uint64_t required_number() {
    const auto value = number();
    if (!value) unexpected();
    return *value;
  }

  count_set alternatives(int depth) {
    if (depth > deepest_nesting) throw input_error(fmt::format("its brackets nest over {} deep", deepest_nesting));
    count_set counts = sequence(depth);
    while (accept("|") || accept("\\cup")) counts = algebra_.either(counts, sequence(depth));
    return counts;
  }

  count_set sequence(int depth) {
    count_set counts = count_set::only(0);
    std::uint64_t plain_letters = 0;  // of "aaaa", all but the last, which a quantifier may follow
    while (!(next_is("|") || next_is("\\cup") || next_is(")") || next_is("\\right") || rest_.empty())) {
      for (; rest_.starts_with("aa"); rest_.remove_prefix(1)) ++plain_letters;
      counts = algebra_.concatenate(counts, quantified(atom(depth)));
    }
    return plain_letters == 0 ? counts : algebra_.concatenate(counts, count_set::only(plain_letters));
  }

  count_set atom(int depth) {
    if (accept("(?:") || accept("(") || accept("\\left(")) {
      count_set counts = alternatives(depth + 1);
      accept("\\right");
      expect(")");
      return counts;
    }
    if (java()) return java_letter();
    if (accept("\\lambda")) return count_set::only(0);
    const auto before = syntax_ == guard_syntax::leading_count ? number() : std::nullopt;
    expect("a");
    const auto after = syntax_ == guard_syntax::trailing_count ? number() : std::nullopt;
    return count_set::only(before.value_or(after.value_or(1)));
  }

  /// Any other letter or digit is valid, and matches no string of spikes.
  count_set java_letter() {
    if (accept("a") || accept("[a]") || accept(".")) return count_set::only(1);
    if (rest_[0] != ' ' && std::isalnum(static_cast<unsigned char>(rest_[0])) == 0) unexpected();
    rest_.remove_prefix(1);
    return {};
  }

  count_set quantified(count_set counts) {
    if (java()) {
      if (next_is("{") ? java_repeat(counts) : symbol(counts)) accept("?");  // lazy, which matches the same words
      return counts;
    }
    while (symbol(counts) || exponent(counts)) {
    }
    return counts;
  }

  bool symbol(count_set& counts) {
    if (accept("*") || accept("\\ast")) {
      counts = algebra_.star(counts);
    } else if (accept("+")) {
      counts = algebra_.concatenate(counts, algebra_.star(counts));
    } else if (accept("?")) {
      counts = algebra_.either(counts, count_set::only(0));
    } else {
      return false;
    }
    return true;
  }

  bool exponent(count_set& counts) {
    if (!accept("^")) return false;
    const bool braced = accept("{");
    if (!symbol(counts)) counts = algebra_.power(counts, required_number());
    if (braced) expect("}");
    return true;
  }

  /// {n}, {n,} or {n,m}.
  bool java_repeat(count_set& counts) {
    expect("{");
    const std::uint64_t least = required_number();
    const std::optional<std::uint64_t> most = accept(",") ? number() : least;
    if (most && *most < least) throw input_error(fmt::format("it repeats from {} down to {} times", least, *most));
    expect("}");
    const count_set more =
        most ? algebra_.power(algebra_.either(counts, count_set::only(0)), *most - least) : algebra_.star(counts);
    counts = algebra_.concatenate(algebra_.power(counts, least), more);
    return true;
  }

  std::string_view rest_;
  guard_syntax syntax_;
  count_algebra algebra_;
};

std::string letters(std::uint64_t count, guard_syntax syntax) {
  return count == 1 ? "a" : fmt::format("a{}{{{}}}", syntax == guard_syntax::java ? "" : "^", count);
}

/// first, first + period, and so on.
std::string progression(std::uint64_t first, std::uint64_t period, guard_syntax syntax) {
  const std::string repeated = period == 1 ? "a" : "(" + letters(period, syntax) + ")";
  const std::string start = first == 0 || first == period ? "" : letters(first, syntax);
  const char symbol = first == period ? '+' : '*';
  return start + repeated + (syntax == guard_syntax::java ? std::string{symbol} : fmt::format("^{{{}}}", symbol));
}

}  // namespace

count_set compile_guard(std::string_view text, guard_syntax syntax) {
  try {
    return guard_parser(text, syntax).whole();
  } catch (const input_error& cause) {
    throw input_error(fmt::format("{} is not a usable count of spikes: {}", in_quotes(text), cause.what()));
  }
}

std::vector<std::string> guard_alternatives(const count_set& counts, guard_syntax syntax) {
  std::vector<std::string> texts;
  const auto add = [&](std::string text) {
    if (texts.size() == most_alternatives) {
      throw input_error(fmt::format("a guard would take over {} alternatives", with_commas(most_alternatives)));
    }
    texts.push_back(std::move(text));
  };
  counts.for_each_run(0, counts.threshold(), [&](count_set::run each) {
    if (syntax == guard_syntax::java && each.high - each.low > 1) {
      return add(fmt::format("a{{{},{}}}", each.low, each.high - 1));
    }
    for (std::uint64_t count = each.low; count < each.high; ++count) add(letters(count, syntax));
  });
  counts.for_each_run(counts.threshold(), counts.threshold() + counts.period(), [&](count_set::run each) {
    for (std::uint64_t first = each.low; first < each.high; ++first) add(progression(first, counts.period(), syntax));
  });
  if (texts.empty()) add(letters(0, syntax));  // a rule takes at least one spike, so this never applies either
  return texts;
}

}  // namespace spikemine::snp
