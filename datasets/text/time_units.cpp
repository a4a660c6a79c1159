#include "datasets/text/time_units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

using word_list = std::vector<std::string>;

constexpr std::string_view minute_words = " min mins minute minutes ";
constexpr std::string_view hour_words = " h hr hrs hour hours ";

/// Those that only --sample-rate can express.
bool is_other_unit(std::string_view word) {
  return is_among(word, minute_words) || is_among(word, hour_words) || is_among(word, " day days bin bins step steps ");
}

/// As in "Time (0.1 ms)".
bool has_factor(const word_list& words) {
  const auto is_multiple = [](const std::string& a, const std::string& b) { return is_digits(a) && unit_named(b); };
  return std::ranges::adjacent_find(words, is_multiple) != words.end();
}

bool is_any_unit(std::string_view word) { return unit_named(word) || is_sample_word(word) || is_other_unit(word); }

/// Without the words that end labels for other reasons, as in "cell_h" or "first_day".
bool is_telling_unit(std::string_view word) {
  return unit_named(word) || is_among(word, " samples frames ticks min minutes hours ");
}

/// From "Time unit: ms", "all values in ms" or "Day 3, spike times (ms)", but not from "Dead time (ms): 2".
std::string unit_stated_by_title(word_list words) {
  const bool is_about_units =
      std::ranges::any_of(words, [](const std::string& word) { return is_among(word, " in unit units "); });
  std::erase_if(words, [](const std::string& word) {
    return is_among(word, " spike spikes event events all the are is given in of unit units value values ");
  });
  if (words.size() == 1 && is_about_units && is_telling_unit(words[0])) return "time in " + words[0];
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const bool is_of_spikes = i == 0 ? is_time_word(words[i]) : is_among(words[i], " times timestamps ");
    const bool has_value = i + 2 < words.size() && is_digits(words[i + 2]);
    if (is_of_spikes && !has_value && is_telling_unit(words[i + 1])) return "time in " + words[i + 1];
  }
  return {};
}

}  // namespace

std::string unit_stated_by(std::string_view name) {
  const word_list words = words_of(name);
  if (role_named(name) == role::time) return std::string(names_any_unit(name) ? name : "");
  if (words.size() < 2 || !is_telling_unit(words.back())) return {};
  if (const std::size_t bracket = name.find_last_of("(["); bracket != std::string_view::npos)
    return "time " + std::string(name.substr(bracket));
  // "stim_10ms" and "sig01s" are only names.
  const bool follows_digit = lower_case(name).ends_with(words.end()[-2] + words.back()) && is_digits(words.end()[-2]);
  return follows_digit ? "" : "time in " + words.back();
}

bool names_any_unit(std::string_view name) { return std::ranges::any_of(words_of(name), is_any_unit); }

std::optional<std::string> unit_suffix(std::string_view statement) {
  if (has_factor(words_of(statement))) return std::nullopt;
  if (const auto unit = unit_in(statement)) return time_scale::of_unit(*unit).name();
  if (has_word_among(statement, minute_words)) return "min";
  if (has_word_among(statement, hour_words)) return "h";
  return std::nullopt;
}

title_unit find_unit_in_titles(const text_sample& sample, std::uint64_t header_line, std::uint64_t first_line,
                               tick usual) {
  std::string stated;
  std::string doubt;
  const auto look_at = [&](const sample_row& row) {
    std::string title;
    for (const std::string& cell : row.cells) title += (title.empty() ? "" : " ") + cell;
    const word_list words = words_of(title);
    const std::string found = unit_stated_by_title(words);
    if (stated.empty() && !found.empty()) {
      stated = found;
      doubt.clear();
    }
    const auto is_unusual = [&](const std::string& word) { return unit_named(word).value_or(usual) != usual; };
    if (doubt.empty() && (stated.empty() ? std::ranges::any_of(words, is_unusual)
                                         : !found.empty() && unit_in(found) != unit_in(stated))) {
      doubt = fmt::format("line {} has {}", row.line, in_quotes(title));
    }
  };
  for (const sample_row& row : sample.rows) {
    if (row.line < header_line) look_at(row);
  }
  for (const sample_row& row : sample.comments) {
    if (row.line < first_line) look_at(row);
  }
  return {stated, doubt};
}

std::string unit_stated_in_titles(const text_sample& sample, std::uint64_t header_line, std::uint64_t first_line,
                                  const reading& into, tick usual) {
  const auto [stated, doubt] = find_unit_in_titles(sample, header_line, first_line, usual);
  if (!doubt.empty() && !into.is_scale_chosen())
    into.warn(fmt::format("{}, which is not taken for the unit of the times; if it is, {}", doubt, unit_advice));
  return stated;
}

std::optional<unit_column> find_unit_column(const table_head& head, const source& input) {
  for (std::size_t column = 0; column < head.names.size() && !head.body.empty(); ++column) {
    word_list words = words_of(head.names[column]);
    std::erase_if(words, is_time_word);
    const auto unit_on = [&](const sample_row& row) { return lower_case(row.cell(column)); };
    if (words.size() != 1 || !is_among(words[0], " unit units ") ||
        !std::ranges::all_of(head.body, is_telling_unit, unit_on)) {
      continue;
    }
    const std::string first = unit_on(head.body[0]);
    for (const sample_row& row : head.body) {
      if (unit_suffix(unit_on(row)) == unit_suffix(first)) continue;
      input.fail(row.line, fmt::format("this row is in {} and the first in {}; give all times in one unit",
                                       in_quotes(row.cell(column)), in_quotes(first)));
    }
    return unit_column{column, "time in " + first};
  }
  return std::nullopt;
}

std::string common_unit(std::span<const train_unit> trains, const source& input, const reading& into) {
  const auto first = std::ranges::find_if(trains, [](const train_unit& each) { return !each.statement.empty(); });
  if (first == trains.end()) return {};
  const auto unit = unit_in(first->statement);
  for (const train_unit& each : trains) {
    if (each.statement.empty() || unit_in(each.statement) == unit) continue;
    input.fail(fmt::format("{} has another time unit than {}; give them all the same", in_quotes(each.train),
                           in_quotes(first->train)));
  }
  const auto bare = std::ranges::find(trains, "", &train_unit::statement);
  if (bare == trains.end()) return first->statement;
  if (unit == second || into.is_scale_chosen()) return {};
  input.fail(fmt::format("{} states a time unit and {} does not; if they share one, {}", in_quotes(first->train),
                         in_quotes(bare->train), unit_advice));
}

time_scale scale_for(std::string_view statement, std::optional<double> hertz, const source& input, reading& into) {
  if (statement.empty()) return into.scale(std::nullopt);
  const word_list words = words_of(statement);
  if (const auto unit = unit_in(statement); unit && !has_factor(words)) return into.scale(time_scale::of_unit(*unit));
  if (std::ranges::any_of(words, is_sample_word)) return into.sample_scale(hertz, "the file gives no sample rate");
  if (into.is_scale_chosen()) return into.scale(std::nullopt);
  input.fail(fmt::format("the unit of {} is not s, ms, us or ns; pass --sample-rate with how many of it make a second",
                         in_quotes(statement)));
}

}  // namespace spikemine::datasets
