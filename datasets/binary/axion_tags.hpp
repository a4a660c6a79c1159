#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "datasets/binary/arrays.hpp"

namespace spikemine::datasets {

/// Takes the fields of an entry of an Axion file in turn. Past the end, they are zero or empty.
class axion_fields {
 public:
  explicit axion_fields(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::size_t count);
  template <class Number>
  Number number() {
    return number_at<Number>(bytes(sizeof(Number)), 0);
  }
  /// A length, and that many bytes of UTF-8.
  std::string text();

  /// Whether every field so far was there.
  bool is_whole() const { return is_whole_; }

 private:
  std::string_view rest_;
  bool is_whole_ = true;
};

/// "B3" for column 3 and row 2; empty for a place that no plate has.
std::string axion_well(unsigned column, unsigned row);

/// The tags of an Axion file: its plate map, stimuli and notes. A tag that was edited is stored again, under the same
/// identifier.
class axion_tags {
 public:
  void add(std::string entry);
  void read_into(reading& into) const;

 private:
  struct revision {
    std::uint32_t number = 0;
    std::string entry;
  };

  std::map<std::string, revision> latest_;
};

}  // namespace spikemine::datasets
