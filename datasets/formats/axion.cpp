// Axion's spike list. Settings share the first rows with the spikes, and other tables follow them.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"
#include "datasets/companions.hpp"
#include "datasets/format.hpp"
#include "datasets/plate.hpp"
#include "datasets/text/cells.hpp"
#include "datasets/text/lines.hpp"
#include "datasets/text/numbers.hpp"
#include "datasets/text/text_sample.hpp"
#include "datasets/text/time_units.hpp"
#include "datasets/text/words.hpp"

namespace spikemine::datasets {
namespace {

using cell_span = std::span<const std::string_view>;

/// Where the columns are. The settings take two, headed Investigator and by that person's name.
struct axion_columns {
  explicit axion_columns(const sample_row& header)
      : setting(std::ranges::find(header.cells, "investigator", lower_case) - header.cells.begin()),
        value(value_column(header)),
        time(named(header, role::time)),
        electrode(named(header, role::channel)) {}

  std::size_t setting;
  std::size_t value;
  std::size_t time;
  std::size_t electrode;

 private:
  std::size_t value_column(const sample_row& header) const {
    const bool is_reversed =
        setting > 0 && setting + 1 == header.cells.size() && role_named(header.cells[setting - 1]) == role::none;
    return is_reversed ? setting - 1 : setting + 1;
  }

  std::size_t named(const sample_row& header, role wanted) const {
    std::size_t column = 0;
    while (column < header.cells.size() && (column == value || role_named(header.cells[column]) != wanted)) ++column;
    return column;
  }
};

bool is_header(const sample_row& row) {
  if (std::ranges::count(row.cells, "investigator", lower_case) == 0) return false;
  // In a plain table, a column of investigators has no name beside it.
  const axion_columns columns(row);
  return columns.time < row.cells.size() && role_named(row.cell(columns.value)) != role::channel &&
         (columns.setting == 0 || columns.electrode < row.cells.size());
}

bool recognises(source& input) {
  return std::ranges::any_of(input.sample().rows, is_header) || other_axion_export(input);
}

/// As the labels of its electrodes spell it; empty for what is not a well.
std::string well_called(std::string_view name) {
  std::string electrode = std::string(name) + "_11";
  electrode[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(electrode[0])));
  return std::string(well_of_electrode(electrode));
}

class axion_reader {
 public:
  axion_reader(axion_columns columns, const time_parser& times, reading& into)
      : columns_(columns), times_(times), into_(into) {}

  void read_row(cell_span cells, std::uint64_t line) {
    const std::string_view electrode = cell_at(cells, columns_.electrode);
    const std::string_view time = cell_at(cells, columns_.time);
    const std::string_view well = well_of_electrode(electrode);
    const cell_span setting = cells.subspan(std::min(columns_.setting, cells.size()));
    const std::string key = lower_case(trim(cell_at(setting, 0)));
    if (key == "plate type") plate_ = wells_of_plate(cell_at(cells, columns_.value));
    if (key == "plate serial number") into_.set_plate_serial(printable(trim(cell_at(cells, columns_.value))));
    if (key == "investigator" && role_named(time) == role::time) {
      times_.input.fail(line,
                        "a second spike list starts here, whose clock starts again; keep each in a file of its own");
    }
    if (table_ == table::well_information && !key.empty() && key != "notes") {
      read_well_information(key, setting.subspan(1), line);
    } else if (!well.empty()) {
      into_.add(times_.parse(time, line), into_.channel_of(electrode, well));
    } else if (electrode.empty() && (key == "notes" || key == "well information")) {
      table_ = key == "notes" ? table::notes : table::well_information;
    } else if (table_ != table::spikes) {
      read_note(key, cell_at(cells, columns_.value), line);
    } else if (is_digits(electrode)) {  // a plate of one well
      into_.add(times_.parse(time, line), into_.channel_of(electrode));
    } else if (!electrode.empty() || !time.empty()) {
      times_.input.fail(line, fmt::format("the electrode is {}, where one such as B3_12 was expected; correct the row",
                                          in_quotes(electrode)));
    }
  }

  void finish() {
    for (std::string& well : plate_) into_.add_well(std::move(well));
    if (notes_.empty()) return;
    into_.warn(
        fmt::format("its notes mark times that are not used: {}; --exclude-times, --from and --to leave times out",
                    some_of(notes_)));
  }

 private:
  enum class table { spikes, notes, well_information };

  void read_note(std::string_view time, std::string_view text, std::uint64_t line) {
    if (lower_case(text).find("trigger") != std::string::npos) {
      into_.add_trigger(times_.parse(time, line));
    } else if (number_in(time) && !text.empty()) {
      notes_.push_back(fmt::format("{} at {}", text, time));
    }
  }

  /// The table has a column for each well, and a row for each thing that is said of them.
  void read_well_information(std::string name, cell_span values, std::uint64_t line) {
    if (name == "well" && !values.empty()) {
      mapped_wells_.clear();
      std::ranges::transform(values, std::back_inserter(mapped_wells_), well_called);
      plate_ = mapped_wells_;
      std::erase(plate_, "");
    }
    std::ranges::replace(name, ' ', '_');
    const bool is_flag = name == "active" || name == "control";
    if (!is_flag && !is_among(name, " treatment concentration additional_information ")) return;
    if (values.size() > mapped_wells_.size()) {
      return into_.warn(
          fmt::format("line {} has more cells than there are wells, and is left out of the plate map; put quotes "
                      "around a cell that holds the separator",
                      line));
    }
    // Every well is active and none is a control, unless somebody said otherwise.
    const std::string_view usual = name == "active" ? "true" : "false";
    if (is_flag && std::ranges::count(values, usual, lower_case) == std::ssize(values)) return;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (mapped_wells_[i].empty()) continue;
      add_to_plate_map(mapped_wells_[i], name, is_flag ? lower_case(values[i]) : values[i], into_);
    }
  }

  axion_columns columns_;
  const time_parser& times_;
  reading& into_;
  table table_ = table::spikes;
  std::vector<std::string> plate_;
  /// The well of each column of the plate map.
  std::vector<std::string> mapped_wells_;
  std::vector<std::string> notes_;
};

void read(source& input, reading& into) {
  if (const auto other = other_axion_export(input)) input.fail(other->refusal());
  const text_sample& sample = input.sample();
  const auto header = std::ranges::find_if(sample.rows, is_header);
  if (header == sample.rows.end())
    input.fail("no row starts with Investigator and has Time (s), as in an Axion spike list");
  const axion_columns columns(*header);
  if (columns.electrode == header->cells.size())
    input.fail(header->line, "no column is headed Electrode; export the spike list (_spike_list.csv)");
  const std::string_view time_name = header->cell(columns.time);
  into.describe(fmt::format("time in column {} {}, channel and well in column {} {}", columns.time + 1,
                            in_quotes(time_name), columns.electrode + 1, in_quotes(header->cell(columns.electrode))));
  const time_parser times{input, scale_for(unit_stated_by(time_name), std::nullopt, input, into),
                          style_of(sample.rows, columns.time, sample.separator, into)};
  axion_reader reader(columns, times, into);
  for_each_row(input, sample.separator, header->line + 1,
               [&](cell_span cells, std::uint64_t line) { reader.read_row(cells, line); });
  reader.finish();
}

}  // namespace

format axion_format() { return {"axion", recognises, read}; }

}  // namespace spikemine::datasets
