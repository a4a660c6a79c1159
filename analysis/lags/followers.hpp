#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <spikemine/episode.hpp>

#include "analysis/train.hpp"

namespace spikemine::analysis {

/// How many of a target's spikes follow each of some anchors, in a window of delays and in the flanks beside it.
class followers {
 public:
  struct of_anchor {
    tick time = 0;
    std::uint32_t inside = 0;
    std::uint32_t beside = 0;
  };

  /// Each flank has 10 bins, and lies one bin away.
  followers(train anchors, train targets, gap_window window, tick bin_width);

  /// Of the anchors that have any.
  std::span<const of_anchor> counts() const { return counts_; }
  std::uint64_t inside() const { return inside_; }
  std::uint64_t beside() const { return beside_; }
  double excess() const { return inside_ - ratio_ * beside_; }

  /// Whether most of an `excess` in the window follows only those anchors that `relay` follows within `gap`, as it does
  /// where the anchors drive the relay, and the relay the target.
  bool run_through(train relay, gap_window gap, double excess) const;

 private:
  std::vector<of_anchor> counts_;
  std::uint64_t inside_ = 0;
  std::uint64_t beside_ = 0;
  /// The window's length over that of both flanks.
  double ratio_;
};

}  // namespace spikemine::analysis
