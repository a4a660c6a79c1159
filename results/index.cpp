#include "results/index.hpp"

#include <fmt/core.h>

#include "results/page.hpp"

namespace spikemine::results {
namespace {

/// A relative path as a relative URL.
std::string percent_encoded(std::string_view path) {
  constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_./";
  std::string url;
  for (const char byte : path) {
    const bool stays = plain.find(byte) != std::string_view::npos;
    url += stays ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return url;
}

}  // namespace

std::string index_html(const batch_index& batch) {
  const std::string data = json_text([&](json_writer& json) {
    json.begin_object().member("command", batch.command).member("wells", batch.well_numbers);
    write_factor(json.key("plates"), batch.plates);
    json.key("factors").begin_list();
    for (const page_factor& each : batch.factors) write_factor(json, each);
    json.end();
    write_columns(json.key("columns"), batch.wells.columns);
    write_texts(json.key("warnings"), batch.warnings);
    json.key("rows").begin_list();
    for (std::size_t row = 0; row < batch.wells.rows.size(); ++row) {
      json.begin_object().member("folder", percent_encoded(batch.folders.at(row)));
      write_cells(json.key("cells").begin_object(), batch.wells.columns, batch.wells.rows[row]);
      json.end().end();
    }
    json.end().end();
  });
  return assemble_page("index.html", data);
}

}  // namespace spikemine::results
