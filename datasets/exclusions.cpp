#include "datasets/exclusions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/side_table.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/header.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

using name_span = std::span<const std::string>;

constexpr std::string_view start_words = " start starts starttime tstart begin beginning from onset onsets on first ";
constexpr std::string_view end_words =
    " end ends endtime tend stop stops stoptime tstop to until offset offsets off last finish ";
constexpr std::string_view duration_words = " duration durations dur length ";
constexpr std::string_view recording_words = " recording recordings file filename ";
constexpr std::string_view trial_words = " trial trials sweep epoch episode block repeat repetition rep segment ";
constexpr std::string_view header_advice = "head the columns start and end, or start and duration";

/// A cell as `parse_duration` takes it, with the `unit` of its column unless it has its own.
std::optional<tick> time_in(std::string_view cell, number_style style, std::string_view unit) {
  const std::size_t digits_end = cell.find_last_of("0123456789.") + 1;
  const std::string_view number = cell.substr(0, digits_end);
  const std::string_view own_unit = trim(cell.substr(digits_end));
  std::optional<std::string> plain = plain_number(number, style);
  // The other decimal mark will do where it cannot be one between thousands.
  const bool is_like_thousands = number.size() > 4 && number.find_last_of(".,") == number.size() - 4;
  if (!plain && !is_like_thousands) plain = plain_number(number, {style.decimal_mark == '.' ? ',' : '.'});
  return plain ? parse_duration(*plain + std::string(own_unit.empty() ? unit : own_unit), second) : std::nullopt;
}

bool is_time(std::string_view cell) { return number_in(cell) || time_in(cell, {}, "s"); }

std::vector<std::size_t> columns_with(name_span names, std::string_view words) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (has_word_among(names[column], words)) found.push_back(column);
  }
  return found;
}

/// The columns that could be each of the times. Beside a duration or an end, a plain time is the start.
struct candidates {
  explicit candidates(name_span names)
      : starts(columns_with(names, start_words)), ends(columns_with(names, end_words)) {
    const std::vector<std::size_t> durations = columns_with(names, duration_words);
    const auto is_duration = [&](std::size_t column) { return std::ranges::count(durations, column) > 0; };
    std::erase_if(starts, is_duration);
    std::erase_if(ends, is_duration);
    ends_are_durations = ends.empty();
    if (ends_are_durations) ends = durations;
    if (!starts.empty()) return;
    for (std::size_t column = 0; column < names.size(); ++column) {
      const bool names_time = std::ranges::any_of(words_of(names[column]), is_time_word);
      if (names_time && !is_duration(column) && std::ranges::count(ends, column) == 0) starts.push_back(column);
    }
  }

  std::vector<std::size_t> starts;
  std::vector<std::size_t> ends;
  bool ends_are_durations = false;
};

bool names_interval(name_span names) {
  const candidates found(names);
  return !found.starts.empty() && !found.ends.empty() && found.starts != found.ends;
}

const table_kind& interval_table() {
  static const table_kind kind{.is_header = names_interval,
                               .is_row = [](const sample_row& row) { return std::ranges::any_of(row.cells, is_time); }};
  return kind;
}

/// With no header that is understood, the rows start below the titles, of which the last must not look like a header.
table_head head_without_names(const source& input, const text_sample& sample) {
  const auto first = std::ranges::find_if(
      sample.rows, [](const sample_row& row) { return is_time(row.cell(0)) || is_time(row.cell(1)); });
  const std::span<const sample_row> body(first, sample.rows.end());
  if (body.empty()) input.fail("found no interval; give a start and an end in seconds on each row");
  const std::size_t width = usual_width(body, interval_table());
  if (first != sample.rows.begin()) {
    const sample_row& above = first[-1];
    const std::vector<std::string> names = names_in(above, sample.separator, width, interval_table());
    const bool fits = sample.separator == white_space ? names.size() == width : names.size() > 1;
    if ((fits && !above.has_number()) || names_interval(names)) {
      input.fail(above.line, fmt::format("cannot tell the start and the end among {}; {}, or start a title with #",
                                         some_of(names), header_advice));
    }
  }
  // NumPy writes its header as a comment.
  for (const sample_row& comment : sample.comments) {
    const table_head head = head_of(comment, body, sample.separator, interval_table());
    if (comment.line < first->line && head.width == width && names_interval(head.names))
      return {head.names, width, comment.line, first->line, body};
  }
  return {{"", ""}, 2, first->line, first->line, body};
}

struct time_column {
  std::size_t index = 0;
  /// As `parse_duration` spells it.
  std::string unit;
};

class exclusion_reader {
 public:
  explicit exclusion_reader(source& input) : sample_(input.head_text(), std::nullopt, names_interval) {
    const std::optional<table_head> named = find_named_head(sample_, interval_table());
    head_ = named ? *named : head_without_names(input, sample_);
    table_ = read_side_rows(input, head_, sample_.separator, row_end::note);
    if (table_.rows.empty()) input.fail("found no interval; give a start and an end in seconds on each row");
    unit_column_ = find_unit_column(head_, input);
    if (names_interval(head_.names)) find_columns();
    find_units();
    const found_style found = find_style(head_.body, std::nullopt, sample_.separator);
    style_ = found.style;
    if (!found.doubt.empty()) warn(found.doubt);
  }

  exclusion_file read() const {
    exclusion_file file{.name = table_.name, .columns = description(), .warnings = table_.warnings};
    for (const side_table::row& row : table_.rows) {
      file.rows.push_back(
          {interval_in(row), recording_ ? row.cell(*recording_) : "", well_ ? row.cell(*well_) : "", row.line});
    }
    return file;
  }

 private:
  void warn(std::string_view message) { table_.warnings.push_back(fmt::format("{}: {}", table_.name, message)); }

  std::size_t only(std::span<const std::size_t> columns, std::string_view noun) const {
    if (columns.size() == 1) return columns[0];
    table_.fail(table_.header,
                fmt::format("both {} and {} could be the {}; remove or rename one", in_quotes(head_.names[columns[0]]),
                            in_quotes(head_.names[columns[1]]), noun));
  }

  /// Whether a column may be meant to switch some of the intervals off.
  bool says_yes_and_no(std::size_t column) const {
    std::set<std::string> answers;
    for (const side_table::row& row : table_.rows) answers.insert(lower_case(row.cell(column)));
    const auto is_answer = [](const std::string& cell) { return is_among(cell, " yes no y n true false 0 1 "); };
    return answers.size() > 1 && std::ranges::all_of(answers, is_answer) && !names_row_index(head_.names[column]);
  }

  void find_columns() {
    const candidates found(head_.names);
    end_is_duration_ = found.ends_are_durations;
    start_.index = only(found.starts, "start");
    end_.index = only(found.ends, end_noun());
    for (std::size_t column = 0; column < head_.names.size(); ++column) {
      const std::string& name = head_.names[column];
      const role named = role_named(name);
      const bool is_taken =
          column == start_.index || column == end_.index || (unit_column_ && column == unit_column_->index);
      if (is_taken || is_vague(name) || has_word_among(name, trial_words)) continue;
      if (!recording_ && named == role::part && has_word_among(name, recording_words)) {
        recording_ = column;
      } else if (!well_ && named == role::well) {
        well_ = column;
      } else if (named == role::channel || named == role::unit || named == role::group || named == role::part ||
                 says_yes_and_no(column)) {
        warn(
            fmt::format("the column {} is not used, so an interval applies whatever it says there; only the columns "
                        "recording and well narrow one down",
                        in_quotes(name)));
      }
    }
  }

  /// Empty if `statement` is.
  std::string unit_of(const std::string& statement, std::string_view shown) const {
    if (statement.empty()) return {};
    if (const auto unit = unit_suffix(statement)) return *unit;
    table_.fail(
        table_.header,
        fmt::format("the unit of {} is not h, min, s, ms, us or ns; give the times in one of those", in_quotes(shown)));
  }

  std::string unit_of_heading(std::size_t column) const {
    const std::string& name = head_.names[column];
    const bool has_brackets = name.find_first_of("([") != std::string::npos;
    return unit_of(has_brackets || names_any_unit(name) ? name : "", name);
  }

  void find_units() {
    start_.unit = unit_of_heading(start_.index);
    end_.unit = unit_of_heading(end_.index);
    if (!start_.unit.empty() && !end_.unit.empty()) return;
    const title_unit title = unit_column_ ? title_unit{unit_column_->statement}
                                          : find_unit_in_titles(sample_, head_.header_line, head_.first_line);
    std::string shared = unit_of(title.statement, title.statement);
    if (shared.empty() && !end_is_duration_) shared = start_.unit + end_.unit;
    if (shared.empty() && !start_.unit.empty() && start_.unit != "s") {
      table_.fail(table_.header, fmt::format("{} states a time unit and {} does not; give both one",
                                             in_quotes(head_.names[start_.index]), in_quotes(head_.names[end_.index])));
    }
    if (!title.doubt.empty())
      warn(title.doubt + ", which is not taken for the unit of the times; if it is, put it in the headings");
    for (time_column* column : {&start_, &end_}) {
      if (column->unit.empty()) column->unit = shared.empty() ? "s" : shared;
    }
  }

  time_interval interval_in(const side_table::row& row) const {
    if (names_total(row.cell(0))) table_.fail(row, fmt::format("this row sums up the others; {}", row_advice));
    const std::string start = row.cell(start_.index);
    const std::string end = row.cell(end_.index);
    const auto from = time_in(start, style_, start_.unit);
    const auto to = time_in(end, style_, end_.unit);
    if (!from || !to) {
      table_.fail(row,
                  fmt::format("found {} and {}, where the start and the {} were expected, as numbers such as 10.25; {}",
                              in_quotes(start), in_quotes(end), end_noun(), row_advice));
    }
    const time_interval times{*from, end_is_duration_ ? *from + *to : *to};
    if (times.to < times.from)
      table_.fail(row, fmt::format("this interval ends before it starts; correct it, or {}", header_advice));
    return times;
  }

  std::string_view end_noun() const { return end_is_duration_ ? "duration" : "end"; }

  std::string description() const {
    const auto place = [&](std::string_view noun, std::size_t column) {
      const std::string& name = head_.names[column];
      return fmt::format("{} in column {}{}", noun, column + 1, name.empty() ? "" : ' ' + in_quotes(name));
    };
    std::string text = fmt::format("{} ({}), {} ({})", place("start", start_.index), start_.unit,
                                   place(end_noun(), end_.index), end_.unit);
    if (recording_) text += ", " + place("recording", *recording_);
    if (well_) text += ", " + place("well", *well_);
    return text;
  }

  text_sample sample_;
  table_head head_;
  side_table table_;
  time_column start_{0};
  time_column end_{1};
  bool end_is_duration_ = false;
  std::optional<unit_column> unit_column_;
  std::optional<std::size_t> recording_;
  std::optional<std::size_t> well_;
  number_style style_;
};

}  // namespace

exclusion_file read_exclusions(const std::string& path, const std::string& encoding) {
  source input(path, encoding);
  require_text_table(input);
  return exclusion_reader(input).read();
}

}  // namespace spikemine::datasets
