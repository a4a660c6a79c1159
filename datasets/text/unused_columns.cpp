#include "datasets/text/unused_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "datasets/text/column_profile.hpp"

namespace spikemine::datasets {
namespace {

using row_span = std::span<const sample_row>;

/// Whether a column holds words or a few whole numbers, unlike a measurement or a remark.
bool holds_kinds(const column_profile& values, std::string_view name) {
  constexpr std::size_t least_rows_of_kind = 5;
  if (values.distinct == 0 || values.numbers_rows ||
      has_word_among(name, " note notes comment comments remark remarks "))
    return false;
  return !values.numeric ||
         (!values.fractional && values.distinct <= std::max<std::size_t>(2, values.numbers.count / least_rows_of_kind));
}

bool differs_within_channel(const table_layout& layout, row_span body, std::size_t column) {
  std::map<std::array<std::string_view, 4>, std::string_view> value_of_channel;
  return std::ranges::any_of(body, [&](const sample_row& row) {
    const std::array channel{row.cell(layout[role::channel]), row.cell(layout[role::unit]),
                             row.cell(layout[role::group]), row.cell(layout[role::well])};
    return value_of_channel.emplace(channel, row.cell(column)).first->second != row.cell(column);
  });
}

}  // namespace

void warn_of_unused_columns(const table_layout& layout, const std::set<std::size_t>& used, const text_sample& sample,
                            row_span body, const reading& into) {
  constexpr std::size_t most_warnings = 4;  // the samples of a waveform may each have a column
  std::size_t warnings = 0;
  for (std::size_t column = 0; column < layout.names.size() && warnings < most_warnings; ++column) {
    if (used.contains(column)) continue;
    const std::string& name = layout.names[column];
    const role named = role_named(name);
    const column_profile values(body, column, name);
    // Rows are often sorted by such a column, so that the first ones have only one of its values.
    const bool may_differ_later = sample.is_partial && values.distinct == 1;
    const bool divides = (named == role::part || named == role::group) && (values.distinct > 1 || sample.is_partial);
    const bool may_divide = named == role::none && holds_kinds(values, name) &&
                            (may_differ_later || differs_within_channel(layout, body, column));
    if (!divides && !may_divide) continue;
    const std::string remedy =
        layout[role::well] == table_layout::absent ? fmt::format("--columns well={}", column + 1) : "a file for each";
    into.warn(fmt::format(
        "the column {} is not used, so spikes that differ in it are merged; {} keeps them apart, and --columns -={} "
        "says that they belong together",
        in_quotes(name), remedy, column + 1));
    ++warnings;
  }
}

}  // namespace spikemine::datasets
