#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/model/mode_traits.hpp"
#include "analysis/model/strata.hpp"
#include "analysis/model/task_runner.hpp"
#include "analysis/model/transforms.hpp"

namespace spikemine::analysis::model {

/// The modes of one stratum, found among its busiest channels.
class shared_modes {
 public:
  /// Counts the correlograms of those references.
  shared_modes(const stratum_spikes& spikes, const lag_scale& scale, const lag_transforms& transforms,
               task_runner& device);

  /// Finds the modes anew. They learn nothing from the pairs that are `left_out`.
  void find(std::span<const channel_pair> left_out);

  /// A pair's correlogram, if it was counted here.
  const far_row* counts_of(channel_pair pair) const;

  modes_view view() const { return {loadings_, count_, band_, transforms_.synthesis}; }
  const mode_traits& traits() const { return traits_; }

  /// The most that one takes, with `channels` channels.
  static std::uint64_t bytes_for(std::size_t channels, unsigned threads);

 private:
  std::vector<frequency_modes> among_references(std::span<const channel_pair> left_out) const;
  std::optional<std::size_t> place_of(std::uint32_t channel) const;
  void extend_to_all(std::span<const frequency_modes> found);

  const stratum_spikes& spikes_;
  const lag_scale& scale_;
  const lag_transforms& transforms_;
  task_runner& device_;
  /// Ascending.
  std::vector<std::uint32_t> references_;
  /// By `place_of_pair`.
  std::vector<far_row> counts_;
  std::vector<far_row> loadings_;
  int count_ = 0;
  int band_ = 0;
  mode_traits traits_;
};

}  // namespace spikemine::analysis::model
