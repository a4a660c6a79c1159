#include "results/study_page.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "core/text.hpp"
#include "results/page.hpp"

namespace spikemine::results {
namespace {

/// A figure needs no more digits than these.
void write_drawn_number(json_writer& json, double value) {
  json.raw(std::isfinite(value) ? fmt::format("{:.6g}", value) : "null");
}

void write_drawn_numbers(json_writer& json, std::span<const double> values) {
  json.begin_list();
  for (const double value : values) write_drawn_number(json, value);
  json.end();
}

void write_page_wells(json_writer& json, const page_wells& dots) {
  json.begin_object().key("factors").begin_list();
  for (const page_factor& each : dots.factors) write_factor(json, each);
  json.end().member("wells", dots.wells);
  write_texts(json.key("names"), dots.names);
  write_drawn_numbers(json.key("doses"), dots.doses);
  json.key("values").begin_list();
  for (const std::vector<double>& each : dots.values) write_drawn_numbers(json, each);
  json.end().end();
}

/// Column by column, with each text once, as a screen's table has many thousand rows.
void write_by_column(json_writer& json, const table& values) {
  write_columns(json.begin_object().key("columns"), values.columns);
  std::map<std::string_view, std::size_t> places;
  std::vector<std::string> texts;
  json.key("cells").begin_list();
  for (std::size_t column = 0; column < values.columns.size(); ++column) {
    json.begin_list();
    for (const std::vector<table::cell>& row : values.rows) {
      if (const auto* text = std::get_if<std::string>(&row[column])) {
        const auto [found, is_new] = places.emplace(*text, texts.size());
        if (is_new) texts.push_back(*text);
        json.value(found->second);
      } else if (const auto* real = std::get_if<double>(&row[column])) {
        write_drawn_number(json, *real);
      } else {
        std::visit([&](const auto& value) { json.value(value); }, row[column]);
      }
    }
    json.end();
  }
  write_texts(json.end().key("texts"), texts);
  json.end();
}

}  // namespace

std::string study_html(const study_page& page, const table& comparisons, const std::optional<table>& doses) {
  const study_wells& wells = page.wells;
  const std::string data = json_text([&](json_writer& json) {
    json.begin_object().member("command", printable(page.command)).member("methods", printable(page.methods));
    json.member("over_time", wells.over_time).member("dose", printable(wells.dose));
    json.member("time_positions", wells.time_positions);
    write_texts(json.key("notes"), page.notes);
    write_texts(json.key("warnings"), page.warnings);
    write_texts(json.key("within"), wells.within);
    write_columns(json.key("measures"), wells.measures);
    write_page_wells(json.key("tested"), wells.tested);
    if (wells.recorded) write_page_wells(json.key("recorded"), *wells.recorded);
    write_by_column(json.key("comparisons"), comparisons);
    if (doses) write_by_column(json.key("doses"), *doses);
    json.end();
  });
  return assemble_page("study.html", data);
}

}  // namespace spikemine::results
