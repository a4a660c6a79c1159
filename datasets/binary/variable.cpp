#include "datasets/binary/variable.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace spikemine::datasets {

std::string variable::description() const {
  if (is_list) {
    std::uint64_t numbers = 0;
    for (const stored_array& array : arrays) numbers += size_of(array.numbers);
    return fmt::format("{} with {}", counted(arrays.size(), "array"), counted(numbers, "number"));
  }
  const stored_array& array = arrays[0];
  if (!array.other_type.empty()) return array.other_type;
  const std::string_view noun = array.texts.empty() ? "number" : "text";
  if (is_vector(array.shape)) return counted(length(), noun);
  std::string shape;
  for (const std::uint64_t side : array.shape) shape += fmt::format("{}{}", shape.empty() ? "" : " x ", side);
  return fmt::format("{} {}s", shape, noun);
}

std::vector<std::string> variable::labels() const {
  std::vector<std::string> found;
  for (const stored_array& array : arrays) {
    if (is_list && array.texts.size() + size_of(array.numbers) != 1) return {};
    found.insert(found.end(), array.texts.begin(), array.texts.end());
    if (!is_whole(array.numbers)) return {};
    for (const double each : as_reals(array.numbers)) found.push_back(fmt::format("{}", each));
  }
  if (found.size() != length()) found.clear();
  return found;
}

std::optional<double> variable::number() const {
  if (arrays.size() != 1 || size_of(arrays[0].numbers) != 1) return std::nullopt;
  return as_reals(arrays[0].numbers)[0];
}

array_place array_place::field(const std::string& field_name) const {
  array_place inner = *this;
  inner.name = name.empty() ? field_name : name + '.' + field_name;
  return inner;
}

array_place array_place::element(std::size_t i, std::span<const std::uint64_t> shape) const {
  array_place inner = *this;
  inner.in_list = true;
  const std::uint64_t count = element_count(shape);
  if (count != 1) inner.index = fmt::format("{}{}{}", index, index.empty() ? "" : "_", i + 1);
  if (!grid && count > 0 && !is_vector(shape)) {
    const std::uint64_t rows = *std::ranges::find_if(shape, [](std::uint64_t length) { return length > 1; });
    inner.grid = cell_grid{rows, count / rows, static_cast<std::size_t>(std::ranges::count(inner.index, '_'))};
  }
  return inner;
}

stored_array matlab_text(std::string_view characters, std::span<const std::uint64_t> shape) {
  const std::size_t rows = shape.size() < 2 ? 1 : std::clamp<std::size_t>(shape[0], 1, characters.size() + 1);
  stored_array text{.shape = {rows}, .texts = std::vector<std::string>(rows)};
  std::size_t row = rows - 1;
  for (const char byte : characters) {
    const bool continues_character = (byte & 0xc0) == 0x80;
    if (!continues_character) row = (row + 1) % rows;
    text.texts[row] += byte != '\0' ? byte : ' ';
  }
  for (std::string& line : text.texts) line.erase(line.find_last_not_of(' ') + 1);  // short rows are padded
  return text;
}

void variable_collector::add(stored_array array, const array_place& place) {
  const auto [entry, is_new] = numbers_.try_emplace(place.name, variables_.size());
  if (is_new) variables_.push_back({place.name});
  variable& found = variables_[entry->second];
  found.arrays.push_back(std::move(array));
  found.indices.push_back(place.index);
  if (is_new) found.grid = place.grid;
  if (found.grid != place.grid) found.grid.reset();
  found.is_list |= place.in_list || !is_new;
}

}  // namespace spikemine::datasets
