#pragma once

#include <span>
#include <vector>

#include "cuda/events/channel_ranks.hpp"
#include "cuda/events/list_index.hpp"
#include "mining/candidates.hpp"

namespace spikemine::gpu {

struct alignas(16) list_view {
  const list_entry* entries;
  std::int32_t size;
  /// The episode's last.
  std::uint32_t channel;
};

/// How lists are stored, and so how the next are made from them. All but the first need `channel_ranks`.
enum class list_form {
  /// The entries alone, which are merged with the next channel's spikes.
  merged,
  /// The same, but each finds its own heirs. It suits lists that are far shorter than their channels.
  inherited,
  /// For every row of the channel, the last entry so far; before the first, one that ends at `no_spike`.
  by_row,
};

/// The lists of the stems' prefixes, from which the counting kernels derive the stems' own on the fly.
///
/// Nothing is kept from one level to the next. The lists that some families need are built up again from the single
/// channels, which costs little beside the counting: there are several stems to each prefix, and so on down.
class stored_lists {
 public:
  stored_lists(const candidate_batch& batch, const event_stream& spikes, const list_index& index, list_form form,
               channel_ranks_view ranks, device& on);

  /// Queues building the lists for as many of `families` as fit in memory, at least one, and says how many.
  /// The lists of the call before are given up.
  std::size_t build_for(std::span<const family> families);

  /// By the prefix's index in the tree. Null when stems are single channels, which have no prefix.
  const list_view* prefixes() const { return levels_.empty() ? nullptr : levels_.back().data(); }

 private:
  const episode_tree& tree_;
  const event_stream& spikes_;
  const list_index& index_;
  list_form form_;
  channel_ranks_view ranks_;
  device& on_;
  std::vector<device_buffer<list_view>> levels_;
  device_buffer<list_entry> arena_;
};

}  // namespace spikemine::gpu
