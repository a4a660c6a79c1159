// A folder of text files, each with one unit's times, one a line. One such file is a recording of one unit.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/companions.hpp"
#include "datasets/format.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/encoding.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/text_sample.hpp"
#include "datasets/text/time_units.hpp"
#include "datasets/text/train_file.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

namespace fs = std::filesystem;

/// Whether a file that holds no train could be a recording by itself, unlike notes and pictures.
bool may_be_recording(const source& file) {
  if (!file.is_text())
    return is_among(lower_case(file.plain_name().extension().string()),
                    " .h5 .hdf5 .nwb .mat .npz .nex .nex5 .spk .bxr ");
  const std::vector<sample_row>& rows = file.sample().rows;
  const auto is_spike = [](const sample_row& row) { return row.cells.size() > 1 && row.has_number(); };
  const auto is_header = [](const sample_row& row) { return names_time_and_channel(row.cells); };
  constexpr std::size_t rows_of_notes = 50;
  const bool is_table = rows.size() > rows_of_notes || file.sample().separator != white_space;
  return std::ranges::any_of(rows, is_header) ||
         (is_table && 2 * std::ranges::count_if(rows, is_spike) > std::ssize(rows));
}

/// A folder of recordings may have lists of stimuli or other times among them.
bool is_folder_of_trains(const source& folder) {
  std::size_t trains = 0;
  std::size_t recordings = 0;
  const std::vector<fs::path> files = folder.files();
  for (const fs::path& path : files) {
    const source file(path, folder.encoding());
    if (!holds_train(file)) {
      recordings += may_be_recording(file) ? 1 : 0;
    } else if (!names_stimuli(path.filename().string())) {
      ++trains;
    }
  }
  if (trains == 1 && recordings == 0) {
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(folder.path(), ignored))
      recordings += fs::is_directory(path, ignored) ? 1 : 0;
  }
  return trains > recordings;
}

bool recognises(source& input) { return input.is_folder() ? is_folder_of_trains(input) : is_lone_train(input); }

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

/// Whether a train starts with a time that is after all the others, which are in order.
bool starts_with_length(const std::vector<tick>& train) {
  return train.size() > 2 && train[0] >= train.back() && train[0] > train[1] &&
         std::is_sorted(train.begin() + 1, train.end());
}

/// Some programs write the length of the recording above the spikes, or their number. `one` is a time written as 1.
void check_first_lines(std::span<std::vector<tick>> trains, std::span<const std::string> names, std::optional<tick> one,
                       const reading& into) {
  const auto example = std::ranges::find_if(trains, starts_with_length);
  const auto starts_alike = [&](const std::vector<tick>& train) {
    return train.empty() || (train[0] == example->front() && train[0] == std::ranges::max(train));
  };
  const auto starts_with_count = [&](const std::vector<tick>& train) {
    return train.empty() ||
           (one && std::llround(static_cast<double>(train[0]) / static_cast<double>(*one)) == std::ssize(train) - 1 &&
            train[0] >= *one);
  };
  const auto with_times = std::ranges::count_if(trains, [](const std::vector<tick>& train) { return !train.empty(); });
  if (example != trains.end() && with_times > 1 && std::ranges::all_of(trains, starts_alike)) {
    into.warn(
        fmt::format("the first line of every file is the same and its latest time, {} s, so it is taken for the length "
                    "of the recording and not for a spike",
                    format_time(example->front(), second)));
    for (std::vector<tick>& train : trains) train.erase(train.begin(), train.begin() + (train.empty() ? 0 : 1));
  } else if (example != trains.end()) {
    into.warn(
        fmt::format("the first time in {} is later than all the others; if it is the length of the recording and not a "
                    "spike, start its line with #",
                    in_quotes(names[example - trains.begin()])));
  } else if (with_times > 1 && std::ranges::all_of(trains, starts_with_count)) {
    into.warn("the first line of every file is the number of lines below it; if it is not a spike, start it with #");
  }
}

std::vector<tick> read_train(source& file, const text_sample& sample, std::string_view unit, reading& into) {
  std::vector<tick> train;
  const auto first = std::ranges::find_if(sample.rows, is_one_number);
  const time_parser times{file, scale_for(unit, std::nullopt, file, into),
                          style_of({first, sample.rows.end()}, 0, white_space, into)};
  for_each_row(file, train_separator, first->line, [&](std::span<const std::string_view> cells, std::uint64_t line) {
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
    const text_sample sample(file.head_text(), train_separator);
    const bool is_silent =
        file.is_text() &&
        (sample.rows.empty() || (sample.rows.size() == 1 && role_named(sample.rows[0].cell(0)) == role::time));
    const bool is_unit = is_silent || holds_train(file);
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
  check_first_lines(trains, names, scale_for(unit, std::nullopt, input, into)(std::int64_t{1}), into);
  if (input.is_folder()) warn_of_stimuli(names, into);
  const auto garbled =
      std::ranges::find_if(names, [](const std::string& name) { return utf8_prefix(name) < name.size(); });
  if (garbled != names.end())
    into.warn(fmt::format("the name {} is not valid UTF-8, and is taken for Latin-1", in_quotes(*garbled)));
  if (!left_out.empty()) into.warn(fmt::format("left out, as they do not hold one time a line: {}", some_of(left_out)));
  into.describe(fmt::format("times in {}, channels in their names", counted(names.size(), "file")));
  const std::vector<channel_id> ids = channels_of_trains(labels_of(std::move(names)), into);
  for (std::size_t i = 0; i < ids.size(); ++i) into.add(std::exchange(trains[i], {}), ids[i]);
}

}  // namespace

format file_per_unit_format() { return {"file-per-unit", recognises, read}; }

}  // namespace spikemine::datasets
