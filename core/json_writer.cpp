#include "core/json_writer.hpp"

#include <fmt/core.h>

#include <cmath>

namespace spikemine {

json_writer& json_writer::raw(std::string_view json) {
  if (needs_comma_) write_(in_lines_ && closings_.size() == 1 ? ",\n " : ", ");
  write_(json);
  needs_comma_ = true;
  return *this;
}

json_writer& json_writer::open(char opening, char closing) {
  raw({&opening, 1});
  closings_ += closing;
  needs_comma_ = false;
  return *this;
}

json_writer& json_writer::end() {
  write_({&closings_.back(), 1});
  closings_.pop_back();
  if (in_lines_ && closings_.empty()) write_("\n");
  needs_comma_ = true;
  return *this;
}

json_writer& json_writer::key(std::string_view name) {
  raw(json_string(name) + ": ");
  needs_comma_ = false;
  return *this;
}

json_writer& json_writer::value(double number) {
  return raw(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

json_writer& json_writer::value(const table& rows) {
  begin_list();
  for (std::size_t row = 0; row < rows.rows.size(); ++row) begin_object().members(rows, row).end();
  return end();
}

json_writer& json_writer::members(const table& rows, std::size_t row) {
  for (std::size_t column = 0; column < rows.rows[row].size(); ++column)
    std::visit([&](const auto& cell) { member(rows.columns[column].name, cell); }, rows.rows[row][column]);
  return *this;
}

std::string json_text(const std::function<void(json_writer&)>& write) {
  std::string text;
  json_writer json([&](std::string_view piece) { text += piece; }, /*in_lines=*/false);
  write(json);
  return text;
}

}  // namespace spikemine
