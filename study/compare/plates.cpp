#include "study/compare/plates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "study/compare/headings.hpp"
#include "study/inputs.hpp"
#include "study/names.hpp"
#include "study/plate_maps.hpp"

namespace spikemine::study {
namespace {

/// A text for each row.
using row_texts = std::vector<std::string>;

row_texts texts_in(const well_table& wells, std::span<const std::size_t> columns) {
  row_texts texts(wells.rows.size());
  for (std::size_t row = 0; row < texts.size(); ++row) {
    for (const std::size_t column : columns)
      texts[row].append(column == columns[0] ? "" : " / ").append(wells.cell(row, column));
  }
  return texts;
}

row_texts texts_in(const well_table& wells, std::optional<std::size_t> column) {
  return column ? texts_in(wells, std::span(&*column, 1)) : row_texts(wells.rows.size());
}

std::size_t distinct_in(const row_texts& texts) { return std::set(texts.begin(), texts.end()).size(); }

std::size_t distinct_in(const row_texts& first, const row_texts& second) {
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (std::size_t row = 0; row < first.size(); ++row) pairs.emplace(first[row], second[row]);
  return pairs.size();
}

bool is_complete(const row_texts& texts) { return std::ranges::none_of(texts, &std::string::empty); }

/// "plate1" for "plate1_DIV07.csv".
std::string without_day(const std::string& recording) {
  std::string name = without_endings(recording);
  for (const std::string_view word : {"div", "day"}) {
    for (std::size_t at = 0; (at = lower_case(name).find(word, at)) != std::string::npos;) {
      const std::size_t digits = std::min(name.find_first_not_of(" _-", at + word.size()), name.size());
      const std::size_t end = std::min(name.find_first_not_of("0123456789", digits), name.size());
      if (end == digits || (at > 0 && std::isalpha(static_cast<unsigned char>(name[at - 1])) != 0)) {
        ++at;
      } else {
        if (at > 0 && std::string_view(" _-").find(name[at - 1]) != std::string_view::npos) --at;
        name.erase(at, end - at);
      }
    }
  }
  return name.empty() ? "1" : name;
}

class plate_finder {
 public:
  plate_finder(const well_table& wells, const plate_clues& clues, remarks& said)
      : wells_(wells),
        clues_(clues),
        said_(said),
        time_(clues.repeated ? clues.repeated : wells.described_by(names_time)),
        times_(texts_in(wells, time_)),
        recordings_(texts_in(wells, wells.described_by(names_recording))),
        well_names_(texts_in(wells, wells.described_by(names_well))),
        has_wells_(std::ranges::any_of(well_names_, [](const std::string& name) { return !name.empty(); })) {}

  well_identities identities() {
    const std::optional<found_plates> stated = stated_plates();
    std::optional<found_plates> taken = clues_.block.empty() ? stated : blocks();
    if (!taken) taken = plates_of_recordings();
    if (!taken) taken = found_plates{"", row_texts(wells_.rows.size(), "all")};

    // A block may hold several plates, each with its own A1. But no plate is new for being recorded again.
    const bool is_by_recording = clues_.block.size() == 1 && names_recording(wells_.columns[clues_.block[0]].name);
    const bool is_named = stated && stated->heading != serial_heading;
    const factor plates = factor_of_names(taken->heading, taken->names);
    const factor inner = stated ? factor_of_names("", stated->names) : plates;
    const factor& outer = is_by_recording && is_named ? inner : plates;

    well_identities found{.plates = plates, .names = names_within(taken->names)};
    std::map<std::tuple<level, level, std::string>, std::size_t> numbers;
    for (std::size_t row = 0; row < wells_.rows.size(); ++row) {
      const std::tuple key(outer.codes[row], inner.codes[row], well_key(found.names[row]));
      found.wells.push_back(numbers.emplace(key, numbers.size()).first->second);
    }
    if (clues_.are_independent) {
      found.plates = factor_of_names("", row_texts(wells_.rows.size(), "all"));
    } else if (taken->heading.empty()) {
      said_.notes.emplace_back("found no plates, and took the rows as independent; --block names what they share");
    } else if (clues_.block.empty()) {
      said_.notes.push_back(fmt::format("took {} ({}); --block says otherwise", taken->origin,
                                        counted(plates.levels.size(), has_wells_ ? "plate" : "culture")));
    }
    return found;
  }

 private:
  struct found_plates {
    std::string heading;
    row_texts names;
    /// As it follows "took".
    std::string origin;
  };

  found_plates column_of_plates(std::span<const std::size_t> columns) const {
    found_plates found{.names = texts_in(wells_, columns)};
    for (const std::size_t column : columns) {
      found.heading += (found.heading.empty() ? "" : " / ") + wells_.columns[column].name;
      for (std::size_t row = 0; row < wells_.rows.size(); ++row) {
        if (!datasets::is_missing(wells_.cell(row, column))) continue;
        wells_.fail(row, fmt::format("the cell under {} is empty, so the plate is not known; fill it in",
                                     in_quotes(wells_.columns[column].name)));
      }
    }
    found.origin = fmt::format("the plate from the column {}", in_quotes(found.heading));
    return found;
  }

  std::optional<found_plates> blocks() const { return column_of_plates(clues_.block); }

  std::optional<found_plates> stated_plates() const {
    auto named = wells_.described_by(names_plate);
    if (const auto array = wells_.described_by(names_array); array && !named) {
      const row_texts arrays = texts_in(wells_, array);
      const bool is_shared = has_wells_ || distinct_in(arrays, times_) < arrays.size();
      if (is_shared && std::ranges::none_of(arrays, datasets::is_missing)) named = array;
    }
    const bool is_needed = clues_.block.empty() && !clues_.are_independent && !clues_.may_lack_plates;
    if (named && (is_needed || std::ranges::none_of(texts_in(wells_, named), datasets::is_missing)))
      return column_of_plates({&*named, 1});
    row_texts serials =
        texts_in(wells_, wells_.described_by([](std::string_view name) { return name == serial_heading; }));
    if (!is_complete(serials)) return std::nullopt;
    return found_plates{std::string(serial_heading), std::move(serials),
                        "the plate from the serial number in each file"};
  }

  std::optional<found_plates> plates_of_recordings() const {
    if (!is_complete(recordings_)) return std::nullopt;
    const std::size_t recordings = distinct_in(recordings_);
    row_texts stems;
    for (const std::string& each : recordings_) stems.push_back(without_day(each));
    if (distinct_in(stems, times_) == recordings || !time_) {
      if (distinct_in(stems) < recordings)
        return found_plates{"plate", stems, "recordings whose names differ only in the day to be of one plate"};
    }
    const std::size_t times = distinct_in(times_);
    const bool is_series = times > 1 && distinct_in(recordings_, times_) == recordings;
    if (is_series && times == recordings && (has_wells_ || clues_.repeated)) {
      return found_plates{"plate", row_texts(recordings_.size(), "1"),
                          fmt::format("the recordings to be of one plate, as each {} has one", time_heading())};
    }
    if (!has_wells_) return std::nullopt;
    if (is_series && clues_.repeated) {
      throw input_error(
          fmt::format("cannot tell which recordings are of one plate, as a {} has several; give the "
                      "layout a column plate, or name one with --block",
                      time_heading()));
    }
    if (is_series && std::ranges::count(clues_.dividing, *time_) == 0) {
      said_.warnings.push_back(
          fmt::format("the recordings differ in {}; if a plate was recorded again, its wells are "
                      "counted twice until the layout has a column plate",
                      time_heading()));
    }
    return found_plates{"recording", recordings_, "each recording to be a plate of its own"};
  }

  /// What tells the wells of one plate apart.
  row_texts names_within(const row_texts& plates) const {
    if (has_wells_) return well_names_;
    if (clues_.repeated) {
      row_texts cultures = texts_in(wells_, wells_.described_by(names_culture));
      if (is_complete(cultures)) return cultures;
      std::vector<std::size_t> occasion = clues_.dividing;
      occasion.push_back(*clues_.repeated);
      if (distinct_in(plates, texts_in(wells_, occasion)) == plates.size()) return texts_in(wells_, clues_.dividing);
    }
    row_texts names;
    for (std::size_t row = 0; row < plates.size(); ++row) {
      names.push_back(recordings_[row].empty() ? fmt::format("row {}", wells_.rows[row].line)
                                               : without_day(recordings_[row]));
    }
    if (clues_.repeated && distinct_in(names) == names.size()) {
      throw input_error(
          "cannot tell which rows are of one well, so none can be followed over time; add a column well "
          "or culture, or name the culture's column with --block");
    }
    return names;
  }

  std::string time_heading() const { return in_quotes(wells_.columns[*time_].name); }

  const well_table& wells_;
  const plate_clues& clues_;
  remarks& said_;
  std::optional<std::size_t> time_;
  row_texts times_;
  row_texts recordings_;
  row_texts well_names_;
  bool has_wells_;
};

}  // namespace

well_identities identify_wells(const well_table& wells, const plate_clues& clues, remarks& said) {
  return plate_finder(wells, clues, said).identities();
}

}  // namespace spikemine::study
