#pragma once

#include <span>
#include <vector>

#include "analysis/model/lag_scale.hpp"

namespace spikemine::analysis::model {

/// The linear maps between a correlogram, its slow level and its spectrum. They allow for the lags at which one spike
/// of a pair is more often in time that was not observed.
struct lag_transforms {
  lag_transforms(std::span<const time_interval> observed, const lag_scale& scale);

  /// See `levels_view`, `take_spectrum` and `modes_view`.
  std::vector<near_row> smoothing;
  std::vector<far_row> to_spectrum;
  std::vector<near_row> synthesis;
};

}  // namespace spikemine::analysis::model
