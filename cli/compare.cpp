#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <spikemine/compare.hpp>
#include <spikemine/error.hpp>

#include "cli/invocation.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

compare_options compare_options_in(const arguments& args) {
  args.require("output", "name a folder for the results, such as -o study");
  const auto text = [&](const char* name) {
    const std::optional<std::string> given = args.text(name);
    if (given && given->empty()) throw input_error(fmt::format("--{} is empty", name));
    return given.value_or("");
  };
  return {.by = text("by"),
          .control = text("control"),
          .within = args.all("within"),
          .block = args.all("block"),
          .repeated = text("repeated"),
          .baseline = text("baseline"),
          .dose = text("dose"),
          .measures = args.all("measures"),
          .where = args.all("where"),
          .encoding = text("encoding"),
          .command = args.command_line()};
}

/// The columns up to `last`. If a terminal has no room for all rows, it gets those for which `order` is least.
void write_overview(invocation& call, const table& all, std::string_view last, std::string_view order) {
  std::vector<std::string> names;
  for (const column& each : std::span(all.columns).first(*find_column(all, last) + 1)) names.push_back(each.name);
  table shown = with_columns(all, names);
  const std::size_t kept = call.rows_to_show(all.rows.size());
  if (kept < all.rows.size()) {
    const std::size_t key = *find_column(shown, order);
    std::ranges::stable_sort(shown.rows, {}, [&](const auto& row) { return number_in(row[key]).value_or(HUGE_VAL); });
    shown.rows.resize(kept);
  }
  call.out().write(to_text(shown));
  if (kept < all.rows.size()) {
    call.out().write(fmt::format("... and {} in {}.csv; these have the least {}\n",
                                 counted(all.rows.size() - kept, "more row"), all.name, order));
  }
}

void run_compare(invocation& call) {
  const compare_options options = compare_options_in(call.args());
  const std::string folder = *call.args().text("output");
  const comparison_result result = compare(call.args().operands()[0], options, call.where());
  call.computed(result.run);
  save_comparison(result, folder);
  for (const std::string& each : result.notes) call.note(each);
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("comparisons", result.comparisons);
      if (result.doses) json.member("doses", *result.doses);
      json.member("methods", result.methods).member("notes", result.notes).member("warnings", result.warnings);
    });
  } else if (call.format() == result_format::csv) {
    call.out().write(to_csv(result.comparisons));
  } else if (result.doses) {
    write_overview(call, *result.doses, "unit", "ec50");
  } else {
    write_overview(call, result.comparisons, "test", "p");
  }
  call.note(fmt::format("{}; open {}", counted(result.comparisons.rows.size(), "comparison"),
                        printable((std::filesystem::path(folder) / "study.html").string())));
}

}  // namespace

command compare_command() {
  const option_list design{
      {"by", "COLUMN", "the groups; it can be left out only with --repeated"},
      {"control", "VALUE", "the group that the others are set against (default: one named so, or the first)"},
      {"within", "COLUMNS", "compare separately for each value of these, such as each day", "", true},
      {"block", "COLUMNS", "what wells share, such as their plate, or none (default: the plate, if plain)", "", true},
      {"repeated", "COLUMN", "the times at which each well was recorded again"},
      {"baseline", "VALUE", "the time to set the others against; with --by, take wells in percent of it"},
      {"dose", "COLUMN", "fit a curve to the doses of each group; dose 0 is the vehicle"},
      {"measures", "COLUMNS", "what to compare (default: every measure)", "", true},
      {"where", "COLUMN=VALUE", "keep only such rows; COLUMN!=VALUE leaves them out", "", true}};
  const option_list files{
      {"output", folder_value, "the folder for the results"},
      {"format", "table|csv|json", "of standard output", "table"},
      {"encoding", "NAME", "of the table, such as shift_jis or cp1251 (default: UTF-8, UTF-16 or Latin-1)"},
      threads_option()};
  return {.name = "compare",
          .summary = "Test whether groups of wells differ, over time or by dose",
          .operands = {"TABLE_OR_BATCH"},
          .options = {design, files},
          .usual = {"by", "control", "within", "repeated", "dose", "output"},
          .example = "spikemine compare experiment --by treatment --control vehicle --within day -o study",
          .run = run_compare};
}

}  // namespace spikemine::cli
