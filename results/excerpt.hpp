#pragma once

#include <cstddef>
#include <vector>

#include <spikemine/findings.hpp>

namespace spikemine::results {

/// The part of a result that a page holds, so that it stays under 10 MB and is quick to make and to open.
struct excerpt {
  /// The raster's span, both ends included: the whole recording, or its beginning.
  tick from = 0;
  tick to = 0;
  /// For each well, how many, in the order of `trusted_first`.
  std::vector<std::size_t> sequences;
  std::vector<std::size_t> links;
  std::vector<std::size_t> artefacts;
};

excerpt excerpt_of(const analysis_result& result);

/// The bins of a link's correlogram. They hold its window and flanks and, if that is near, a delay of zero.
struct correlogram_bins {
  correlogram_bins(const functional_link& link, tick bin_width);

  /// How many come before the window.
  tick before = 0;
  tick count = 0;
  gap_window delays;
};

}  // namespace spikemine::results
