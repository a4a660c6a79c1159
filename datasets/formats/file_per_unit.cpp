// A folder of text files, each with one unit's times, one a line. One such file is a recording of one unit.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/format.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/text_sample.hpp"
#include "datasets/text/time_units.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;

/// Not the comma, which may be a decimal mark here.
constexpr char separator = ';';

bool is_one_number(const sample_row& row) { return row.cells.size() == 1 && row.number(0); }

bool holds_train(const text_sample& sample) {
  const auto numbers = std::ranges::count_if(sample.rows, is_one_number);
  return numbers > 0 && 2 * numbers >= std::ssize(sample.rows);
}

bool recognises(source& input) {
  // Alone, a file of rows such as "12,5" is sooner a table than times with decimal commas.
  if (!input.is_folder()) return holds_train(input.sample()) && holds_train(text_sample(input.head_text(), separator));
  return std::ranges::any_of(input.files(), [&](const fs::path& path) {
    return holds_train(text_sample(source(path, input.encoding()).head_text(), separator));
  });
}

/// The last word of each name, as in "2002.11.26 R2 a4a", if that tells them apart; otherwise the whole names.
std::vector<std::string> labels_of(std::vector<std::string> names) {
  std::vector<std::string> words;
  for (std::string& name : names) {
    const std::size_t dot = name.rfind('.');
    if (dot != std::string::npos && name.find_first_of("0123456789 ", dot) == std::string::npos) name.resize(dot);
    name = as_utf8(name);
    words.push_back(name.substr(name.rfind(' ') + 1));
  }
  return std::set(words.begin(), words.end()).size() == words.size() ? words : names;
}

/// What the heading says of the time unit, or else a title, or else the file's name.
std::string unit_stated_in(const source& file, const text_sample& sample, const reading& into) {
  const auto first = std::ranges::find_if(sample.rows, is_one_number);
  std::string stated = first == sample.rows.begin() ? "" : unit_stated_by(first[-1].cell(0));
  if (stated.empty()) stated = unit_stated_in_titles(sample, first->line, first->line, into);
  const std::string name = file.plain_name().stem();
  return stated.empty() && words_of(name).size() > 1 ? unit_stated_by(name) : stated;
}

/// Whole numbers with no unit are refused, and must not slip through beside files of seconds.
void check_whole_trains(std::span<const std::vector<tick>> trains, std::span<const std::string> names,
                        const source& input) {
  const auto is_in_whole_seconds = [](const std::vector<tick>& train) {
    return std::ranges::all_of(train, [](tick time) { return time % second == 0; });
  };
  if (std::ranges::all_of(trains, is_in_whole_seconds)) return;
  for (std::size_t i = 0; i < trains.size(); ++i) {
    if (trains[i].size() < 3 || !is_in_whole_seconds(trains[i])) continue;
    input.fail(fmt::format("{} has only whole numbers and other files have decimals; if they share a unit, {}",
                           in_quotes(names[i]), unit_advice));
  }
}

std::vector<tick> read_train(source& file, const text_sample& sample, std::string_view unit, reading& into) {
  std::vector<tick> train;
  const auto first = std::ranges::find_if(sample.rows, is_one_number);
  const time_parser times{file, scale_for(unit, std::nullopt, file, into),
                          style_of({first, sample.rows.end()}, 0, white_space, into)};
  for_each_row(file, separator, first->line, [&](std::span<const std::string_view> cells, std::uint64_t line) {
    if (cells.size() > 1) file.fail(line, "this row has several cells, where one time was expected; correct it");
    train.push_back(times.parse(cells[0], line));
  });
  return train;
}

void read(source& input, reading& into) {
  std::vector<std::string> names;
  std::vector<std::string> left_out;
  std::vector<std::vector<tick>> trains;
  std::vector<train_unit> units;
  const auto take = [&](source& file) {
    const text_sample sample(file.head_text(), separator);
    const bool is_silent =
        file.is_text() &&
        (sample.rows.empty() || (sample.rows.size() == 1 && role_named(sample.rows[0].cell(0)) == role::time));
    const bool is_unit = is_silent || holds_train(sample);
    (is_unit ? names : left_out).push_back(file.plain_name());
    if (is_silent) trains.emplace_back();
    if (is_silent || !is_unit) return;
    units.push_back({names.back(), unit_stated_in(file, sample, into)});
    trains.push_back(read_train(file, sample, units.back().statement, into));
  };
  if (!input.is_folder()) take(input);
  for (const fs::path& path : input.files()) {
    source file = into.open(path);
    take(file);
  }
  if (names.empty()) input.fail("found no file with one time a line");
  const std::string unit = common_unit(units, input, into);
  if (unit.empty() && !into.is_scale_chosen()) check_whole_trains(trains, names, input);
  scale_for(unit, std::nullopt, input, into);
  if (!left_out.empty()) into.warn(fmt::format("left out, as they do not hold one time a line: {}", some_of(left_out)));
  into.describe(fmt::format("times in {}, channels in their names", counted(names.size(), "file")));
  const std::vector<channel_id> ids = channels_of_trains(labels_of(std::move(names)), into);
  for (std::size_t i = 0; i < ids.size(); ++i) into.add(std::exchange(trains[i], {}), ids[i]);
}

}  // namespace

format file_per_unit_format() { return {"file-per-unit", recognises, read}; }

}  // namespace spikemine::datasets
