#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/binary/arrays.hpp"

namespace spikemine::datasets {

/// The outermost cell or struct array that has several rows and several columns.
struct cell_grid {
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  /// How many parts of an index such as "3_1" come before the place in this grid, which counts down the columns.
  std::size_t level = 0;

  bool operator==(const cell_grid&) const = default;
};

/// What a MATLAB or NumPy file holds under one name.
struct variable {
  /// With a dot before each field, as "data.times".
  std::string name;
  /// One, unless this is a list.
  std::vector<stored_array> arrays;
  /// Whether the arrays come from cells or from a struct array.
  bool is_list = false;
  /// Where each array lies in the list: "3", or "3_1" two levels down.
  std::vector<std::string> indices;
  std::optional<cell_grid> grid;

  /// The arrays of a list, or the elements of the one array.
  std::size_t length() const { return is_list ? arrays.size() : element_count(arrays[0].shape); }
  /// The last part of the name.
  std::string field() const { return name.substr(name.rfind('.') + 1); }
  /// "100 x 2 numbers", "12 arrays with 500 numbers".
  std::string description() const;
  /// One label for each element; none unless all are texts or whole numbers.
  std::vector<std::string> labels() const;
  /// Nothing unless it is one number.
  std::optional<double> number() const;
};

/// Where an array lies among nested cells and structs.
struct array_place {
  std::string name;
  std::string index;
  bool in_list = false;
  std::optional<cell_grid> grid;

  array_place field(const std::string& field_name) const;
  /// Of a cell or a struct array of this shape.
  array_place element(std::size_t i, std::span<const std::uint64_t> shape) const;
};

/// A MATLAB array of characters, whose UTF-8 runs down the columns, as a text for each row.
stored_array matlab_text(std::string_view characters, std::span<const std::uint64_t> shape);

/// Gathers arrays into variables by name, so that the same field of every cell makes one list.
class variable_collector {
 public:
  void add(stored_array array, const array_place& place);
  std::vector<variable> release() && { return std::move(variables_); }

 private:
  std::vector<variable> variables_;
  std::map<std::string, std::size_t> numbers_;
};

}  // namespace spikemine::datasets
