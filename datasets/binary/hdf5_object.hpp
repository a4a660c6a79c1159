#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace spikemine::datasets {

enum class hdf5_content { group, numbers, text, references, other };

/// How an element, or one field of it, is stored.
struct hdf5_type {
  hdf5_content content = hdf5_content::other;
  bool is_real = false;
  std::uint64_t bytes = 0;
};

/// A group or a dataset, without its data.
struct hdf5_object {
  hdf5_type type;
  std::vector<std::uint64_t> shape;
  /// The columns of a table.
  std::map<std::string, hdf5_type> fields;
  /// The value of each that is one text or one number; the others are empty.
  std::map<std::string, std::string> attributes;
};

}  // namespace spikemine::datasets
