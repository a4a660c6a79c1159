#include "study/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/text/words.hpp"
#include "study/names.hpp"
#include "study/summary.hpp"

namespace spikemine::study {

using analysis::well_status;

constexpr std::string_view well_advice = "head a column just well to tell wells apart";

experiment_layout::experiment_layout(const std::string& path, const std::string& encoding,
                                     std::span<const batch_input> inputs)
    : file_(datasets::read_side_table(path, {"recording"}, encoding)) {
  const std::size_t recording = *file_.column("recording");
  const auto well = file_.column("well");
  const table taken = gathered("wells", {}, {});
  std::vector<std::size_t> own;
  for (std::size_t column = 0; column < file_.header.cells.size(); ++column) {
    const std::string& name = file_.header.cells[column];
    if (column == recording || column == well || name.empty()) continue;
    if (find_column(taken, lower_case(name)) || std::ranges::count(columns_, name) > 0)
      file_.fail(file_.header, fmt::format("the summary already has a column {}; rename this one", in_quotes(name)));
    if (!well && datasets::role_named(name) == datasets::role::well) {
      file_.warnings.push_back(fmt::format("{}: {} is only copied, and each row holds for a whole recording; {}",
                                           file_.name, in_quotes(name), well_advice));
    }
    own.push_back(column);
    columns_.push_back(name);
  }

  const recording_names known(inputs);
  for (const datasets::side_table::row& row : file_.rows) {
    const std::string alias = row.cell(recording);
    if (alias.empty()) file_.fail(row, "the recording is missing; name it on every row, or start the row with #");
    std::vector<std::string> names = known.matching(alias);
    if (names.size() > 1) file_.fail(row, fmt::format("{} could be {}; write one", in_quotes(alias), some_of(names)));
    if (names.empty()) {
      for (const batch_input& each : inputs) names.push_back(each.name);
      file_.fail(row, fmt::format("{} is none of the recordings, which are {}", in_quotes(alias), some_of(names)));
    }
    entry& added = entries_.emplace_back(entry{row, names[0], well ? row.cell(*well) : ""});
    for (const std::size_t column : own) added.values.push_back(row.cell(column));
  }
}

std::string experiment_layout::note() const {
  return fmt::format("{}: took {} for each {}", file_.name, columns_.empty() ? "no column" : some_of(columns_),
                     file_.column("well") ? "recording and well" : "recording");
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
      if (joined[row] != nullptr) {
        file_.fail(each.source, fmt::format("line {} is about the same well; keep one{}", joined[row]->source.line,
                                            file_.column("well") ? "" : fmt::format(", or {}", well_advice)));
      }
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
