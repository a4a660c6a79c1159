#include "analysis/option_kinds.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/number_text.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

/// Stores what `parse` makes of a text, if that is anything.
auto parsing_into(auto member, auto parse) {
  return [=](analysis_options& options, std::string_view text) {
    const auto parsed = parse(text);
    if (!parsed) return false;
    const auto value = *parsed;
    options.*member = value;
    return true;
  };
}

analysis_option count_option(std::string&& name, auto member, std::uint64_t least, std::uint64_t most,
                             std::string&& help) {
  return {.name = std::move(name),
          .kind = option_kind::whole,
          .value = "N",
          .help = std::move(help),
          .bounds = most == unbounded ? fmt::format("a whole number, {} or more", least)
                                      : fmt::format("a whole number from {} to {}", least, most),
          .text =
              [=](const analysis_options& options) {
                const std::optional<std::uint64_t> count = options.*member;
                return count ? std::to_string(*count) : "";
              },
          .parse = parsing_into(member, parse_count),
          .is_within_bounds =
              [=](const analysis_options& options) {
                const std::optional<std::uint64_t> count = options.*member;
                return !count || (least <= *count && *count <= most);
              }};
}

analysis_option number_option(std::string&& name, std::string&& value, auto member, double least, double most,
                              std::string&& help) {
  return {.name = std::move(name),
          .kind = option_kind::real,
          .value = std::move(value),
          .help = std::move(help),
          .bounds = fmt::format("a number from {} to {}", least, most),
          .text =
              [=](const analysis_options& options) {
                const std::optional<double> number = options.*member;
                return number ? fmt::format("{}", *number) : "";
              },
          .parse = parsing_into(member, parse_finite),
          .is_within_bounds =
              [=](const analysis_options& options) {
                const std::optional<double> number = options.*member;
                return !number || (least <= *number && *number <= most);
              }};
}

}  // namespace

analysis_option duration_option(std::string name, tick analysis_options::* member, tick least, tick most,
                                std::string help) {
  std::string bounds = fmt::format("a time of at least {} ms", format_time(least, millisecond));
  if (most < max_time) bounds += fmt::format(" and at most {} ms", format_time(most, millisecond));
  return {.name = std::move(name),
          .kind = option_kind::duration,
          .value = "MS",
          .help = std::move(help),
          .bounds = std::move(bounds),
          .text = [=](const analysis_options& options) { return format_time(options.*member, millisecond); },
          .parse = parsing_into(member, [](std::string_view text) { return parse_duration(text, millisecond); }),
          .is_within_bounds =
              [=](const analysis_options& options) { return least <= options.*member && options.*member <= most; }};
}

analysis_option real_option(std::string name, std::string value, double analysis_options::* member, double least,
                            double most, std::string help) {
  return number_option(std::move(name), std::move(value), member, least, most, std::move(help));
}

analysis_option real_option(std::string name, std::string value, std::optional<double> analysis_options::* member,
                            double least, double most, std::string help) {
  return number_option(std::move(name), std::move(value), member, least, most, std::move(help));
}

analysis_option probability_option(std::string name, double analysis_options::* member, std::string help) {
  analysis_option option = real_option(std::move(name), "P", member, 0, 1, std::move(help));
  option.bounds = "a number between 0 and 1";
  option.is_within_bounds = [=](const analysis_options& options) { return 0 < options.*member && options.*member < 1; };
  return option;
}

analysis_option whole_option(std::string name, std::uint64_t analysis_options::* member, std::uint64_t least,
                             std::uint64_t most, std::string help) {
  return count_option(std::move(name), member, least, most, std::move(help));
}

analysis_option whole_option(std::string name, std::optional<std::uint64_t> analysis_options::* member,
                             std::uint64_t least, std::uint64_t most, std::string help) {
  return count_option(std::move(name), member, least, most, std::move(help));
}

analysis_option flag_option(std::string name, bool analysis_options::* member, std::string help) {
  return {.name = std::move(name),
          .kind = option_kind::flag,
          .help = std::move(help),
          .text = [=](const analysis_options& options) { return options.*member ? "true" : ""; },
          .parse = [=](analysis_options& options, std::string_view) { return options.*member = true; },
          .is_within_bounds = [](const analysis_options&) { return true; }};
}

std::vector<std::string> between_commas(std::string_view list) {
  std::vector<std::string> items;
  for (std::size_t from = 0, to = 0; to != std::string_view::npos; from = to + 1) {
    to = list.find(',', from);
    items.emplace_back(trim(list.substr(from, to - from)));
  }
  return items;
}

}  // namespace spikemine::analysis
