#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cassert>
#include <cmath>
#include <sstream>

#include <spikemine/error.hpp>

#include "core/number_text.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::cli {
namespace {

namespace po = boost::program_options;

option_list options_of(const command& called) {
  option_list options;
  for (const option_list& group : called.options) options.insert(options.end(), group.begin(), group.end());
  options.push_back({"quiet", "", "show no progress, notes or warnings"});
  options.push_back({"help", "", "show this help"});
  return options;
}

po::options_description describe(const option_list& options, const char* heading = "Options") {
  po::options_description description(heading, 110, 70);
  for (const option& each : options) {
    const bool has_letter = each.name == "output" || each.name == "quiet" || each.name == "help";
    const std::string name = has_letter ? each.name + ',' + each.name[0] : each.name;
    const std::string help = each.fallback.empty() ? each.help : each.help + " (default: " + each.fallback + ")";
    if (each.value.empty()) {
      description.add_options()(name.c_str(), help.c_str());
    } else {
      description.add_options()(name.c_str(), po::value<std::string>()->value_name(each.value), help.c_str());
    }
  }
  return description;
}

std::vector<po::option> parse(const option_list& options, std::span<const std::string> words) {
  // Abbreviations are off: a new option would make a script's abbreviation ambiguous.
  constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    const po::options_description description = describe(options);
    return po::command_line_parser({words.begin(), words.end()}).options(description).style(style).run().options;
  } catch (const po::unknown_option& unknown) {
    if (!unknown.get_option_name().starts_with("--")) {
      throw input_error(
          fmt::format("unknown option {}; see --help, or put -- before an operand that starts with a dash",
                      in_quotes(unknown.get_option_name())));
    }
    std::vector<std::string> names;
    for (const option& each : options) names.push_back("--" + each.name);
    const std::string found = unknown.get_option_name();
    const std::string hint = did_you_mean(found.substr(0, found.find('=')), names);
    throw input_error(fmt::format("unknown option {}{}", in_quotes(found), hint.empty() ? "; see --help" : hint));
  } catch (const po::error& failure) {
    throw input_error(printable(failure.what()));
  }
}

[[noreturn]] void refuse(const std::string& name, std::string_view found, std::string_view wanted) {
  throw input_error(fmt::format("--{} is {}, but must be {}", name, in_quotes(found), wanted));
}

void check_choice(const option& declared, const std::string& value) {
  if (declared.value.find('|') == std::string::npos) return;
  if (value.find('|') != std::string::npos ||
      ("|" + declared.value + "|").find("|" + value + "|") == std::string::npos) {
    refuse(declared.name, value, "one of " + declared.value);
  }
}

std::string usage_of(const command& called) {
  std::string usage = "spikemine " + called.name;
  for (const std::string& operand : called.operands) usage += " " + operand;
  return usage + " [options]";
}

void check_operands(const command& called, const std::vector<std::string>& found) {
  const auto& wanted = called.operands;
  if (found.size() < wanted.size() && !wanted[found.size()].starts_with('[')) {
    throw input_error(fmt::format("{} is missing; usage: {}", wanted[found.size()], usage_of(called)));
  }
  if (found.size() > wanted.size() && (wanted.empty() || wanted.back().find("...") == std::string::npos)) {
    throw input_error(fmt::format("unexpected {}; usage: {}", in_quotes(found[wanted.size()]), usage_of(called)));
  }
}

std::uint64_t whole_number(const std::string& name, const std::string& found, std::uint64_t least, std::uint64_t most) {
  const auto number = parse_count(found);
  if (number && *number >= least && *number <= most) return *number;
  refuse(name, found,
         most == std::numeric_limits<std::uint64_t>::max() ? fmt::format("a whole number, {} or more", least)
                                                           : fmt::format("a whole number from {} to {}", least, most));
}

}  // namespace

arguments::arguments(const command& called, std::span<const std::string> words)
    : declared_(options_of(called)), command_line_("spikemine " + called.name) {
  for (const std::string& word : words) command_line_ += ' ' + shell_word(word);
  for (const po::option& found : parse(declared_, words)) {
    if (found.string_key.empty()) {
      operands_.push_back(found.value.at(0));
      continue;
    }
    const option& declared = *std::ranges::find(declared_, found.string_key, &option::name);
    std::vector<std::string>& values = given_[declared.name];
    if (declared.value.empty()) continue;
    if (!values.empty() && !declared.repeatable) throw input_error(fmt::format("--{} is given twice", declared.name));
    check_choice(declared, found.value.at(0));
    values.push_back(found.value.at(0));
  }
  if (!given("help")) check_operands(called, operands_);
}

void arguments::require(const std::string& name, std::string_view hint) const {
  if (!given(name)) throw input_error(fmt::format("--{} is missing: {}", name, hint));
}

std::vector<std::string> arguments::all(const std::string& name) const {
  if (given(name)) return given_.at(name);
  const auto declared = std::ranges::find(declared_, name, &option::name);
  if (declared == declared_.end() || declared->fallback.empty()) return {};
  return {declared->fallback};
}

std::optional<std::string> arguments::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::optional<std::uint64_t> arguments::integer(const std::string& name, std::uint64_t least,
                                                std::uint64_t most) const {
  const auto found = text(name);
  if (!found) return std::nullopt;
  return whole_number(name, *found, least, most);
}

std::vector<std::uint64_t> arguments::integers(const std::string& name, std::uint64_t least, std::uint64_t most) const {
  std::vector<std::uint64_t> numbers;
  for (const std::string& found : all(name)) numbers.push_back(whole_number(name, found, least, most));
  return numbers;
}

std::optional<double> arguments::real(const std::string& name) const {
  const auto found = text(name);
  if (!found) return std::nullopt;
  const auto number = parse_finite(*found);
  if (!number) refuse(name, *found, "a number");
  return number;
}

std::optional<tick> arguments::duration(const std::string& name, tick bare_unit) const {
  const auto found = text(name);
  if (!found) return std::nullopt;
  const auto time = parse_duration(*found, bare_unit);
  if (!time) refuse(name, *found, "a time such as 0.5ms, 90s or 10min");
  return time;
}

std::optional<std::uint64_t> arguments::bytes(const std::string& name) const {
  const auto found = text(name);
  if (!found) return std::nullopt;
  const std::string lowered = lower_case(*found);
  std::string_view digits = lowered;
  if (digits.ends_with('b')) digits.remove_suffix(digits.ends_with("ib") ? 2 : 1);
  const std::size_t power = digits.empty() ? 0 : std::string_view("kmgt").find(digits.back()) + 1;
  if (power > 0) digits.remove_suffix(1);
  const double size = std::ldexp(parse_finite(trim(digits)).value_or(0), static_cast<int>(10 * power));
  if (size >= 1 && size < 0x1p63) return static_cast<std::uint64_t>(size);
  refuse(name, *found, "a size such as 512M or 4G");
}

std::string help_for(const command& called) {
  option_list usual;
  option_list others;
  for (const option& each : options_of(called))
    (called.usual.empty() || std::ranges::count(called.usual, each.name) > 0 ? usual : others).push_back(each);
  assert(called.usual.empty() || usual.size() == called.usual.size());
  std::ostringstream options;
  options << describe(usual);
  if (!others.empty()) options << '\n' << describe(others, "Less often needed");
  return fmt::format("{}.\n\nUsage: {}\n\n{}\nExample:\n  {}\n", called.summary, usage_of(called), options.str(),
                     called.example);
}

}  // namespace spikemine::cli
