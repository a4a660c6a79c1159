#include "datasets/text/table_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/column_profile.hpp"
#include "datasets/text/guessed_text.hpp"
#include "datasets/text/table_head.hpp"
#include "datasets/text/time_units.hpp"
#include "datasets/text/unused_columns.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::size_t absent = table_layout::absent;

/// The roles that --columns can give, by its words for them.
constexpr std::array<std::pair<std::string_view, role>, 5> chosen_roles{
    {{"time", role::time}, {"channel", role::channel}, {"unit", role::unit}, {"well", role::well}, {"-", role::none}}};

std::string_view noun_of(role of) {
  const auto* found = std::ranges::find(chosen_roles, of, [](const auto& each) { return each.second; });
  return found == chosen_roles.end() ? "" : found->first;
}

class layout_finder {
 public:
  layout_finder(const source& input, std::span<const std::string> chosen, const reading& into)
      : input_(input), chosen_(chosen), into_(into), sample_(input.sample()), head_(find_head(input, into)) {}

  table_layout find() {
    layout_.separator = sample_.separator;
    layout_.header_line = head_.header_line;
    layout_.first_line = head_.first_line;
    layout_.names = head_.names;
    layout_.width = head_.width;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      profiles_.emplace_back(head_.body, column,
                             head_.names.empty() ? std::nullopt : std::optional<std::string_view>(head_.names[column]));
    }
    take_chosen_columns();
    take_time_units();
    take_named_columns();
    if (layout_[role::time] == absent) take(role::time, guess_time());
    if (layout_[role::channel] == absent) take(role::channel, guess_channel());
    if (into_.options().pool_units) pool_units();
    check_time_is_number();
    warn_of_unused_columns(layout_, used_, sample_, head_.body, into_);
    if (const auto doubt = doubt_about_names(input_, layout_.names)) into_.warn(*doubt);
    layout_.style = style_of(head_.body, layout_[role::time], sample_.separator, into_);
    return layout_;
  }

 private:
  role role_of(std::size_t column) const { return head_.names.empty() ? role::none : role_named(head_.names[column]); }

  std::size_t column_called(const std::string& name) const {
    const auto named = std::ranges::find(layout_.names, lower_case(name), lower_case);
    if (named != layout_.names.end()) return named - layout_.names.begin();
    if (is_digits(name) && name.size() < 7 && std::stoul(name) > 0) return std::stoul(name) - 1;
    input_.fail(fmt::format(
        "--columns: no column is called {}; {}", in_quotes(name),
        layout_.names.empty() ? "the file has no header, so give its number" : "there are " + some_of(layout_.names)));
  }

  void take_chosen_columns() {
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      const std::size_t equals = chosen_[i].find('=');
      const std::string noun = lower_case(chosen_[i].substr(0, equals));
      const auto* found = std::ranges::find(chosen_roles, noun, [](const auto& each) { return each.first; });
      if (found == chosen_roles.end()) {
        throw input_error(
            fmt::format("--columns has {}, but takes time, channel, unit, well and - in the file's order, or "
                        "time=NAME,channel=NAME",
                        in_quotes(chosen_[i])));
      }
      const std::size_t column = equals == std::string::npos ? i : column_called(chosen_[i].substr(equals + 1));
      if (!used_.insert(column).second || layout_[found->second] != absent) {
        throw input_error(
            fmt::format("--columns has {} for a role or a column that is already taken", in_quotes(chosen_[i])));
      }
      if (found->second != role::none) layout_[found->second] = column;
    }
  }

  void take(role of, std::size_t column) {
    layout_[of] = column;
    used_.insert(column);
  }

  void take_time_units() {
    if (layout_.width <= 2) return;  // it would be the channel
    const std::optional<unit_column> found = find_unit_column(head_, input_);
    if (found && used_.insert(found->index).second) layout_.unit_in_rows = found->statement;
  }

  void take_named_columns() {
    std::map<role, std::vector<std::size_t>> named;
    for (std::size_t column = 0; column < layout_.names.size(); ++column) {
      if (!used_.contains(column) && !profiles_[column].numbers_rows) named[role_of(column)].push_back(column);
    }
    const auto has_vague_name = [&](std::size_t column) { return is_vague(layout_.names[column]); };
    for (auto& [of, columns] : named) {
      if (!std::ranges::all_of(columns, has_vague_name)) std::erase_if(columns, has_vague_name);
    }
    std::vector<std::size_t>& channels = named[role::channel];
    std::vector<std::size_t>& units = named[role::unit];
    const std::size_t chosen = layout_[role::channel];
    const bool has_electrodes =
        chosen == absent ? !channels.empty() : chosen < layout_.width && role_of(chosen) != role::unit;
    if (has_electrodes) {
      std::erase_if(units, has_vague_name);
    } else {
      channels = std::exchange(units, {});
    }
    for (const auto& [of, columns] : named) {
      const bool is_kept = of != role::none && of != role::part && of != role::measure;
      if (!is_kept || columns.empty() || layout_[of] != absent) continue;
      take(of, columns[0]);
      if (const std::string_view noun = noun_of(of); columns.size() > 1 && !noun.empty()) {
        into_.warn(fmt::format("the {} is taken from {} and not from {}; --columns {}={} takes that", noun,
                               in_quotes(layout_.names[columns[0]]), in_quotes(layout_.names[columns[1]]), noun,
                               columns[1] + 1));
      }
    }
  }

  /// The columns that pass `test`, among those that no name, option or earlier guess has spoken for.
  std::vector<std::size_t> free_columns(const auto& test) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      const role named = role_of(column);
      if (used_.contains(column) || named == role::measure || named == role::part) continue;
      if (profiles_[column].distinct > 0 && test(profiles_[column])) found.push_back(column);
    }
    return found;
  }

  /// Why the columns that were passed over cannot be the one sought.
  std::string passed_over() const {
    for (std::size_t column = 0; column < layout_.width; ++column) {
      if (used_.contains(column)) continue;
      if (profiles_[column].numbers_rows) return fmt::format(", as column {} seems to number the rows", column + 1);
      if (role_of(column) == role::measure || role_of(column) == role::part)
        return fmt::format(", as {} names something else", in_quotes(layout_.names[column]));
    }
    return {};
  }

  /// What to do if the file may not be a table at all, but have a train in each column.
  std::string advice_on_trains() const {
    const auto trains = std::ranges::count_if(profiles_, [](const column_profile& each) {
      return each.numbers.count > 0 && !each.numbers_rows && (each.fractional || each.numbers.is_train());
    });
    if (trains < 2 || !chosen_.empty() || layout_[role::channel] != absent) return {};
    const auto texts = free_columns([](const column_profile& each) { return each.numbers.count == 0; });
    return fmt::format("if each column is a unit's times, {}; otherwise ",
                       !texts.empty() ? fmt::format("remove the text in column {}", texts[0] + 1)
                       : layout_.names.empty()
                           ? "add a row of names, or pass --input-format column-per-unit if the first row has them"
                           : "pass --input-format column-per-unit");
  }

  [[noreturn]] void fail_to_find(std::string_view what, std::string_view why, std::string_view advice = {}) const {
    const sample_row& row = head_.body.empty() ? sample_.rows.back() : head_.body[0];
    if (head_.body.empty() && chosen_.empty() && layout_[role::time] == absent) {
      input_.fail(sample_.rows[0].line,
                  fmt::format("found {} and no row with a time; a row should hold a time and a channel",
                              in_quotes(sample_.rows[0].cells[0])));
    }
    input_.fail(row.line,
                fmt::format("cannot tell which of {} is the {}{}; {}give the columns in order, as in --columns "
                            "time,channel,-{}",
                            some_of(row.cells), what, why, advice_on_trains(), advice));
  }

  /// Whether the heading of another column than this one gives a unit of time, and its own does not.
  bool is_unit_stated_beside(std::size_t column) const {
    const auto states_unit = [&](std::size_t each) {
      return each < layout_.names.size() && !unit_stated_by(layout_.names[each]).empty();
    };
    return !states_unit(column) &&
           std::ranges::any_of(free_columns([](const column_profile& each) { return each.numeric; }), states_unit);
  }

  std::size_t guess_time() const {
    if (sample_.rows.empty()) return absent;
    const std::string whole_advice = fmt::format("; for whole numbers also {}", unit_advice);
    auto found = free_columns([](const column_profile& each) { return each.fractional; });
    if (found.size() > 1)
      found = free_columns([](const column_profile& each) { return each.fractional && each.numbers.falls == 0; });
    if (found.size() == 1) {
      const trend& decimals = profiles_[found[0]].numbers;
      const auto rivals = free_columns(
          [&](const column_profile& each) { return !each.numbers_rows && is_like_amplitudes(decimals, each.numbers); });
      if (rivals.empty() && (decimals.falls == 0 || !is_unit_stated_beside(found[0]))) return found[0];
      fail_to_find("time", fmt::format(", as column {} is out of order and may hold amplitudes", found[0] + 1),
                   whole_advice);
    }
    if (found.empty())
      found = free_columns([](const column_profile& each) { return each.numeric && !each.numbers_rows; });
    if (found.size() == 2 && !profiles_[found[0]].fractional && !profiles_[found[1]].fractional) {
      // Of two columns of whole numbers, the time is the more varied one if that is also in order.
      if (profiles_[found[0]].distinct < profiles_[found[1]].distinct) std::swap(found[0], found[1]);
      const column_profile& varied = profiles_[found[0]];
      if (varied.numbers.falls == 0 && varied.distinct > profiles_[found[1]].distinct) found.pop_back();
    }
    if (found.size() != 1) fail_to_find("time", found.empty() ? passed_over() : "", whole_advice);
    return found[0];
  }

  std::size_t guess_channel() {
    if (sample_.rows.empty()) return absent;
    // Sorters call noise -1; what lies below that is an amplitude.
    auto found = free_columns(
        [](const column_profile& each) { return !each.fractional && !each.numbers_rows && each.numbers.lowest >= -1; });
    if (found.size() > 1) {
      std::erase_if(
          found, [&](std::size_t column) { return profiles_[column].numeric && profiles_[column].numbers.counts_up; });
    } else if (found.empty() && layout_[role::group] != absent) {
      return std::exchange(layout_[role::group], absent);  // spikes that were not sorted into units
    }
    if (found.size() != 1) fail_to_find("channel", found.empty() ? passed_over() : "");
    return found[0];
  }

  /// Leaves out the unit; where that is the channel, its tetrode takes its place.
  void pool_units() {
    const std::size_t channel = layout_[role::channel];
    if (std::exchange(layout_[role::unit], absent) != absent || channel >= layout_.width ||
        role_of(channel) != role::unit)
      return;
    if (layout_[role::group] == absent)
      return into_.warn("no column names the units' electrodes, so --pool-units pools none");
    layout_[role::channel] = std::exchange(layout_[role::group], absent);
  }

  void check_time_is_number() const {
    const std::size_t time = layout_[role::time];
    if (time < layout_.width && profiles_[time].distinct == 0 && !head_.body.empty() &&
        layout_[role::not_spike] == absent) {
      input_.fail(head_.body[0].line, fmt::format("the time column is empty (column {}); export the file again with "
                                                  "its times, or name another column with --columns time=NAME",
                                                  time + 1));
    }
    if (time >= layout_.width || profiles_[time].numbers.count > 0 || profiles_[time].distinct < 2) return;
    input_.fail(layout_.first_line,
                fmt::format("column {}, taken for the time, holds text such as {} and no numbers; write the times as "
                            "plain numbers, or name another column with --columns time=NAME",
                            time + 1, in_quotes(head_.body[0].cell(time))));
  }

  const source& input_;
  std::span<const std::string> chosen_;
  const reading& into_;
  const text_sample& sample_;
  table_head head_;
  table_layout layout_;
  std::vector<column_profile> profiles_;
  std::set<std::size_t> used_;
};

}  // namespace

std::string table_layout::description() const {
  std::string text;
  for (const auto& [of, noun] : {std::pair{role::time, "time"},
                                 {role::channel, "channel"},
                                 {role::unit, "its unit"},
                                 {role::group, "its group"},
                                 {role::well, "well"}}) {
    if ((*this)[of] == absent) continue;
    text += fmt::format("{}{} in column {}", text.empty() ? "" : ", ", noun, (*this)[of] + 1);
    if (!name_of(of).empty()) text += ' ' + in_quotes(name_of(of));
  }
  if (text.empty()) return "none";
  return fmt::format("{}; between {}{}", text, separator_name(separator),
                     style.decimal_mark == ',' ? ", with decimal commas" : "");
}

std::string table_layout::stated_unit(const source& input, const reading& into, tick usual) const {
  const std::string_view heading = name_of(role::time);
  std::string stated = unit_stated_by(heading);
  if (stated.empty()) stated = unit_in_rows;
  if (stated.empty()) stated = unit_stated_in_titles(input.sample(), header_line, first_line, into, usual);
  if (stated.empty() && heading.find_first_of("([") != std::string_view::npos && !into.is_scale_chosen())
    into.warn(fmt::format("no unit of time is known in the heading {}; if it gives one, {}", in_quotes(heading),
                          unit_advice));
  return stated;
}

table_layout find_layout(const source& input, std::span<const std::string> chosen, const reading& into) {
  return layout_finder(input, chosen, into).find();
}

well_labels well_labels_of(const table_layout& layout) {
  if (layout[role::well] != absent) return well_labels::never;
  // An Axion list that was trimmed in a spreadsheet still has its wells in its labels. What `convert` wrote without a
  // column of wells has none.
  const auto is_electrode = [](const std::string& word) { return word.starts_with("electrode"); };
  if (std::ranges::any_of(words_of(layout.name_of(role::channel)), is_electrode)) return well_labels::always;
  const bool is_converted = layout.name_of(role::time) == "time_s" && layout.name_of(role::channel) == "channel";
  return is_converted ? well_labels::never : well_labels::if_plain;
}

}  // namespace spikemine::datasets
