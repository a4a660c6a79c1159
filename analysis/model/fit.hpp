#pragma once

// correlogram = slow level + shared modes + paths along known links + smooth background + a causal kernel each way.
// docs/significance.md has the method.

#include <functional>
#include <vector>

#include "analysis/model/decision.hpp"
#include "analysis/model/fitted_direction.hpp"
#include "analysis/model/shared_modes.hpp"

namespace spikemine::analysis::model {

/// A direction of a pair that is likelier to be of some class than not.
struct fitted_link {
  std::uint32_t source = 0;
  std::uint32_t target = 0;
  verdict chances;
  bool is_indirect = false;
  /// Of the likeliest kernel.
  lag_range lags;
  double mean_lag = 0;
  gap_window delays;
  double deviations = 0;
  /// The pairs of spikes that it adds, over the geometric mean of the two channels' spike counts.
  double coupling = 0;
  lag_profile profile;
};

struct fitted_model {
  /// By their pairs.
  std::vector<fitted_link> links;
  mode_traits modes;
};

/// `may_be_linked` is asked of pairs with the lower channel first.
fitted_model fit_model(const model_spikes& spikes, const lag_scale& scale,
                       const std::function<bool(channel_pair)>& may_be_linked, task_runner& device, job& host);

}  // namespace spikemine::analysis::model
