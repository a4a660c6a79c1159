#include "datasets/text/row_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/plate.hpp"

namespace spikemine::datasets {

row_parser::row_parser(const table_layout& layout, const time_parser& times)
    : layout_(layout), times_(times), splitter_(layout.separator) {
  for (const unsigned char c : std::string("\n\t \"'#%/") + layout.separator) ends_plain_cell_[c] = true;
}

block_content row_parser::parse(const text_block& block) {
  constexpr std::size_t short_row = 8;
  content_ = {};
  content_.times.reserve(block.text.size() / short_row);
  content_.ids.reserve(block.text.size() / short_row);
  line_cursor lines(block.text, block.first_line);
  while (!lines.rest().empty()) {
    const std::size_t length = lines.number() >= layout_.first_line ? parse_plain_row(lines.rest(), lines.number()) : 0;
    length > 0 ? lines.skip_line(length) : parse_row(*lines.next());
  }
  return std::move(content_);
}

/// Takes, in one pass, a row as programs write it: a positive time, bare labels, and one separator between cells. Gives
/// its length, or 0 for any other row.
std::size_t row_parser::parse_plain_row(std::string_view text, std::uint64_t line) {
  const char* next = text.data();
  const char* const end = next + text.size();
  const tick unit = times_.scale.unit();
  std::optional<tick> time;
  std::string_view label;
  std::string_view sorted_unit;
  std::string_view well;
  for (std::size_t column = 0; column < layout_.width; ++column) {
    const char* const start = next;
    if (column == layout_[role::time]) {
      const plain_time found = take_plain_time({start, end}, std::max<tick>(unit, 1), times_.style.decimal_mark);
      if (found.length == 0 || (unit == 0 && !is_digits({start, found.length}))) return 0;
      next += found.length;
      time = unit > 0 ? found.time : times_.scale(found.time);
    } else {
      while (next != end && !ends_plain_cell_[static_cast<unsigned char>(*next)]) ++next;
      if (column == layout_[role::channel]) {
        label = {start, next};
      } else if (column == layout_[role::well]) {
        well = {start, next};
      } else if (column == layout_[role::unit]) {
        sorted_unit = {start, next};
      } else if (next != start && layout_.has_role(column)) {
        return 0;
      }
      if (next == start && layout_.separator == white_space) return 0;
    }
    if (next == end || *next != (column + 1 < layout_.width ? layout_.separator : '\n')) return 0;
    ++next;
  }
  if (!time || label.empty()) return 0;
  content_.times.push_back(*time);
  content_.ids.push_back(sorted_unit.empty() ? id_of(label, well, line) : id_of_unit(label, sorted_unit, well, line));
  return next - text.data();
}

void row_parser::parse_row(const text_line& line) {
  const cell_span cells = splitter_.split(line.text);
  if (cells.empty() || line.number < layout_.first_line) return;
  if (is_comment(line.text)) return look_at_comment(cells, line.number);
  if (cells.size() > layout_.width) check_long_row(cells, line.number);
  const std::string_view kind = cell_at(cells, layout_[role::not_spike]);
  const std::string_view time = cell_at(cells, layout_[role::time]);
  if (kind.empty()) {
    content_.times.push_back(times_.parse(time, line.number));
    content_.ids.push_back(channel_in(cells, line.number));
  } else if (kind == "channel") {
    channel_in(cells, line.number);
  } else if (kind == "well") {
    content_.wells.emplace_back(text_at(cells, role::well));
  } else if (kind == "trigger") {
    content_.triggers.push_back(times_.parse(time, line.number));
  } else if (kind == "invalid") {
    const tick until = times_.parse(cell_at(cells, layout_[role::invalid_until]), line.number);
    content_.notes.invalid_times.push_back({times_.parse(time, line.number), until});
    if (until < content_.notes.invalid_times.back().from)
      times_.input.fail(line.number, fmt::format("this interval ends before it starts; {}", row_advice));
  } else if (kind == "plate_map") {
    content_.notes.plate_map.push_back({std::string(text_at(cells, role::well)),
                                        std::string(text_at(cells, role::map_key)),
                                        std::string(text_at(cells, role::map_value))});
  } else {
    times_.input.fail(line.number,
                      fmt::format("not_spike is {}, but must be empty, channel, well, trigger, invalid or plate_map",
                                  in_quotes(kind)));
  }
}

void row_parser::look_at_comment(cell_span cells, std::uint64_t line) {
  if (content_.doubtful_comment == 0 && layout_[role::time] > 0 && cells.size() == layout_.width &&
      times_.try_parse(cell_at(cells, layout_[role::time]))) {
    content_.doubtful_comment = line;
  }
}

/// A note after a row does no harm, but a cell that fell in two moves or shortens those that matter.
void row_parser::check_long_row(cell_span cells, std::uint64_t line) const {
  const std::size_t time = layout_[role::time];
  const bool split_number = layout_.separator == ',' && cell_at(cells, time).find('.') == std::string_view::npos &&
                            number_in(cell_at(cells, time + 1));
  const bool split_label = layout_.separator == white_space && !is_comment(cells[layout_.width]);
  if (!split_number && !split_label) return;
  times_.input.fail(line,
                    fmt::format("this row has {} where {} were expected; put quotes around a cell that has {} in it",
                                counted(cells.size(), "cell"), layout_.width, separator_name(layout_.separator)));
}

std::string_view row_parser::text_at(cell_span cells, role of) const {
  return without_formula_guard(cell_at(cells, layout_[of]));
}

channel_id row_parser::channel_in(cell_span cells, std::uint64_t line) {
  const std::string_view label = text_at(cells, role::channel);
  if (label.empty()) {
    times_.input.fail(line,
                      fmt::format("the channel is missing from column {}; {}", layout_[role::channel] + 1, row_advice));
  }
  const std::string_view group = text_at(cells, role::group);
  const std::string_view well = text_at(cells, role::well);
  const std::string_view unit = text_at(cells, role::unit);
  const channel_id id =
      group.empty() ? id_of_unit(label, unit, well, line) : id_of_unit(label_in_group(group, label), unit, well, line);
  channel& known = channels_[id];
  const bool tells_quality = known.quality.empty() && !text_at(cells, role::quality).empty();
  const bool tells_position = !known.position && !cell_at(cells, layout_[role::x]).empty();
  if (tells_quality) known.quality = text_at(cells, role::quality);
  if (tells_position) {
    const auto x = number_in(cell_at(cells, layout_[role::x]));
    const auto y = number_in(cell_at(cells, layout_[role::y]));
    if (x && y) known.position = {*x, *y};
  }
  if (tells_quality || (tells_position && known.position)) content_.details.emplace_back(id, known);
  return id;
}

channel_id row_parser::id_of(std::string_view label, std::string_view well, std::uint64_t line) {
  const std::size_t known = channels_.size();
  const channel_id id = channels_.id_of(label, well);
  if (id == known) add_channel(label, {}, well, line);
  return id;
}

channel_id row_parser::id_of_unit(std::string_view label, std::string_view unit, std::string_view well,
                                  std::uint64_t line) {
  if (unit.empty()) return id_of(label, well, line);
  const std::size_t known = channels_.size();
  const channel_id id = channels_.id_of(label_with_unit_.assign(label).append(1, '\0').append(unit), well);
  if (id == known) add_channel(label, unit, well, line);
  return id;
}

void row_parser::add_channel(std::string_view label, std::string_view unit, std::string_view well, std::uint64_t line) {
  if (layout_[role::channel] == 0 && names_total(label)) {
    times_.input.fail(line, fmt::format("{} sums up the rows and is not a channel; {}", in_quotes(label), row_advice));
  }
  content_.new_channels.push_back({std::string(label), std::string(unit), std::string(well)});
}

}  // namespace spikemine::datasets
