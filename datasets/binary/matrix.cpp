#include "datasets/binary/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace spikemine::datasets {
namespace {

bool is_matrix(const stored_array& array) {
  return holds_numbers(array) && array.shape.size() == 2 && !is_vector(array.shape);
}

/// Where the `i`th number of a row or column is stored.
std::size_t place_of(const stored_array& matrix, std::size_t axis, std::size_t line, std::size_t i) {
  return (axis == 1) == matrix.column_major ? line * matrix.shape[1 - axis] + i : i * matrix.shape[axis] + line;
}

bool has_padded_trains(const stored_array& matrix, const auto& values, std::size_t axis) {
  bool is_padded = false;
  for (std::size_t line = 0; line < matrix.shape[axis]; ++line) {
    trend train;
    for (std::size_t i = 0; i < matrix.shape[1 - axis]; ++i) {
      const auto value = static_cast<double>(values[place_of(matrix, axis, line, i)]);
      if (std::isnan(value)) continue;
      if (train.count < i) return false;
      train.add(value);
    }
    if (!train.is_train()) return false;
    is_padded |= train.count < matrix.shape[1 - axis];
  }
  return is_padded;
}

/// Zero may also be a time or a channel, so the trains must rise without fail, and two must not be times and channels.
bool has_zero_padded_trains(const stored_array& matrix, const auto& values, std::size_t axis) {
  const std::size_t length = matrix.shape[1 - axis];
  bool is_padded = false;
  bool all_have_fractions = true;
  for (std::size_t line = 0; line < matrix.shape[axis]; ++line) {
    const auto value_at = [&](std::size_t i) { return static_cast<double>(values[place_of(matrix, axis, line, i)]); };
    std::size_t end = length;
    while (end > 0 && value_at(end - 1) == 0) --end;
    trend train;
    for (std::size_t i = 0; i < end; ++i) train.add(value_at(i));
    if (train.falls > 0 || !train.is_train() || train.lowest < 0 || (end > 1 && value_at(1) == 0)) return false;
    is_padded |= end > 0 && end < length;
    all_have_fractions &= train.fractional;
  }
  return is_padded && length > 2 && (matrix.shape[axis] > 2 || all_have_fractions);
}

}  // namespace

bool is_table(const stored_array& array) { return is_matrix(array) && std::ranges::count(array.shape, 2) > 0; }

std::vector<stored_array> lines_of(const stored_array& matrix, std::size_t axis) {
  std::vector<stored_array> lines(matrix.shape[axis], {.shape = {matrix.shape[1 - axis]}});
  std::visit(
      [&]<class Numbers>(const Numbers& values) {
        for (std::size_t line = 0; line < lines.size(); ++line) {
          Numbers& taken = lines[line].numbers.template emplace<Numbers>(matrix.shape[1 - axis]);
          for (std::size_t i = 0; i < taken.size(); ++i) taken[i] = values[place_of(matrix, axis, line, i)];
        }
      },
      matrix.numbers);
  return lines;
}

std::vector<std::size_t> padded_axes(const stored_array& array) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < 2 && is_matrix(array); ++axis) {
    if (std::visit([&](const auto& values) { return has_padded_trains(array, values, axis); }, array.numbers))
      axes.push_back(axis);
  }
  const bool has_nans = !axes.empty();
  for (std::size_t axis = 0; axis < 2 && is_matrix(array) && !has_nans; ++axis) {
    if (std::visit([&](const auto& values) { return has_zero_padded_trains(array, values, axis); }, array.numbers))
      axes.push_back(axis);
  }
  return axes;
}

void drop_zero_padding(stored_array& line) {
  std::visit(
      [](auto& values) {
        while (!values.empty() && values.back() == 0) values.pop_back();
      },
      line.numbers);
}

}  // namespace spikemine::datasets
