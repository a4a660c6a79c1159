#pragma once

// Finds the header of any table: a recording, a layout or a file of times to leave out.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "datasets/text/text_sample.hpp"

namespace spikemine::datasets {

/// How to know a table's header and rows from its titles. The defaults are for a table of spikes.
struct table_kind {
  header_test is_header = names_time_and_channel;
  std::function<bool(const sample_row&)> is_row = &sample_row::has_number;
};

struct table_head {
  /// With what a row of units adds to them. Empty if there is no header.
  std::vector<std::string> names;
  /// The number of cells in the header, or in a usual row.
  std::size_t width = 0;
  /// Titles come before `header_line`, and rows from `first_line` on.
  std::uint64_t header_line = 0;
  std::uint64_t first_line = 1;
  /// The sampled rows.
  std::span<const sample_row> body;
};

/// The number of cells that most of the table's rows among `rows` have; 0 if there are none.
std::size_t usual_width(std::span<const sample_row> rows, const table_kind& kind = {});

/// The names in a header above `width` columns. Split at spaces, "Spike time (ms)" has fallen apart and is joined
/// again.
std::vector<std::string> names_in(const sample_row& header, char separator, std::size_t width,
                                  const table_kind& kind = {});

/// Takes `header` for the header of the rows `below`, of which the first may give units.
table_head head_of(const sample_row& header, std::span<const sample_row> below, char separator,
                   const table_kind& kind = {});

/// Looks for a header whose names are understood. Whatever comes before it is a title.
std::optional<table_head> find_named_head(const text_sample& sample, const table_kind& kind = {});

}  // namespace spikemine::datasets
