#include "datasets/text/header.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {
namespace {

using row_span = std::span<const sample_row>;
using name_list = std::vector<std::string>;

/// Joins each word to the name before it where `belongs(name, word)`, until no more than `least` names are left.
name_list joined(const name_list& words, std::size_t least, const auto& belongs) {
  name_list names;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && names.size() + words.size() - i > least && belongs(names.back(), words[i])) {
      names.back() += ' ' + words[i];
    } else {
      names.push_back(words[i]);
    }
  }
  return names;
}

/// Some words always belong to the heading before them, and others do if there are too many for `width` columns.
name_list headings_of(const name_list& words, std::size_t width) {
  name_list names = joined(words, 0, [](const std::string& name, const std::string& word) {
    const bool is_open = std::ranges::count(name, '(') > std::ranges::count(name, ')');
    return is_open || word.starts_with('(') || word.starts_with('[') || is_among(word, " in of ") || unit_named(word) ||
           lower_case(name) == "spike" || name.ends_with(" of");
  });
  return joined(names, width, [](const std::string& name, const std::string& word) {
    const bool is_kind_of_time = is_among(lower_case(name), " start end stop ") && role_named(word) == role::time;
    return is_kind_of_time || is_among(lower_case(name), " peak event ") || is_digits(word) || continues_heading(word);
  });
}

}  // namespace

std::size_t usual_width(row_span rows, const table_kind& kind) {
  std::map<std::size_t, std::size_t> rows_of_width;
  std::size_t usual = 0;
  for (const sample_row& row : rows) {
    if (kind.is_row(row) && ++rows_of_width[row.cells.size()] >= rows_of_width[usual]) usual = row.cells.size();
  }
  return usual;
}

name_list names_in(const sample_row& header, char separator, std::size_t width, const table_kind& kind) {
  if (separator == white_space) return headings_of(header.cells, width);
  if (header.cells.size() != 1 || width < 2) return header.cells;
  // A header may have been typed with spaces above columns with tabs.
  cell_splitter splitter(white_space);
  const auto words = splitter.split(header.cells[0]);
  const name_list names = headings_of({words.begin(), words.end()}, width);
  return kind.is_header(names) ? names : header.cells;
}

table_head head_of(const sample_row& header, row_span below, char separator, const table_kind& kind) {
  table_head head{.names = names_in(header, separator, usual_width(below, kind), kind),
                  .header_line = header.line,
                  .first_line = header.line + 1,
                  .body = below};
  head.width = head.names.size();
  if (below.empty() || !below[0].gives_units() || kind.is_row(below[0])) return head;
  // In what `convert` wrote, a row with no number is a silent channel, whatever its label.
  if (std::ranges::count(head.names, role::not_spike, role_named) > 0) return head;
  for (std::size_t i = 0; i < head.width; ++i) {
    if (!below[0].cell(i).empty()) head.names[i] += ' ' + below[0].cells[i];
  }
  head.first_line = below[0].line + 1;
  head.body = below.subspan(1);
  return head;
}

std::optional<table_head> find_named_head(const text_sample& sample, const table_kind& kind) {
  const row_span rows = sample.rows;
  for (std::size_t i = 0; i < std::min(rows.size(), most_titles); ++i) {
    const sample_row& row = rows[i];
    if (kind.is_row(row)) continue;
    const row_span below = rows.subspan(i + 1);
    const std::size_t width = usual_width(below, kind);
    const name_list names = names_in(row, sample.separator, width, kind);
    if (!kind.is_header(names)) continue;
    if (below.empty()) return head_of(row, below, sample.separator, kind);
    // A title may have the words of a header: "Spike times and channels", or "Recording, plate 3".
    const bool is_last_text = kind.is_row(below[0]) || below[0].gives_units();
    const bool was_cut_at_spaces = sample.separator == white_space || row.cells.size() == 1;
    const bool is_sentence = was_cut_at_spaces && (!is_last_text || names.size() > width);
    const bool is_above_header =
        !is_last_text && below[0].cells.size() > names.size() && kind.is_header(below[0].cells);
    if (!is_sentence && !is_above_header) return head_of(row, below, sample.separator, kind);
  }
  return std::nullopt;
}

}  // namespace spikemine::datasets
