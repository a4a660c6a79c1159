#include "results/page.hpp"

#include "core/table.hpp"
#include "core/text.hpp"

namespace spikemine::results {
namespace {

/// JSON has a "<" only within strings, where it could otherwise end the script element.
void append_safely(std::string& page, std::string_view data) {
  for (std::size_t less = 0; (less = data.find('<')) != std::string_view::npos; data.remove_prefix(less + 1))
    page.append(data.substr(0, less)).append("\\u003c");
  page.append(data);
}

}  // namespace

std::string assemble_page(std::string_view name, std::string_view data) {
  std::string page;
  std::string_view rest = page_file(name);
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view part = rest.substr(open + 2, close - open - 2);
    page.append(rest.substr(0, open));
    if (part == "data") {
      append_safely(page, data);
    } else {
      page.append(page_file(part));
    }
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

void write_columns(json_writer& json, std::span<const column> columns) {
  json.begin_list();
  for (const column& each : columns) {
    json.begin_object().member("name", each.name).member("type", name_of(each.type));
    json.member("title", printable(each.title)).member("unit", each.unit).member("meaning", each.meaning).end();
  }
  json.end();
}

void write_cells(json_writer& json, std::span<const column> columns, std::span<const table::cell> cells) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    json.key(columns[i].name);
    if (const auto* text = std::get_if<std::string>(&cells[i])) {
      json.value(printable(*text));
    } else {
      std::visit([&](const auto& value) { json.value(value); }, cells[i]);
    }
  }
}

void write_texts(json_writer& json, std::span<const std::string> texts) {
  json.begin_list();
  for (const std::string& each : texts) json.value(printable(each));
  json.end();
}

}  // namespace spikemine::results
