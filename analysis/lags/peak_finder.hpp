#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/lags/lag_bins.hpp"
#include "analysis/train.hpp"
#include "core/job.hpp"
#include "mining/event_stream.hpp"

namespace spikemine::analysis {

/// Cross-correlates trains with every channel of the stream it was built for, which stays resident between calls.
class peak_finder {
 public:
  virtual ~peak_finder() = default;

  /// For each train and channel, the `best_window` of each kind that has one; by train, channel and kind.
  virtual std::vector<lag_peak> find(std::span<const train> trains, const peak_search& search) = 0;
};

/// On the host's threads.
std::unique_ptr<peak_finder> make_peak_finder(const event_stream& stream, job& host);

}  // namespace spikemine::analysis
