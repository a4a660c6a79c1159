// A table of wells from a text file, from a folder of results or from memory.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include <spikemine/error.hpp>

#include "analysis/tables.hpp"
#include "core/paths.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "datasets/source.hpp"
#include "datasets/text/header.hpp"
#include "study/compare/headings.hpp"
#include "study/compare/well_table.hpp"
#include "study/plate_maps.hpp"
#include "study/summary.hpp"

namespace spikemine::study {
namespace {

struct cell_as_text {
  std::string operator()(std::monostate) const { return {}; }
  std::string operator()(const std::string& text) const { return std::string(trim(text)); }
  std::string operator()(auto value) const { return fmt::format("{}", value); }
};

/// Whether the columns start as a batch writes its table `declared`. A few suffice, as versions differ in the rest.
bool starts_as(const well_table& wells, const analysis::declared_table& declared) {
  const std::size_t telling = std::min<std::size_t>(declared.columns.size(), 6);
  if (wells.columns.size() <= telling || wells.columns[0].name != "recording") return false;
  for (std::size_t i = 0; i < telling; ++i) {
    if (!wells.columns[i + 1].name.starts_with(declared.columns[i].name)) return false;
  }
  return true;
}

/// Gives our own columns their titles. In a batch's table, all others are the layout's or the plate map's.
void recognise_columns(well_table& wells) {
  wells.roles.assign(wells.columns.size(), column_role::unknown);
  for (column& each : wells.columns) each.title = each.name;
  for (const char* name : {"wells", "measures"}) {
    const analysis::declared_table& declared = analysis::declared_table_named(name);
    if (!starts_as(wells, declared)) continue;
    std::ranges::fill(wells.roles, column_role::description);
    for (const column& ours : declared.columns) {
      auto found = std::ranges::find(wells.columns, ours.name + "_measured", &column::name);
      if (found == wells.columns.end()) found = std::ranges::find(wells.columns, ours.name, &column::name);
      if (found == wells.columns.end() || ours.type == column_type::text || ours.name == duration_heading) continue;
      std::string heading = found->name;
      *found = ours;
      found->name = std::move(heading);
      wells.roles[found - wells.columns.begin()] = column_role::measure;
    }
  }
}

well_table read_text_wells(const std::string& path, std::span<const std::string> expected, const std::string& encoding,
                           remarks& said) {
  using datasets::sample_row;
  datasets::source input(path, encoding);
  datasets::require_text_table(input);
  const auto is_header = [&](std::span<const std::string> names) {
    return names.size() > 1 && std::ranges::any_of(expected, [&](const std::string& heading) {
             return std::ranges::count(names, lower_case(trim(heading)), lower_case) > 0;
           });
  };
  const datasets::table_kind kind{.is_header = is_header,
                                  .is_row = [&](const sample_row& row) { return !is_header(row.cells); }};
  const datasets::text_sample sample(input.head_text(), std::nullopt, is_header);
  if (sample.rows.empty()) input.fail("the file has no rows; it needs a row of headings, and one for each well");
  std::optional<datasets::table_head> head = find_named_head(sample, kind);
  if (!head) {
    const auto widest = std::ranges::max_element(sample.rows, {}, [](const auto& row) { return row.cells.size(); });
    head = head_of(*widest, {widest + 1, sample.rows.end()}, sample.separator, kind);
  }
  datasets::side_table text = read_side_rows(input, *head, sample.separator, datasets::row_end::nothing);
  said.warnings.insert(said.warnings.end(), text.warnings.begin(), text.warnings.end());
  const auto hidden = std::ranges::find_if(sample.comments, [&](const sample_row& row) {
    return row.line >= head->first_line && row.cells.size() == head->width && row.has_number();
  });
  if (hidden != sample.comments.end()) {
    said.warnings.push_back(
        fmt::format("{}:{}: rows that start like this one are comments, and are left out; if it is "
                    "a well, put its first cell in quotes",
                    text.name, hidden->line));
  }
  const datasets::found_style numbers = find_style(head->body, std::nullopt, sample.separator);
  if (!numbers.doubt.empty()) {
    said.warnings.push_back(fmt::format("{}: its numbers could have either decimal mark, and \"{}\" was taken",
                                        text.name, numbers.style.decimal_mark));
  }
  well_table wells{.name = text.name,
                   .columns = spikemine::columns_named(text.header.cells),
                   .rows = std::move(text.rows),
                   .style = numbers.style,
                   .files = {path}};
  for (datasets::side_table::row& row : wells.rows) {
    for (std::string& cell : row.cells) cell = std::string(trim(cell));
  }
  recognise_columns(wells);
  return wells;
}

/// Adds the columns of the summary that the measures lack, for the same recording and well.
void join_summary(well_table& wells, const well_table& summary) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> row_of;
  for (std::size_t row = 0; row < summary.rows.size(); ++row)
    row_of[{summary.cell(row, 0), summary.cell(row, 1)}] = row;
  std::vector<std::size_t> added;
  const std::size_t width = wells.columns.size();
  for (std::size_t i = 0; i < summary.columns.size(); ++i) {
    if (std::ranges::count(wells.columns, summary.columns[i].name, &column::name) > 0) continue;
    added.push_back(i);
    wells.columns.push_back(summary.columns[i]);
    wells.roles.push_back(summary.roles[i]);
  }
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    const auto found = row_of.find({wells.cell(row, 0), wells.cell(row, 1)});
    if (found == row_of.end()) wells.fail(row, "summary.csv lacks this well; run spikemine analyze again");
    wells.rows[row].cells.resize(width);
    for (const std::size_t i : added) wells.rows[row].cells.emplace_back(summary.cell(found->second, i));
  }
  wells.files.insert(wells.files.end(), summary.files.begin(), summary.files.end());
}

well_table read_batch_wells(const std::filesystem::path& folder, remarks& said) {
  const std::vector<std::string> expected{"recording"};
  well_table summary = read_text_wells(folder / "summary.csv", expected, "", said);
  if (!datasets::is_there(folder / "measures.csv")) return summary;
  well_table wells = read_text_wells(folder / "measures.csv", expected, "", said);
  join_summary(wells, summary);
  return wells;
}

/// The results of one recording, as a batch of it alone would have them.
well_table read_recording_wells(const std::filesystem::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  const std::optional<results::run_record> record = results::parse_run_record(text);
  if (!record) throw input_error(fmt::format("{} is damaged; run spikemine analyze again", printable(path.string())));
  const batch_input input{.name = full_path(record->input.empty() ? "." : record->input).filename()};
  table measures = gathered("measures", {&input, 1}, {&*record, 1});
  append_columns(measures, plate_map_columns({&*record, 1}));
  well_table wells = wells_in(measures);
  join_summary(wells, wells_in(gathered("wells", {&input, 1}, {&*record, 1})));
  wells.files = {path};
  return wells;
}

}  // namespace

well_table wells_in(const table& values) {
  well_table wells{.columns = values.columns};
  for (const std::vector<table::cell>& cells : values.rows) {
    datasets::side_table::row& row = wells.rows.emplace_back(datasets::side_table::row{wells.rows.size() + 1});
    for (const table::cell& cell : cells) row.cells.push_back(std::visit(cell_as_text{}, cell));
  }
  recognise_columns(wells);
  return wells;
}

well_table read_wells(const std::string& path, std::span<const std::string> expected, const std::string& encoding,
                      remarks& said) {
  const std::filesystem::path folder = path;
  std::error_code missing;
  if (!std::filesystem::is_directory(folder, missing)) return read_text_wells(path, expected, encoding, said);
  if (datasets::is_there(folder / "summary.csv")) return read_batch_wells(folder, said);
  if (datasets::is_there(folder / "run.json")) return read_recording_wells(folder / "run.json");
  throw input_error(fmt::format(
      "{} holds no finished results; give the folder that spikemine analyze wrote, or a table", printable(path)));
}

}  // namespace spikemine::study
