#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/child_process.hpp"
#include "datasets/binary/arrays.hpp"
#include "datasets/binary/hdf5_object.hpp"
#include "datasets/binary/hdf5_server.hpp"
#include "datasets/source.hpp"

namespace spikemine::datasets {

/// Whether a file starts as HDF5 does. A MATLAB 7.3 file, which is HDF5 after a header of its own, does not.
bool is_hdf5(source& input);

/// The last part of a path within a file.
inline std::string name_in_group(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// An HDF5 file, open for reading in a child process. Paths are absolute. A `field` is one column of a table. Whatever
/// is missing, damaged or of another type than was asked for throws `input_error`.
class hdf5_file {
 public:
  hdf5_file(source& input, const job& work);

  bool has(const std::string& path) const;
  /// The paths of what a group holds, in natural order; none if there is no such group.
  std::vector<std::string> children(const std::string& group) const;
  std::vector<std::uint64_t> shape(const std::string& path) const { return describe(path).shape; }
  hdf5_content content(const std::string& path) const { return describe(path).type.content; }
  bool has_field(const std::string& path, const std::string& field) const;

  number_array numbers(const std::string& path, const std::string& field = {}) const;
  /// Throws unless all are whole.
  std::vector<std::int64_t> integers(const std::string& path, const std::string& field = {}) const;
  /// The first number of a dataset; nothing if it is absent or empty.
  std::optional<double> first_number(const std::string& path) const;
  /// One element of a dataset of any size; nothing if it is absent or cannot be unpacked.
  std::optional<std::int64_t> integer_at(const std::string& path, const std::vector<std::uint64_t>& index) const;
  /// As UTF-8, without white space at either end.
  std::vector<std::string> texts(const std::string& path, const std::string& field = {}) const;
  /// The paths of the objects that a dataset refers to; empty for one that is not there.
  std::vector<std::string> references(const std::string& path) const;

  bool has_attribute(const std::string& path, const std::string& name) const;
  /// Empty if there is no such attribute, or it is not one text or one number.
  std::string text_attribute(const std::string& path, const std::string& name) const;

 private:
  connection& send(hdf5_request request, const std::string& path) const;
  /// Throws if the child says that it failed on what is called `name`.
  void check_status(std::string_view name) const;
  /// Good until the next call.
  const hdf5_object& describe(const std::string& path) const;
  hdf5_type type_of(const std::string& path, const std::string& field) const;
  /// Asks for the elements once it is known that the file could hold them, and gives their number.
  std::size_t start_reading(const std::string& path, const std::string& field, hdf5_form form) const;
  /// The number of elements in the next piece, of `left` that are still to come.
  std::size_t next_piece(const std::string& path, std::size_t left) const;
  template <class Number>
  std::vector<Number> read(const std::string& path, const std::string& field, hdf5_form form) const;

  const source& input_;
  std::uint64_t size_;
  mutable child_process child_;
  mutable std::string described_path_;
  mutable hdf5_object described_;
  mutable std::map<std::uint64_t, std::string> paths_by_address_;
};

}  // namespace spikemine::datasets
