#pragma once

#include <string>
#include <vector>

#include "core/json_writer.hpp"
#include "core/text.hpp"
#include "results/page.hpp"

namespace spikemine::results {

/// A column that divides the wells.
struct page_factor {
  std::string name;
  /// In the order in which they are drawn.
  std::vector<std::string> levels;
  /// For each row, its place among the levels, or -1.
  std::vector<int> codes;
};

inline void write_factor(json_writer& json, const page_factor& factor) {
  json.begin_object().member("name", printable(factor.name)).member("codes", factor.codes);
  write_texts(json.key("levels"), factor.levels);
  json.end();
}

}  // namespace spikemine::results
