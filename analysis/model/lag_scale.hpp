#pragma once

#include <spikemine/findings.hpp>

#include "analysis/model/rules/evidence.hpp"

namespace spikemine::analysis::model {

/// The model's bins of delay: one is centred on zero, and each holds as many points of the well's grid.
class lag_scale {
 public:
  lag_scale(const analysis_options& options, tick grid);

  tick width() const { return width_; }

  /// Those of the lags up to `reach` either way.
  lag_bins bins_within(int reach) const {
    return {shift_ - width_ / 2 + (widest_flank - reach) * width_, width_, 2 * (reach - widest_flank) + 1};
  }

  gap_window delays_in(lag_range lags, int direction) const {
    const tick low = lags.first * width_ - width_ / 2 + (direction == 0 ? shift_ : -shift_);
    return {low, low + (lags.last - lags.first + 1) * width_};
  }

 private:
  tick width_;
  /// Keeps the edges off the points of a coarse grid, where rounding would decide the bin.
  tick shift_ = 0;
};

}  // namespace spikemine::analysis::model
