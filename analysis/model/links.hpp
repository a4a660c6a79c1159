#pragma once

#include <vector>

#include "analysis/lags/correlograms.hpp"
#include "analysis/model/doubts.hpp"

namespace spikemine::analysis::model {

struct modelled_well {
  /// The strongest first.
  std::vector<functional_link> links;
  /// Also those that are too unsure, too slight or too indirect to be links.
  std::vector<own_peak> peaks;
  mode_traits modes;
};

/// Fits the model to the spikes in `part` of a well's time. `lags` and `sequences` are of all of it, and say which
/// channels are artefacts and which form chains.
modelled_well model_links(const well& culture, time_interval part, const correlograms& lags,
                          std::span<const significant_sequence> sequences, task_runner& device);

}  // namespace spikemine::analysis::model
