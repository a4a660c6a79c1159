#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <spikemine/mining_options.hpp>

#include "core/thread_pool.hpp"
#include "mining/candidates.hpp"

namespace spikemine {

/// Makes the candidates for the level above a tree's last, and hands them out a batch at a time.
///
/// A candidate's prefix and suffix must both be frequent, so a stem is extended by the last steps of its suffix's
/// children. Nothing else may prune: an episode without a middle channel has other gaps, and can be rarer.
class level_join {
 public:
  level_join(const episode_tree& tree, std::size_t gap_count, const mining_options& options, thread_pool& threads);

  /// Of the whole level, without barred steps.
  std::uint64_t candidates() const { return candidates_; }

  /// Lets `counter` remove candidates before the first batch.
  void narrow_with(candidate_counter& counter);

  /// Moves on to a batch of about `most` candidates or fewer; false when none is left.
  bool next_batch(std::size_t most);

  candidate_batch batch() const { return {tree_, steps_, batch_, min_count_}; }

  /// Appends the batch's frequent candidates to the new level.
  void add_nodes(std::span<const counted_candidate> frequent, raw_vector<episode_node>& level) const;

 private:
  /// Fills `steps_`, and says for each possible suffix where the steps that extend it begin.
  raw_vector<std::uint32_t> list_steps();
  std::uint32_t candidates_in(const family& stem) const;
  /// Makes the level's families those of `family_at(0)` to `family_at(count - 1)` that have a candidate.
  void keep_families(std::size_t count, auto family_at);

  const episode_tree& tree_;
  thread_pool& threads_;
  std::size_t gap_count_;
  std::uint32_t min_count_;
  raw_vector<step> steps_;
  raw_vector<family> families_;
  std::uint64_t candidates_ = 0;
  /// With the barred steps. The families are numbered as if they were all one batch.
  std::uint64_t numbered_ = 0;
  /// A part of `families_`, and how many have been handed out with it.
  std::span<const family> batch_;
  std::size_t handed_out_ = 0;
};

}  // namespace spikemine
