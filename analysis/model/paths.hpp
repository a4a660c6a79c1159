#pragma once

#include <vector>

#include "analysis/model/rules/background.hpp"
#include "analysis/model/strata.hpp"

namespace spikemine::analysis::model {

/// The pairs that `links`, each from its first channel to its second, join: directly, then by two in a row, and so on
/// for as long as they stay under a fifth of all pairs, or up to half in a small well. In ascending order, with the
/// lower channel first.
std::vector<channel_pair> joined_pairs(std::span<const channel_pair> links, std::uint32_t channels);

/// The links of one stratum that are known so far, and the peaks that they put into other correlograms.
class known_paths {
 public:
  /// `echoes` has, for each channel, how many more of its own spikes than chance lie at each lag from one of them.
  known_paths(const stratum_spikes& spikes, std::span<const near_row> echoes);

  /// `excess` holds the pairs of spikes that the link adds at `lags`, placed as in `direction`. Add a source's links in
  /// the order of their targets, and a target's in the order of their sources.
  void add(channel_pair pair, int direction, lag_range lags, const near_row& excess);

  /// What chains of two links, sources that drive both, and its own links' echoes add to a pair's correlogram.
  near_row between(channel_pair pair) const;

 private:
  struct response {
    channel_pair link;
    lag_range lags;
    /// The target's spikes for each one of the source, by lag from 0.
    std::array<float, near_reach + 1> per_spike{};
  };

  void add_chains(std::uint32_t source, std::uint32_t target, int direction, near_row& added) const;
  void add_echoes(const response& link, int direction, near_row& added) const;
  const response* find(std::uint32_t source, std::uint32_t target) const;

  const stratum_spikes& spikes_;
  std::span<const near_row> echoes_;
  /// By source.
  std::vector<std::vector<response>> links_from_;
  /// By target.
  std::vector<std::vector<std::uint32_t>> sources_of_;
};

}  // namespace spikemine::analysis::model
