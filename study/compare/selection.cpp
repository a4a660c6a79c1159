#include "study/compare/selection.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include <spikemine/error.hpp>

#include "analysis/tables.hpp"
#include "core/text.hpp"
#include "study/compare/factor.hpp"

namespace spikemine::study {
namespace {

/// Gives the number of rows that it removed.
std::size_t remove_rows(well_table& wells, const std::function<bool(std::size_t)>& is_unwanted) {
  std::vector<datasets::side_table::row> kept;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    if (!is_unwanted(row)) kept.push_back(std::move(wells.rows[row]));
  }
  return std::exchange(wells.rows, std::move(kept)).size() - wells.rows.size();
}

std::optional<std::size_t> column_of_batch(const well_table& wells, std::string_view name) {
  const auto found = wells.described_by([&](std::string_view heading) { return heading == name; });
  return found && wells.roles[*found] == column_role::description ? found : std::nullopt;
}

/// The values of one column that are asked for, and those that are not.
struct condition {
  std::vector<std::string> equal;
  std::vector<std::string> unequal;
};

std::map<std::size_t, condition> conditions_in(const well_table& wells, std::span<const std::string> where) {
  std::map<std::size_t, condition> conditions;
  for (const std::string& each : where) {
    const std::size_t sign = each.find('=');
    if (sign == std::string::npos || sign == 0)
      throw input_error(fmt::format("--where is {}, but must be COLUMN=VALUE or COLUMN!=VALUE", in_quotes(each)));
    const bool is_negated = each[sign - 1] == '!';
    condition& own = conditions[wells.column_named(each.substr(0, is_negated ? sign - 1 : sign))];
    (is_negated ? own.unequal : own.equal).push_back(each.substr(sign + 1));
  }
  return conditions;
}

}  // namespace

void keep_wanted_rows(well_table& wells, std::span<const std::string> where, remarks& said) {
  if (const auto status = column_of_batch(wells, "status")) {
    const std::size_t failed = remove_rows(
        wells, [&](std::size_t row) { return wells.cell(row, *status) == name_of(analysis::well_status::error); });
    if (failed > 0)
      said.warnings.push_back(fmt::format("left out {} that could not be analysed", counted(failed, "recording")));
  }
  if (wells.rows.empty())
    throw input_error(fmt::format("{} has no wells", wells.name.empty() ? "the table" : wells.name));

  std::vector<bool> is_unwanted(wells.rows.size());
  for (const auto& [column, wanted] : conditions_in(wells, where)) {
    remarks unsaid;
    const factor values = factor_of(wells, column, unsaid);
    const auto levels_of = [&](std::span<const std::string> texts) {
      std::set<level> found;
      for (const std::string& each : texts) found.insert(each.empty() ? no_level : values.named(each, "--where"));
      return found;
    };
    const std::set<level> equal = levels_of(wanted.equal);
    const std::set<level> unequal = levels_of(wanted.unequal);
    for (std::size_t row = 0; row < wells.rows.size(); ++row) {
      const level own = values.codes[row];
      if (unequal.contains(own) || (!equal.empty() && !equal.contains(own))) is_unwanted[row] = true;
    }
  }
  const std::size_t removed = remove_rows(wells, [&](std::size_t row) { return is_unwanted[row]; });
  if (wells.rows.empty()) throw input_error("no row meets every --where");
  if (removed > 0) said.notes.push_back(fmt::format("--where left out {}", counted(removed, "row")));

  const auto active = column_of_batch(wells, "active");
  for (std::size_t row = 0; active && row < wells.rows.size(); ++row) {
    if (wells.cell(row, *active) != "false") continue;
    said.warnings.emplace_back("the plate map marks some wells as not active; --where active!=false leaves them out");
    break;
  }
}

void clear_missing(well_table& wells, std::size_t column, remarks& said) {
  std::set<std::string> cleared;
  for (std::size_t row = 0; row < wells.rows.size(); ++row) {
    // "-" and "Na" are names of groups.
    const std::string_view cell = wells.cell(row, column);
    if (!cell.empty() && cell != "-" && cell != "Na" && datasets::is_missing(cell))
      cleared.insert(std::exchange(wells.rows[row].cells[column], ""));
  }
  for (const std::string& each : cleared) {
    said.warnings.push_back(fmt::format("took {} under {} for an empty cell; if it is a name, write that out",
                                        in_quotes(each), in_quotes(wells.columns[column].name)));
  }
}

void keep_rows_with(well_table& wells, std::size_t column, remarks& said) {
  const std::string heading = in_quotes(wells.columns[column].name);
  const std::size_t removed = remove_rows(wells, [&](std::size_t row) { return wells.cell(row, column).empty(); });
  if (wells.rows.empty()) throw input_error(fmt::format("the column {} is empty", heading));
  if (removed > 0) said.warnings.push_back(fmt::format("left out {} with no {}", counted(removed, "row"), heading));
}

}  // namespace spikemine::study
