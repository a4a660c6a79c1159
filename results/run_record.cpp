#include "results/run_record.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/tables.hpp"

namespace spikemine::results {
namespace {

using json = nlohmann::ordered_json;

constexpr int format_version = 1;

struct cell_to_json {
  json operator()(std::monostate) const { return nullptr; }
  json operator()(const auto& value) const { return value; }
};

json rows_of(const table& values) {
  json rows = json::array();
  for (const auto& cells : values.rows) {
    json& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) row[values.columns[i].name] = std::visit(cell_to_json{}, cells[i]);
  }
  return rows;
}

/// Throws `json::exception` for a value of another type.
table::cell cell_from(const json& value, column_type type) {
  if (type == column_type::text) return value.get<std::string>();
  if (type == column_type::flag) return value.get<bool>();
  if (type == column_type::real) return value.get<double>();
  return value.is_number_unsigned() ? table::cell(value.get<std::uint64_t>()) : value.get<std::int64_t>();
}

table table_from(const json& rows, const analysis::declared_table& declared) {
  table values{.columns = declared.columns, .name = declared.name};
  for (const json& row : rows) {
    std::vector<table::cell>& cells = values.rows.emplace_back();
    for (const column& each : values.columns) {
      const bool is_absent = each.name != "well" && (!row.contains(each.name) || row.at(each.name).is_null());
      cells.push_back(is_absent ? table::cell() : cell_from(row.at(each.name), each.type));
    }
  }
  return values;
}

}  // namespace

const table& run_record::wells() const { return *std::ranges::find(tables, "wells", &table::name); }

std::string to_json(const run_record& record) {
  json whole{{"format_version", format_version},
             {"run", json::parse(record.run)},
             {"input", {{"path", record.input}, {"files", record.files}, {"sha256", record.input_sha256}}},
             {"settings_sha256", record.settings_sha256},
             {"warnings", record.warnings}};
  if (!record.read_as.empty()) whole["input"]["read_as"] = record.read_as;
  if (!record.absent.empty()) whole["input"]["absent"] = record.absent;
  for (const well_attribute& each : record.plate_map) whole["plate_map"][each.well][each.name] = each.value;
  if (record.excluded_seconds > 0) whole["excluded_s"] = record.excluded_seconds;
  for (const table& each : record.tables) whole[each.name] = rows_of(each);
  return whole.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

std::optional<run_record> parse_run_record(const std::string& text) {
  try {
    const json whole = json::parse(text);
    if (whole.at("format_version") != format_version || whole.at("wells").empty()) return std::nullopt;
    const json& input = whole.at("input");
    run_record record{.run = whole.at("run").dump(),
                      .input = input.at("path"),
                      .files = input.at("files"),
                      .input_sha256 = input.at("sha256"),
                      .read_as = input.value("read_as", ""),
                      .absent = input.value("absent", std::vector<std::string>()),
                      .excluded_seconds = whole.value("excluded_s", 0.0),
                      .settings_sha256 = whole.at("settings_sha256"),
                      .warnings = whole.at("warnings")};
    const json plate_map = whole.value("plate_map", json::object());
    for (const auto& [well, facts] : plate_map.items()) {
      for (const auto& [name, value] : facts.items()) record.plate_map.push_back({well, name, value});
    }
    for (const analysis::declared_table& each : analysis::declared_tables()) {
      if (!each.is_per_well || !whole.contains(each.name)) continue;
      if (whole.at(each.name).size() != whole.at("wells").size()) return std::nullopt;
      record.tables.push_back(table_from(whole.at(each.name), each));
    }
    return record;
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace spikemine::results
