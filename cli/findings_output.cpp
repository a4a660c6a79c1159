#include "cli/findings_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/analyze.hpp"
#include "cli/measures_output.hpp"
#include "core/table.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

constexpr std::size_t rows_in_section = 8;

/// The overview for a person, of whichever tables were made.
class overview {
 public:
  overview(invocation& call, const analysis_result& result, std::span<const table> tables)
      : call_(call), result_(result), tables_(tables) {}

  void write() {
    if (is_made("measures")) call_.out().write(measures_in_brief(*named("measures")));
    section("sequences", "significant sequence", ", the strongest first:", {"effect", "count", "episode"});
    section("links", "functional link", ":", {"source", "target", "kind", "delay_ms", "effect", "log10_p"});
    section("artefacts", "suspected artefact", ", kept out of the findings:", {"first", "second", "kind", "share"});
    std::string missing;
    for (const char* name : {"sequences", "links"}) {
      if (is_made(name) && named(name)->rows.empty())
        missing += fmt::format("{}{}", missing.empty() ? "" : " or ", name);
    }
    if (!missing.empty())
      call_.out().write(fmt::format("No significant {} were found at alpha {}.\n", missing, result_.options.alpha));
    if (result_.options.controls > 0) write_controls();
  }

 private:
  const table* named(std::string_view name) const {
    const auto found = std::ranges::find(tables_, name, &table::name);
    return found == tables_.end() ? nullptr : &*found;
  }

  bool is_made(std::string_view name) const { return named(name) != nullptr; }

  /// The first rows and some columns of a table, under a title that counts them. Rows with a doubt come last.
  void section(std::string_view name, std::string_view noun, std::string_view remark,
               std::vector<std::string> columns) {
    if (!is_made(name) || named(name)->rows.empty()) return;
    if (!result_.spikes.wells().empty()) columns.insert(columns.begin(), "well");
    table whole = *named(name);
    std::size_t doubted = 0;
    if (const auto doubt = find_column(whole, "doubt")) {
      const auto is_trusted = [&](const auto& row) { return std::get<std::string>(row[*doubt]).empty(); };
      doubted = std::ranges::stable_partition(whole.rows, is_trusted).size();
    }
    const std::size_t total = whole.rows.size();
    const std::size_t count = call_.rows_to_show(total, rows_in_section);
    if (count > total - doubted) columns.insert(columns.end() - (columns.back() == "episode" ? 1 : 0), "doubt");
    table shown = with_columns(whole, columns);
    shown.rows.resize(count);
    const std::string others = doubted > 0 ? fmt::format(", and {} in doubt", with_commas(doubted)) : "";
    call_.out().write(fmt::format("{}{}{}\n{}", counted(total - doubted, noun), others, remark, to_text(shown)));
    if (shown.rows.size() < total)
      call_.out().write(fmt::format("... and {}\n", counted(total - shown.rows.size(), "more row")));
    call_.out().write("\n");
  }

  void write_controls() {
    control_yield total;
    for (const well_findings& each : result_.wells) {
      for (const control_yield& control : each.controls)
        total = {total.sequences + control.sequences, total.links + control.links};
    }
    std::string yield = is_made("sequences") ? counted(total.sequences, "sequence") : "";
    if (is_made("links")) yield += (yield.empty() ? "" : " and ") + counted(total.links, "link");
    call_.out().write(fmt::format("{} with each channel shifted gave {} in all.\n",
                                  counted(result_.options.controls, "control"), yield));
  }

  invocation& call_;
  const analysis_result& result_;
  std::span<const table> tables_;
};

}  // namespace

void write_findings(invocation& call, const analysis_result& result) {
  const std::vector<std::string> names = table_names(result.options);
  if (call.format() == result_format::csv) return call.out().write(to_csv(table_of(result, names.front())));
  if (call.format() == result_format::json) {
    return call.write_json([&](json_writer& json) {
      for (const std::string& name : names) json.member(name, table_of(result, name));
    });
  }
  std::vector<table> tables;
  for (const char* name : {"measures", "sequences", "links", "artefacts"}) {
    if (std::ranges::count(names, name) > 0) tables.push_back(table_of(result, name));
  }
  overview(call, result, tables).write();
}

}  // namespace spikemine::cli
