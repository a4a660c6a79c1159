#include "datasets/text/table_head.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/column_profile.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

using row_span = std::span<const sample_row>;
using name_list = std::vector<std::string>;

bool is_fractional(std::optional<double> number) { return number && *number != std::floor(*number); }

bool has_role(const name_list& names, role wanted) { return std::ranges::count(names, wanted, role_named) > 0; }

bool is_title_word(const std::string& word) {
  return is_among(word,
                  " recording session trial run experiment exp culture plate slice dish day div date version file "
                  "animal mouse rat subject rate frequency fs duration channels electrodes units spikes data ");
}

/// Whether a row is 0, 1, 2 ... from the column `first` on, as pandas heads columns that have no names.
bool numbers_columns(const sample_row& row, std::size_t first) {
  for (std::size_t i = first; i < row.cells.size(); ++i) {
    if (row.cells[i] != std::to_string(i - first)) return false;
  }
  return row.cells.size() > first;
}

class head_finder {
 public:
  head_finder(const source& input, const reading& into) : into_(into), sample_(input.sample()), body_(sample_.rows) {}

  table_head find() {
    if (!take_known_header()) take_titles();
    head_.body = body_;
    head_.width = std::max(head_.names.size(), usual_width(body_));
    if (!body_.empty()) head_.first_line = body_[0].line;
    if (head_.header_line == 0) head_.header_line = head_.first_line;
    if (head_.names.empty()) return head_;
    // R writes a name for each row, and no heading above those.
    if (head_.names.size() + 1 == head_.width && body_.size() > 1 && has_row_names())
      head_.names.insert(head_.names.begin(), "");
    head_.width = head_.names.size();
    return head_;
  }

 private:
  bool has_row_names() const {
    const column_profile first(body_, 0, "");
    const auto time = std::ranges::find(head_.names, role::time, role_named) - head_.names.begin();
    return first.numbers_rows && (first.numbers.counts_up || (!column_profile(body_, time).fractional &&
                                                              column_profile(body_, time + 1).fractional));
  }

  void take(table_head head) {
    head_ = std::move(head);
    body_ = head_.body;
  }

  void take_header(const sample_row& header) { take(head_of(header, body_, sample_.separator)); }

  bool take_known_header() {
    std::optional<table_head> head = find_named_head(sample_);
    if (!head) return false;
    // Below rows of spikes, it is the header of a second file that was joined on, and will be refused as a bad row.
    const auto above = std::ranges::find(body_, head->header_line - 1, &sample_row::line);
    if (above != body_.end() && is_spike_under(head->names, *above)) return false;
    take(*std::move(head));
    return true;
  }

  static bool is_spike_under(const name_list& names, const sample_row& row) {
    const auto time = std::ranges::find(names, role::time, role_named) - names.begin();
    return row.cells.size() == names.size() && is_fractional(row.number(time)) &&
           std::ranges::none_of(row.cells, [](const std::string& cell) {
             return cell.find(' ') != std::string::npos || is_title_word(lower_case(cell));
           });
  }

  /// Whether the first of `rows`, though shaped like a spike, is a title such as "Recording 3": it has a word that no
  /// other row has there, and that is a title's word or stands above numbers. Warns where this is in doubt.
  bool starts_with_title(row_span rows) const {
    const sample_row& row = rows[0];
    const row_span below = rows.subspan(1);
    if (row.cell(0).empty() && numbers_columns(row, 1)) return true;
    if (below.empty()) return false;
    const auto has_decimals = [](const sample_row& each) { return std::ranges::any_of(each.numbers, is_fractional); };
    const bool stands_out = !has_decimals(row) && below.size() > 1 &&
                            10 * std::ranges::count_if(below, has_decimals) >= 9 * std::ssize(below);
    bool is_doubtful = stands_out && sample_.separator != white_space && numbers_columns(row, 0);
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string& cell = row.cells[column];
      const name_list words = words_of(cell);
      const auto has_it = [&](const sample_row& other) { return other.cell(column) == cell; };
      if (row.number(column) || words.empty() || is_digits(words[0]) || is_missing(cell) || cell[0] == '#' ||
          std::ranges::any_of(below, has_it)) {
        continue;
      }
      const bool is_word = std::ranges::none_of(words, is_digits) && !is_among(words[0], " inf infinity ");
      if (is_word && std::ranges::any_of(words, is_title_word)) return true;
      const bool is_above_numbers = column_profile(below, column).numeric;
      if (is_word && is_above_numbers && !has_decimals(row)) {
        warn_of_title(row);
        return true;
      }
      is_doubtful |= is_above_numbers || stands_out;
    }
    if (is_doubtful) {
      into_.warn(fmt::format(
          "line {} is taken for a spike, although it is unlike the rest; if it is a title or a header, start it with #",
          row.line));
    }
    return false;
  }

  void warn_of_title(const sample_row& row) const {
    into_.warn(fmt::format("line {} is taken for a title, although it holds a number", row.line));
  }

  /// Whether words between spaces are a title, such as "Retina times", although there is one for each column.
  bool is_phrase(const name_list& names) const {
    if (names_time_and_channel(names)) return false;
    const std::size_t time = std::ranges::find(names, role::time, role_named) - names.begin();
    if (time == names.size()) return std::ranges::any_of(names, is_title_word, lower_case);
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (column_profile(body_, column).fractional && role_named(names[column]) != role::measure)
        return !column_profile(body_, time).fractional;
    }
    return false;
  }

  /// With no known header, the spikes start at the first row that is shaped like the usual one.
  void take_titles() {
    const std::size_t width = usual_width(body_);
    const row_span rows = body_;
    for (; !body_.empty(); body_ = body_.subspan(1)) {
      const sample_row& row = body_[0];
      const auto numbers = std::ranges::count_if(row.numbers, [](auto number) { return number.has_value(); });
      if ((row.cells.size() == width && numbers > 0) || (row.number(0) && 2 * numbers >= std::ssize(row.cells))) {
        if (!starts_with_title(body_)) break;
      } else if (row.cells.size() <= width + 1 && std::ranges::any_of(row.numbers, is_fractional)) {
        warn_of_title(row);
      }
    }

    const auto fits = [&](const sample_row& row) {
      if (row.has_number()) return row.cell(0).empty() && numbers_columns(row, 1) && row.cells.size() == width;
      const name_list names = names_in(row, sample_.separator, width);
      return width == 0 || (names.size() == width && (sample_.separator != white_space || !is_phrase(names)));
    };
    const row_span titles = rows.first(rows.size() - body_.size());
    if (!titles.empty() && fits(titles.back())) return take_header(titles.back());
    // NumPy writes its header as a comment.
    for (const sample_row& comment : sample_.comments) {
      if ((body_.empty() || comment.line < body_[0].line) && fits(comment) &&
          has_role(names_in(comment, sample_.separator, width), role::time)) {
        take_header(comment);
      }
    }
  }

  const reading& into_;
  const text_sample& sample_;
  row_span body_;
  table_head head_;
};

}  // namespace

table_head find_head(const source& input, const reading& into) { return head_finder(input, into).find(); }

}  // namespace spikemine::datasets
