#pragma once

// What level-wise mining hands to an engine, and what it gets back.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/host_device.hpp"
#include "core/raw_vector.hpp"

namespace spikemine {

/// One position of an episode: the gap window that leads to it, and its channel. Steps order by gap and then channel.
struct step {
  static constexpr std::size_t max_gaps = 256;

  std::uint32_t code;

  HOST_DEVICE static constexpr step to(std::uint32_t channel, std::uint32_t gap) { return {gap << 24 | channel}; }
  HOST_DEVICE constexpr std::uint32_t gap() const { return code >> 24; }
  HOST_DEVICE constexpr std::uint32_t channel() const { return code & 0xffffff; }
};

inline constexpr std::uint32_t no_channel = 0xffffffff;

/// A frequent episode. `prefix` and `suffix` are the episodes without its last and its first channel, as indices into
/// the level below.
struct episode_node {
  std::uint32_t prefix;
  std::uint32_t suffix;
  step last;
  std::uint32_t first_channel;
  std::uint32_t count;
};

/// The frequent episodes of a stream: level k - 1 holds those of size k in lexicographic order, so that siblings are
/// neighbours. In level 0, an episode's index is its channel.
using episode_tree = std::vector<raw_vector<episode_node>>;

/// A frequent episode (the family's stem) and the candidates that are one step longer.
struct alignas(16) family {
  /// The stem's index in the tree, and what its node says.
  std::uint32_t node;
  std::uint32_t prefix;
  step last;
  std::uint32_t count;
  /// The candidates' last steps, as a range of the batch's `steps`.
  std::uint32_t first_step;
  std::uint32_t size;
  /// The number in the batch of the first candidate.
  std::uint32_t first_candidate;
  /// A step to this channel would repeat it. It keeps its number but is no candidate, and counts as 0.
  std::uint32_t barred_channel;
};

/// Candidates of one size, in lexicographic order. Their stems are in the tree's last level.
struct candidate_batch {
  const episode_tree& tree;
  std::span<const step> steps;
  std::span<const family> families;
  std::uint32_t min_count;

  std::size_t stem_size() const { return tree.size(); }
  std::size_t size() const { return families.back().first_candidate + families.back().size; }
  std::span<const step> steps_of(const family& each) const { return steps.subspan(each.first_step, each.size); }
};

/// All the candidates of one size, of which there may be billions. They have no numbers yet.
struct candidate_level {
  const episode_tree& tree;
  std::span<const step> steps;
  std::span<family> families;
  std::uint32_t min_count;
};

struct counted_candidate {
  std::uint32_t number;
  std::uint32_t count;
};

struct batch_result {
  /// The candidates that reach `min_count`, in order.
  std::vector<counted_candidate> frequent;
  std::uint64_t removed_by_preelim = 0;
  std::string_view engine;
};

/// Counts candidates in the stream it was built for, which stays resident between calls.
class candidate_counter {
 public:
  virtual ~candidate_counter() = default;

  /// Before the batches of a level of size 3 or more: may shorten each family's range of steps, at either end or to
  /// nothing, by candidates that cannot be frequent. False if it has not tried.
  virtual bool narrow(const candidate_level& /*level*/) { return false; }

  virtual batch_result count(const candidate_batch& batch) = 0;
};

}  // namespace spikemine
