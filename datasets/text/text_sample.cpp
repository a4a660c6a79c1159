#include "datasets/text/text_sample.hpp"

#include <algorithm>
#include <array>

#include "datasets/text/cells.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::size_t most_rows = 400;

/// Whether a cell shows that its row was split at the wrong character: "0.5," or "5;0.5".
bool is_badly_cut(std::string_view cell) {
  const std::size_t mark = cell.find_first_of(";|");
  return cell.ends_with(',') || (mark != std::string_view::npos && number_in(cell.substr(0, mark)));
}

/// Whether every comma in a line that has several words is a decimal mark, as in "0,5 12".
bool has_only_decimal_commas(std::string_view line) {
  cell_splitter splitter(white_space);
  const auto words = splitter.split(line);
  return words.size() > 1 && std::ranges::all_of(words, [](std::string_view word) {
           return word.find(',') == std::string_view::npos ||
                  (!word.starts_with(',') && !word.ends_with(',') && number_in(word));
         });
}

/// The lines that `separator` cuts into several cells with a number among them, or failing those, into several cells.
std::size_t merit_of(char separator, std::span<const text_line> lines) {
  cell_splitter splitter(separator);
  std::size_t merit = 0;
  for (const text_line& line : lines) {
    if (line.text.find(separator) == std::string_view::npos && separator != white_space) continue;
    const auto cells = splitter.split(line.text);
    if (cells.size() < 2 || (separator == ',' && has_only_decimal_commas(line.text))) continue;
    if (std::ranges::any_of(cells.first(2), is_badly_cut) && line.text.find('"') == std::string_view::npos) continue;
    merit +=
        std::ranges::any_of(cells, [](std::string_view cell) { return number_in(cell).has_value(); }) ? most_rows : 1;
  }
  return merit;
}

/// How well `separator` is borne out by a header and the lines below it; 0 if not at all.
std::size_t merit_of_header(char separator, std::span<const text_line> lines, const header_test& is_header) {
  cell_splitter splitter(separator);
  const auto is_cut = [&](const text_line& line) {
    splitter.split(line.text);
    return splitter.cells_written() > 1;
  };
  for (std::size_t i = 0; i < std::min(lines.size(), most_titles); ++i) {
    if (lines[i].text.find(separator) == std::string_view::npos) continue;
    const auto cells = splitter.split(lines[i].text);
    const auto is_no_heading = [](std::string_view cell) { return is_badly_cut(cell) || number_in(cell); };
    if (cells.size() < 2 || std::ranges::any_of(cells, is_no_heading)) continue;
    if (!is_header(std::vector<std::string>(cells.begin(), cells.end()))) continue;
    const auto below = lines.subspan(i + 1);
    const std::size_t cut = std::ranges::count_if(below, is_cut);
    return i == 0 || 2 * cut >= below.size() ? 1 + cut : 0;
  }
  return 0;
}

/// The rarer a character is within a cell, the less evidence it needs: titles and labels are full of spaces.
char separator_of(std::vector<text_line> lines, const header_test& is_header) {
  constexpr std::array candidates{'\t', ';', '|', ',', white_space};
  std::array<std::size_t, candidates.size()> merits{};
  std::ranges::transform(candidates, merits.begin(), [&](char separator) {
    return separator == white_space ? 0 : merit_of_header(separator, lines, is_header);
  });
  if (std::ranges::max(merits) > 0) return candidates[std::ranges::max_element(merits) - merits.begin()];
  // The first lines may all be titles, and the last may have one cell left.
  constexpr std::ptrdiff_t from_each_end = 30;
  if (std::ssize(lines) > 2 * from_each_end) lines.erase(lines.begin() + from_each_end, lines.end() - from_each_end);
  std::ranges::transform(candidates, merits.begin(), [&](char separator) { return merit_of(separator, lines); });
  const std::size_t best = std::ranges::max(merits);
  return candidates[std::ranges::find_if(merits, [&](std::size_t merit) { return 2 * merit >= best; }) -
                    merits.begin()];
}

sample_row split_row(cell_splitter& splitter, std::string_view text, std::uint64_t line) {
  sample_row row{line};
  for (const std::string_view cell : splitter.split(text)) {
    row.cells.emplace_back(cell);
    row.numbers.push_back(number_in(cell));
  }
  return row;
}

}  // namespace

bool sample_row::has_number() const {
  return std::ranges::any_of(numbers, [](const std::optional<double>& number) { return number.has_value(); });
}

bool sample_row::gives_units() const {
  const auto is_unit = [](const std::string& text) {
    const std::vector<std::string> words = words_of(text);
    return words.size() == 1 && (unit_named(words[0]) || is_among(words[0], " samples min minutes hours "));
  };
  const auto is_dash = [](const std::string& text) { return words_of(text).empty(); };
  return !has_number() && (std::ranges::any_of(cells, is_unit) || std::ranges::all_of(cells, is_dash));
}

text_sample::text_sample(std::string_view text, std::optional<char> known_separator, const header_test& is_header) {
  std::vector<text_line> lines;
  std::vector<text_line> comment_lines;
  line_cursor cursor(text);
  for (auto line = cursor.next(); line && lines.size() < most_rows; line = cursor.next()) {
    if (line->text.find_first_not_of(" \t,;") == std::string_view::npos) continue;
    (is_comment(line->text) ? comment_lines : lines).push_back(*line);
  }
  is_partial = lines.size() == most_rows;
  separator = known_separator ? *known_separator : separator_of(lines, is_header);
  cell_splitter splitter(separator);
  for (const text_line& line : lines) {
    if (sample_row row = split_row(splitter, line.text, line.number); !row.cells.empty())
      rows.push_back(std::move(row));
  }
  for (const text_line& line : comment_lines) {
    const std::size_t start = std::min(line.text.find_first_not_of("#%/ \t"), line.text.size());
    comments.push_back(split_row(splitter, line.text.substr(start), line.number));
  }
}

}  // namespace spikemine::datasets
