#pragma once

#include <string>
#include <vector>

#include <spikemine/table.hpp>

#include "results/page_factor.hpp"

namespace spikemine::results {

struct batch_index {
  /// A row for each well: the summary, the measures and the layout's columns. No two columns share a name.
  table wells;
  /// For each row, the relative folder of its report; empty if it has none.
  std::vector<std::string> folders;
  /// The columns of the plate maps and the layout.
  std::vector<page_factor> factors;
  /// It has no name if the plates are not known.
  page_factor plates;
  /// For each row, a number that only the recordings of the same well share.
  std::vector<std::size_t> well_numbers;
  std::vector<std::string> warnings;
  std::string command;
};

/// The text of index.html.
std::string index_html(const batch_index& batch);

}  // namespace spikemine::results
