#include "study/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "study/summary.hpp"

namespace spikemine::study {
namespace {

using analysis::well_status;
using names_by_alias = std::map<std::string, std::vector<std::string>>;

/// The ways to name a recording, the most exact first.
std::vector<names_by_alias> aliases_of(std::span<const batch_input> inputs) {
  std::vector<names_by_alias> ways(5);
  for (const batch_input& each : inputs) {
    const std::string file = std::filesystem::path(each.name).filename();
    for (std::size_t way = 0;
         const std::string& alias : {each.name, each.path, file, without_endings(each.name), without_endings(file)})
      ways[way++][alias].push_back(each.name);
  }
  return ways;
}

/// "a01" and "A1" are the same well.
std::string well_key(const std::string& name) {
  std::string key = lower_case(name);
  const std::size_t digit = key.find_first_of("0123456789");
  while (digit > 0 && digit != std::string::npos && digit + 1 < key.size() && key[digit] == '0') key.erase(digit, 1);
  return key;
}

}  // namespace

experiment_layout::experiment_layout(const std::string& path, std::span<const batch_input> inputs) : file_(path) {
  const auto header = std::ranges::find_if(
      file_.rows, [](const side_table::row& row) { return side_table::column_named(row, "recording").has_value(); });
  if (header == file_.rows.end()) {
    throw input_error(fmt::format(
        "{}: found no column \"recording\"; a layout starts with a row such as recording,well,group", file_.name));
  }
  const std::size_t recording = *side_table::column_named(*header, "recording");
  const auto well = side_table::column_named(*header, "well");
  const table taken = gathered("wells", {}, {});
  std::vector<std::size_t> own;
  for (std::size_t column = 0; column < header->cells.size(); ++column) {
    const std::string& name = header->cells[column];
    if (column == recording || column == well || name.empty()) continue;
    if (find_column(taken, lower_case(name)) || std::ranges::count(columns_, name) > 0)
      file_.fail(*header, fmt::format("the summary already has a column {}; rename this one", in_quotes(name)));
    own.push_back(column);
    columns_.push_back(name);
  }

  const std::vector<names_by_alias> ways = aliases_of(inputs);
  for (const side_table::row& row : std::span(header + 1, file_.rows.end())) {
    const std::string alias = row.cell(recording);
    const auto way = std::ranges::find_if(ways, [&](const names_by_alias& each) { return each.contains(alias); });
    if (way == ways.end()) {
      std::vector<std::string> names;
      for (const batch_input& each : inputs) names.push_back(each.name);
      file_.fail(row, fmt::format("{} is none of the recordings, which are {}", in_quotes(alias), some_of(names)));
    }
    const std::vector<std::string>& names = way->at(alias);
    if (names.size() > 1) file_.fail(row, fmt::format("{} could be {}; write one", in_quotes(alias), some_of(names)));
    if (row.cells.size() > header->cells.size())
      file_.fail(row, "this row has more cells than the header; put a cell that holds the separator in quotes");
    entry& added = entries_.emplace_back(entry{row, names[0], well ? row.cell(*well) : ""});
    for (const std::size_t column : own) added.values.push_back(row.cell(column));
  }
}

table experiment_layout::columns_for(const table& summary) const {
  const auto text = [&](std::size_t row, std::string_view name) {
    return std::get<std::string>(summary.at(row, name));
  };
  std::map<std::string, std::vector<std::size_t>> rows_of;
  for (std::size_t row = 0; row < summary.rows.size(); ++row) rows_of[text(row, "recording")].push_back(row);

  std::vector<const entry*> joined(summary.rows.size());
  for (const entry& each : entries_) {
    std::vector<std::string> wells;
    bool matched = false;
    for (const std::size_t row : rows_of.at(each.recording)) {
      wells.push_back(text(row, "well"));
      // The wells of a recording that is unreadable, or empty, are not known.
      matched = matched || has_status(summary, row, well_status::error) ||
                (has_status(summary, row, well_status::empty) && wells.back().empty());
      if (!each.well.empty() && well_key(each.well) != well_key(wells.back())) continue;
      if (joined[row] != nullptr)
        file_.fail(each.source, fmt::format("line {} is about the same well; keep one", joined[row]->source.line));
      joined[row] = &each;
      matched = true;
    }
    if (matched) continue;
    file_.fail(each.source, fmt::format("{} has no well {}; {}", in_quotes(each.recording), in_quotes(each.well),
                                        wells[0].empty() ? "it is one culture, so leave the cell empty"
                                                         : "it has " + some_of(wells)));
  }

  table own{columns_named(columns_)};
  for (column& each : own.columns) each.title = each.name;
  for (const entry* each : joined) {
    auto& cells = own.rows.emplace_back(columns_.size());
    if (each != nullptr) cells.assign(each->values.begin(), each->values.end());
  }
  return own;
}

}  // namespace spikemine::study
