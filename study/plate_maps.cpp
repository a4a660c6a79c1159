#include "study/plate_maps.hpp"

#include <algorithm>
#include <map>

#include "core/table.hpp"
#include "core/text.hpp"
#include "study/summary.hpp"

namespace spikemine::study {

std::vector<well_attribute> plate_map_of(const recording_file& file) {
  std::vector<well_attribute> facts = file.spikes.notes().plate_map;
  // Where no barcode was read, a word such as "Unknown" stands for the number.
  if (file.plate_serial.find_first_of("123456789") == std::string::npos) return facts;
  for (const std::string& well : file.spikes.wells())
    facts.push_back({well, std::string(serial_heading), file.plate_serial});
  return facts;
}

table plate_map_columns(std::span<const results::run_record> records) {
  std::map<std::string, std::size_t> places;
  for (const results::run_record& record : records) {
    for (const well_attribute& each : record.plate_map) places[each.name];
  }
  const table summary = gathered("wells", {}, {});
  table maps;
  for (auto& [name, place] : places) {
    place = maps.columns.size();
    column& added = maps.columns.emplace_back(find_column(summary, name) ? "map_" + name : name);
    added.title = added.name;
  }
  for (const results::run_record& record : records) {
    std::map<table::cell, std::size_t> row_of;
    for (std::size_t row = 0; row < record.wells().rows.size(); ++row) {
      row_of[record.wells().at(row, "well")] = maps.rows.size();
      maps.rows.emplace_back(places.size());
    }
    for (const well_attribute& each : record.plate_map) {
      if (const auto row = row_of.find(each.well); row != row_of.end())
        maps.rows[row->second][places[each.name]] = each.value;
    }
  }
  return maps;
}

table overridden_by(table maps, table layout) {
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < maps.columns.size(); ++i) {
    const auto same = std::ranges::find(layout.columns, lower_case(maps.columns[i].name),
                                        [](const column& each) { return lower_case(each.name); });
    if (same == layout.columns.end()) {
      kept.push_back(maps.columns[i].name);
      continue;
    }
    for (std::size_t row = 0; row < maps.rows.size(); ++row) {
      table::cell& cell = layout.rows[row][same - layout.columns.begin()];
      if (cell == table::cell() || cell == table::cell(std::string())) cell = std::move(maps.rows[row][i]);
    }
  }
  table both = with_columns(maps, kept);
  append_columns(both, layout);
  return both;
}

}  // namespace spikemine::study
