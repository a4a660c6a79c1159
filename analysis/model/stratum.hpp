#pragma once

#include <span>
#include <vector>

#include "analysis/model/covariance.hpp"
#include "analysis/model/shared_modes.hpp"

namespace spikemine::analysis::model {

/// What the model knows of one stratum, apart from its pairs.
class stratum {
 public:
  /// Finds its modes, as if there were no links but among the pairs that are `left_out`.
  stratum(stratum_spikes own, std::span<const channel_pair> left_out, const lag_scale& scale,
          const lag_transforms& transforms, task_runner& device);
  stratum(const stratum&) = delete;
  stratum& operator=(const stratum&) = delete;

  /// With their dispersions, and no links.
  std::vector<pair_counts> correlograms(std::span<const channel_pair> pairs) const;

  /// See `screen_task`.
  std::vector<float> screen(std::span<const channel_pair> pairs) const;

  /// See `known_paths`.
  std::span<const near_row> echoes() const { return echoes_; }

  levels_view levels() const { return {transforms_.smoothing, modes.view()}; }
  stratum_view view() const { return {levels(), covariance.basis(), covariance.leftover()}; }

  const stratum_spikes spikes;
  shared_modes modes;
  learned_covariance covariance;

 private:
  void find_echoes();

  const lag_scale& scale_;
  const lag_transforms& transforms_;
  task_runner& device_;
  std::vector<near_row> echoes_;
};

}  // namespace spikemine::analysis::model
