#pragma once

#include <vector>

#include "mining/lists/list_task.hpp"
#include "mining/lists/rules.hpp"

namespace spikemine {

/// Counts a stem's candidates by visiting the spikes in the window after each entry of its list. It suits sparse firing
/// and many channels, and serves any stream. One thread's working memory, on cache lines of its own.
class alignas(128) window_walk {
 public:
  /// A brood has room for every spike of its last channels, up to this many unless one channel alone has more.
  static constexpr std::int32_t brood_entries = 1 << 16;

  static std::uint64_t bytes_for(const event_stream& stream, std::size_t stem_size);

  /// The candidates that may be frequent, with their counts in the task's part, in order. The work follows the spikes
  /// that are visited and not the candidates, of which thousands of channels make billions.
  std::vector<counted_candidate> run(const list_task& task);

 private:
  /// The lists of some neighbouring siblings in the tree, which one walk along their prefix's list makes together.
  struct brood {
    std::uint32_t first_node = 0;
    std::vector<std::span<list_entry>> lists;
    raw_vector<list_entry> room;
  };
  /// Where a walk puts a channel's next entry. A channel that is not wanted writes to a spare, and never moves on.
  struct outlet {
    list_entry* next;
    std::size_t stride;
  };
  struct tally {
    /// The least start that does not overlap the last occurrence.
    spike_index floor;
    std::uint32_t count;
  };

  std::span<const list_entry> list_of(const list_task& task, std::size_t level, std::uint32_t node);
  void raise_brood(const list_task& task, std::size_t level, std::uint32_t first_node);
  /// Whether to merge a list with the trains of some channels, which have `rows` spikes, rather than walk along it.
  bool is_merging_faster(std::size_t entries, std::size_t channels, std::size_t rows) const;
  template <bool TouchesAll>
  void count(const list_task& task, const family& stem, std::span<const list_entry> list, std::span<const step> steps,
             std::vector<counted_candidate>& found);

  /// By level.
  std::vector<brood> broods_;
  /// By channel.
  std::vector<outlet> outlets_;
  std::vector<tally> tallies_;
  /// The channels whose tallies are not zero.
  std::vector<std::uint32_t> touched_;
  std::size_t brood_room_ = 0;
  double window_spikes_ = 0;
  list_entry spare_{};
};

}  // namespace spikemine
