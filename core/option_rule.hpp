#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace spikemine {

enum class option_kind { duration, real, whole, flag, text };

/// One member of a struct of options, as the command line, Python, the pages and the manual know it. Its default is
/// that of the member.
template <class Options>
struct option_rule {
  /// As a flag, without its dashes.
  std::string name;
  option_kind kind = option_kind::text;
  /// How the help names its value, or the choices as "a|b|c". Empty for a flag.
  std::string value;
  std::string help;
  /// Of the numbers in a text, if they have one. Durations are in ms.
  std::string unit;
  /// What a value must be, as it follows "must be".
  std::string bounds;
  /// The value as the command line takes it, with durations in ms. Empty if there is none.
  std::function<std::string(const Options&)> text;
  /// The reverse. Says whether the text was of the right kind.
  std::function<bool(Options&, std::string_view)> parse;
  std::function<bool(const Options&)> is_within_bounds;

  /// Its name in Python and on a page: "min-delay" is "min_delay_ms".
  std::string keyword() const {
    std::string word = kind == option_kind::duration ? name + "_ms" : unit.empty() ? name : name + "_" + unit;
    for (char& letter : word) letter = letter == '-' ? '_' : letter;
    return word;
  }
};

}  // namespace spikemine
