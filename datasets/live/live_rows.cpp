#include "datasets/live/live_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

/// Fewer rows say nothing about the table as a whole.
constexpr std::size_t telling_rows = 20;

/// A layout that is still in doubt after this much text, or after `telling_rows` and this long, is refused.
constexpr std::size_t longest_doubtful_head = 2 * longest_live_input;
constexpr double longest_doubt_seconds = 5;

constexpr std::string_view replay_advice = "for a finished recording in any format, pass --replay 1 or --replay max";

}  // namespace

live_rows::live_rows(std::string name, const read_options& options, live_channels& channels, complaints& bad_rows,
                     const warning_sink& warn)
    : name_(std::move(name)), options_(options), channels_(channels), bad_rows_(bad_rows), warn_(warn) {}

void live_rows::add(std::string_view bytes, bool last, live_batch& batch) {
  constexpr std::size_t telling_bytes = 4;  // a byte-order mark, or the shortest row
  undecoded_ += bytes;
  if (!decoder_ && undecoded_.size() < telling_bytes && !last) return;
  if (!decoder_) start_decoding();
  std::string text;
  decoder_->decode(undecoded_, last, text);
  take_whole_lines(last ? text + '\n' : text);
  if (!times_ && !settle_layout(last)) return;
  if (is_mark_open_) settle_decimal_mark();
  parse_lines(batch);
  doubt_whole_seconds(batch.times, last);
}

void live_rows::start_decoding() {
  decoder_.emplace(undecoded_, options_.encoding);
  // Garbage below a good first line is only a bad row.
  const std::string_view first_line = std::string_view(undecoded_).substr(0, undecoded_.find('\n'));
  const bool starts_as_table =
      !has_binary_characters(first_line) && first_line.find_first_of(",;\t| ") != first_line.npos;
  if (is_compressed(undecoded_) || (!decoder_->is_text() && !starts_as_table))
    throw input_error(fmt::format("{}: only plain text can be read as it is written; {}", name_, replay_advice));
}

/// A line that is too long becomes a blank one, so that the later ones keep their numbers.
void live_rows::take_whole_lines(std::string_view text) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    if (!is_line_too_long_ && unfinished_line_.size() + end > longest_live_input) {
      is_line_too_long_ = true;
      unfinished_line_.clear();
      bad_rows_.add(fmt::format("{}:{}: this line is past the limit of {}, and is left out", name_, next_line_,
                                format_bytes(longest_live_input)));
    }
    if (!is_line_too_long_) unfinished_line_ += text.substr(0, end);
    if (end == text.size()) return;
    lines_.text.append(unfinished_line_).push_back('\n');
    unfinished_line_.clear();
    is_line_too_long_ = false;
    ++next_line_;
    text.remove_prefix(end + 1);
  }
}

bool live_rows::settle_layout(bool last) {
  head_.emplace(source::of_text(name_, lines_.text));
  const std::vector<sample_row>& rows = head_->sample().rows;
  const bool is_overdue = in_doubt_ && in_doubt_->seconds() > longest_doubt_seconds && rows.size() >= telling_rows;
  const bool is_final = last || lines_.text.size() > longest_doubtful_head || is_overdue;
  if (rows.empty()) {
    if (is_final) lines_ = {.first_line = next_line_};
    return false;
  }
  // A title may have a number too, as in "Recording 3", so words alone settle nothing yet.
  const auto is_like_spike = [&](const sample_row& row) {
    const bool has_fraction = std::ranges::any_of(row.numbers, [](auto x) { return x && *x != std::floor(*x); });
    return row.cells.size() > 1 && row.has_number() && (has_fraction || row.number(0) || &row != rows.data());
  };
  if (!is_final && std::ranges::none_of(rows, is_like_spike)) return false;

  std::vector<std::string> warnings;
  job work({.threads = 1, .on_warning = [&](std::string_view message) { warnings.emplace_back(message); }});
  reading into(name_, options_, work);
  try {
    layout_ = find_layout(*head_, options_.columns, into);
    const std::string unit = layout_.stated_unit(*head_, into);
    times_.emplace(time_parser{*head_, scale_for(unit, std::nullopt, *head_, into), layout_.style});
    if (unit.empty() && !into.is_scale_chosen()) whole_seconds_ = 0;
  } catch (const input_error& failure) {
    if (is_final) throw input_error(fmt::format("{}; {}", failure.what(), replay_advice));
    if (!in_doubt_) in_doubt_.emplace();
    return false;
  }
  // Lines that were dropped above are not among those that the layout counted.
  layout_.first_line += lines_.first_line - 1;
  is_mark_open_ = layout_.separator != ',' && !times_->scale.counts_samples();
  for (const std::string& message : warnings) warn_(message);
  return true;
}

/// Whole numbers do not show whether the mark is a point or a comma, so the first time that has one settles it.
void live_rows::settle_decimal_mark() {
  const text_sample sample(lines_.text, layout_.separator);
  const std::size_t column = layout_[role::time];
  is_mark_open_ = std::ranges::none_of(sample.rows, [&](const sample_row& row) {
    return row.number(column) && row.cell(column).find_first_of(".,") != std::string_view::npos;
  });
  if (!is_mark_open_) times_->style = find_style(sample.rows, column, layout_.separator).style;
}

void live_rows::parse_lines(live_batch& batch) {
  const text_block block = std::exchange(lines_, {.first_line = next_line_});
  // A stray quote must not swallow the rows below it, so a block that has one goes line by line, as one with a fault.
  if (block.text.find('"') == std::string::npos) {
    try {
      return parse(block, batch);
    } catch (const input_error&) {
      parser_.reset();
    }
  }
  text_block line{.first_line = block.first_line};
  for (std::size_t start = 0; start < block.text.size(); start += line.text.size(), ++line.first_line) {
    line.text.assign(block.text, start, block.text.find('\n', start) + 1 - start);
    try {
      parse(line, batch);
    } catch (const input_error& failure) {
      parser_.reset();
      const std::string_view message = failure.what();
      bad_rows_.add(fmt::format("{}; the row is left out",
                                message.substr(0, message.rfind(std::string("; ").append(row_advice)))));
    }
  }
}

void live_rows::parse(const text_block& block, live_batch& batch) {
  if (!parser_) {
    parser_.emplace(layout_, *times_);
    ids_.clear();
  }
  const block_content content = parser_->parse(block);
  if (content.doubtful_comment != 0)
    head_->fail(content.doubtful_comment,
                "this is taken for a comment; if it is a spike, put its first cell in quotes");
  try {
    for (const named_channel& found : content.new_channels) ids_.push_back(id_of(found, batch));
  } catch (const input_error& failure) {
    head_->fail(block.first_line, failure.what());
  }
  batch.times.insert(batch.times.end(), content.times.begin(), content.times.end());
  for (const channel_id id : content.ids) batch.ids.push_back(ids_[id]);
}

channel_id live_rows::id_of(const named_channel& found, live_batch& batch) {
  if (!labels_name_wells_) {
    job work({.threads = 1});
    reading first(name_, options_, work);
    first.channel_of(found.electrode);
    find_wells(well_labels_of(layout_), first);
    labels_name_wells_ = !first[0].well.empty();
  }
  const std::string label = found.unit.empty() ? found.electrode : label_in_group(found.electrode, found.unit);
  const std::string_view well = *labels_name_wells_ ? well_of_electrode(without_unit(label)) : found.well;
  return channels_.id_of(label, well, batch.new_channels);
}

void live_rows::doubt_whole_seconds(std::span<const tick> times, bool last) {
  if (!whole_seconds_) return;
  if (std::ranges::any_of(times, [](tick time) { return time % second != 0; })) return whole_seconds_.reset();
  *whole_seconds_ += times.size();
  if (*whole_seconds_ < (last ? 1 : telling_rows)) return;
  warn_(fmt::format("{}: the times are whole numbers with no unit, and are taken as seconds; if they are not, {}",
                    name_, unit_advice));
  whole_seconds_.reset();
}

}  // namespace spikemine::datasets
