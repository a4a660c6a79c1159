#pragma once

#include <string>
#include <vector>

#include <spikemine/table.hpp>

namespace spikemine::results {

struct batch_index {
  /// A row for each well: the summary, the measures and the layout's columns. No two columns share a name.
  table wells;
  /// For each row, the relative folder of its report; empty if it has none.
  std::vector<std::string> folders;
  /// The names of the user's own columns.
  std::vector<std::string> layout_columns;
  std::vector<std::string> warnings;
  std::string command;
};

/// The text of index.html.
std::string index_html(const batch_index& batch);

}  // namespace spikemine::results
