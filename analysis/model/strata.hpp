#pragma once

#include <span>
#include <vector>

#include "analysis/model/rules/counts.hpp"
#include "analysis/train.hpp"
#include "core/job.hpp"
#include "core/raw_vector.hpp"

namespace spikemine::analysis::model {

/// What the model is fitted to. Channels have the numbers of `trains`.
struct model_spikes {
  std::vector<train> trains;
  /// All the well's spikes in the same time.
  train pooled;
  std::vector<time_interval> observed;
  /// The pairs of channels, lower first, that lie on one chain which fires as a whole. The modes learn nothing from
  /// them.
  std::vector<channel_pair> chained;
};

struct stratum_spikes {
  raw_vector<tick> times;
  std::vector<std::uint32_t> starts;

  trains_view view() const { return {times, starts}; }
  std::uint32_t channel_count() const { return starts.size() - 1; }
  std::uint32_t spikes_on(std::uint32_t channel) const { return starts[channel + 1] - starts[channel]; }
};

/// The spikes between network bursts and those within them, or all as one if the well hardly bursts. Apart, the many
/// chance coincidences of bursts cannot drown what the quiet times show.
std::vector<stratum_spikes> split_into_strata(const model_spikes& spikes, job& host);

}  // namespace spikemine::analysis::model
