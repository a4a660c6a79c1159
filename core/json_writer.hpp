#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spikemine/table.hpp>

#include "core/json_string.hpp"

namespace spikemine {

/// Writes JSON as it comes, so that a result of millions of rows is never held twice.
class json_writer {
 public:
  /// With `in_lines`, each member of the outermost object has a line of its own.
  json_writer(std::function<void(std::string_view)> write, bool in_lines)
      : write_(std::move(write)), in_lines_(in_lines) {}

  json_writer& begin_object() { return open('{', '}'); }
  json_writer& begin_list() { return open('[', ']'); }
  /// Closes the innermost object or list.
  json_writer& end();
  json_writer& key(std::string_view name);

  /// A value that is already JSON.
  json_writer& raw(std::string_view json);
  json_writer& value(std::string_view text) { return raw(json_string(text)); }
  json_writer& value(const std::string& text) { return value(std::string_view(text)); }
  json_writer& value(const char* text) { return value(std::string_view(text)); }
  json_writer& value(bool flag) { return raw(flag ? "true" : "false"); }
  json_writer& value(std::integral auto number) { return raw(std::to_string(number)); }
  json_writer& value(double number);
  json_writer& value(std::monostate) { return raw("null"); }
  /// A list with an object for each row.
  json_writer& value(const table& rows);

  template <class T>
  json_writer& value(const std::vector<T>& items) {
    begin_list();
    for (const T& item : items) value(item);
    return end();
  }

  template <class T>
  json_writer& value(const std::optional<T>& item) {
    return item ? value(*item) : raw("null");
  }

  /// A member for each cell of one row.
  json_writer& members(const table& rows, std::size_t row);

  json_writer& member(std::string_view name, const auto& content) { return key(name).value(content); }

 private:
  json_writer& open(char opening, char closing);

  std::function<void(std::string_view)> write_;
  bool in_lines_;
  std::string closings_;
  bool needs_comma_ = false;
};

/// What `write` writes, on one line.
std::string json_text(const std::function<void(json_writer&)>& write);

}  // namespace spikemine
