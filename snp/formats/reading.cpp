#include "snp/formats/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace spikemine::snp {

void in_file(std::string_view name, const std::function<void()>& work) {
  try {
    at_line(0, work);
  } catch (const error_at_line& cause) {
    const std::string line = cause.line() == 0 ? "" : fmt::format(":{}", cause.line());
    throw input_error(fmt::format("{}{}: {}", printable(name), line, cause.what()));
  }
}

std::size_t line_of(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

std::int64_t parse_integer(std::string_view text, std::string_view what) {
  std::string_view digits = trim(text);
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  std::int64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (failure == std::errc{} && end == digits.data() + digits.size()) return value;
  throw input_error(
      fmt::format("{} is {}, {}", what, in_quotes(text),
                  failure == std::errc::result_out_of_range ? "which is too large" : "not a whole number"));
}

spike_count parse_count(std::string_view text, std::string_view what) {
  return checked_count(parse_integer(text, what), what);
}

std::vector<spike_count> parse_train(std::string_view text) {
  text = trim(text);
  const bool has_commas = text.find(',') != std::string_view::npos;
  std::vector<spike_count> train;
  while (!text.empty()) {
    const std::size_t length = has_commas ? std::min(text.find(','), text.size()) : 1;
    train.push_back(parse_count(text.substr(0, length), "a step of the train"));
    text.remove_prefix(std::min(length + (has_commas ? 1 : 0), text.size()));
  }
  return train;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> names;
  std::size_t start = 0;
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth <= 0)) {
      names.emplace_back(trim(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '{' || text[i] == '}') {
      depth += text[i] == '{' ? 1 : -1;
    }
  }
  return names;
}

std::string dropped_spikes_warning(const network& system, std::span<const spike_count> before) {
  std::vector<std::string> emptied;
  for (const neuron_id neuron : system.environment) {
    if (before[neuron] > 0) emptied.push_back(system.names[neuron]);
  }
  if (emptied.empty()) return {};
  return fmt::format("the starting spikes of {} are dropped: an output without rules has no count", some_of(emptied));
}

}  // namespace spikemine::snp
