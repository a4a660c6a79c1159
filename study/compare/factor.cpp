#include "study/compare/factor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/text/words.hpp"
#include "study/compare/quantity.hpp"

namespace spikemine::study {
namespace {

/// In lower case, with one plain space between words and none at the ends.
std::string level_key(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  std::string key = lower_case(text);
  for (std::size_t at = 0; (at = key.find(no_break_space)) != std::string::npos;)
    key.replace(at, no_break_space.size(), " ");
  key.erase(std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }), key.end());
  return std::string(trim(key));
}

struct spelling {
  std::string text;
  std::string key;
  std::size_t rows = 0;
  double amount = 0;
};

/// In natural order.
std::vector<spelling> spellings_in(std::span<const std::string> values) {
  std::map<std::string_view, std::size_t> counts;
  for (const std::string& each : values) ++counts[each];
  std::vector<spelling> found;
  for (const auto& [text, rows] : counts) found.push_back({std::string(text), level_key(text), rows});
  std::erase_if(found, [](const spelling& each) { return each.key.empty(); });
  std::ranges::stable_sort(found, natural_less, &spelling::key);
  return found;
}

/// If all are amounts that convert into each other, sorts them by size and gives the unit of `amount`.
std::optional<std::string> sort_as_amounts(std::vector<spelling>& spellings, datasets::number_style style) {
  std::vector<quantity> written;
  std::set<std::string> dimensions;
  std::string unit;
  for (const spelling& each : spellings) {
    const std::optional<quantity> amount = quantity_written(each.text, style);
    if (!amount) return std::nullopt;
    written.push_back(*amount);
    if (amount->number == 0) continue;
    dimensions.insert(size_of(amount->unit).dimension);
    unit = amount->unit;
  }
  if (dimensions.size() > 1) return std::nullopt;
  for (std::size_t i = 0; i < written.size(); ++i) spellings[i].amount = in_units_of(written[i], size_of(unit).size);
  std::ranges::stable_sort(spellings, {}, &spelling::amount);
  return unit;
}

/// Makes a level of each run of alike `spellings`, and names it by the commonest. Gives the runs of more than one.
std::vector<std::vector<std::string>> fill_levels(factor& into, std::span<const spelling> spellings, bool are_amounts,
                                                  std::span<const std::string> values) {
  std::map<std::string_view, level> level_of;
  std::vector<std::vector<std::string>> merged;
  for (auto first = spellings.begin(); first != spellings.end();) {
    const auto last = std::find_if(first, spellings.end(), [&](const spelling& each) {
      return are_amounts ? each.amount != first->amount : each.key != first->key;
    });
    std::vector<std::string> texts;
    for (const spelling& each : std::span(first, last)) {
      level_of[each.text] = static_cast<level>(into.levels.size());
      texts.push_back(each.text);
    }
    into.levels.push_back(std::ranges::max_element(first, last, {}, &spelling::rows)->text);
    if (are_amounts) into.amounts.push_back(first->amount);
    if (texts.size() > 1) merged.push_back(std::move(texts));
    first = last;
  }
  for (const std::string& each : values) {
    const auto found = level_of.find(each);
    into.codes.push_back(found == level_of.end() ? no_level : found->second);
  }
  return merged;
}

/// Whether one letter is wrong, missing or swapped with the next. Short words and numbers differ so on purpose.
bool is_slip(std::string_view a, std::string_view b) {
  constexpr std::size_t shortest_word = 5;
  if (std::max(a.size(), b.size()) < shortest_word || datasets::is_digits(a)) return false;
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

bool is_near_miss(std::span<const std::string> a, std::span<const std::string> b) {
  if (a.size() != b.size()) return false;
  const auto [one, other] = std::ranges::mismatch(a, b);
  return one != a.end() && is_slip(*one, *other) && std::equal(one + 1, a.end(), other + 1);
}

/// Without the spaces and marks that are typed at will. A last "-" may mean a lack, as in "Cre-".
std::string without_marks(const std::string& name) {
  std::string bare = lower_case(name);
  std::erase_if(bare, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  if (bare.ends_with('.')) bare.pop_back();
  return name.ends_with('-') || name.starts_with('-') ? name : bare;
}

void warn_of_near_misses(const factor& groups, remarks& said) {
  // Every two are compared, and a library of compounds has many names that are alike.
  constexpr std::size_t most_levels = 500;
  if (groups.levels.size() > most_levels) return;
  std::vector<std::vector<std::string>> words;
  std::vector<std::string> bare;
  for (const std::string& each : groups.levels) {
    words.push_back(datasets::words_of(each));
    bare.push_back(without_marks(each));
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::size_t j = i + 1; j < words.size(); ++j) {
      if (bare[i] != bare[j] && !is_near_miss(words[i], words[j])) continue;
      said.warnings.push_back(fmt::format("{} and {} in {} are kept apart; if they are one, correct the spelling",
                                          in_quotes(groups.levels[i]), in_quotes(groups.levels[j]),
                                          in_quotes(groups.name)));
    }
  }
}

}  // namespace

std::optional<level> factor::find(std::string_view text) const {
  const auto spelt = std::ranges::find(levels, level_key(text), level_key);
  if (spelt != levels.end()) return static_cast<level>(spelt - levels.begin());
  const std::optional<quantity> amount = quantity_written(trim(text), {});
  if (!amount || (amount->number != 0 && size_of(amount->unit).dimension != size_of(unit).dimension))
    return std::nullopt;
  const auto equal = std::ranges::find(amounts, in_units_of(*amount, size_of(unit).size));
  return equal == amounts.end() ? std::nullopt : std::optional(static_cast<level>(equal - amounts.begin()));
}

level factor::named(std::string_view text, std::string_view option) const {
  if (const auto found = find(text)) return *found;
  throw input_error(fmt::format("{} is {}, but the column {} has {}{}", option, in_quotes(text), in_quotes(name),
                                levels.empty() ? "no value" : quoted_list(levels),
                                amounts.empty() ? did_you_mean(text, levels) : ""));
}

std::optional<level> factor::first(bool (*is_name)(std::string_view)) const {
  const auto found = std::ranges::find_if(levels, is_name);
  return found == levels.end() ? std::nullopt : std::optional(static_cast<level>(found - levels.begin()));
}

factor factor_of(const well_table& wells, std::size_t column, remarks& said) {
  std::vector<std::string> values;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) values.emplace_back(wells.cell(row, column));
  std::vector<spelling> spellings = spellings_in(values);
  const std::optional<std::string> unit = sort_as_amounts(spellings, wells.style);
  factor made{.name = wells.columns[column].name, .unit = unit.value_or("")};
  for (const std::vector<std::string>& texts : fill_levels(made, spellings, unit.has_value(), values))
    said.notes.push_back(fmt::format("took {} in {} as one", quoted_list(texts), in_quotes(made.name)));
  warn_of_near_misses(made, said);
  return made;
}

factor factor_of_names(std::string name, std::span<const std::string> values) {
  factor made{.name = std::move(name)};
  fill_levels(made, spellings_in(values), false, values);
  return made;
}

}  // namespace spikemine::study
