#pragma once

#include <memory>
#include <optional>

#include "core/job.hpp"
#include "mining/candidates.hpp"
#include "mining/event_stream.hpp"
#include "mining/lists/rules.hpp"

namespace spikemine {

/// Choices that the lists engine otherwise makes itself; tests and benchmarks set them.
struct list_tuning {
  /// The table gives way to the walk where it does not fit.
  list_method method = list_method::automatic;
  /// On the CPU: spikes in a tile, and which of `usable_tile_kernels` to run.
  spike_index tile_spikes = 8192;
  std::size_t instruction_set = 0;
  /// Whether to take the bound wherever it fits, or nowhere.
  std::optional<bool> bound;
  /// The most bytes for a piece of its matrices, if the memory budget allows.
  std::uint64_t piece_bytes = std::uint64_t{4} << 30;
};

/// The lists engine on CPU threads.
std::unique_ptr<candidate_counter> make_list_counter(const event_stream& stream, const list_tuning& tuning, job& host);

/// About how long that engine takes for a batch on one thread.
double estimate_list_seconds(const event_stream& stream, const candidate_batch& batch);

/// The same for narrowing a level, with memory to spare; 0 if it would not try.
double estimate_narrowing_seconds(const event_stream& stream, const candidate_level& level);

}  // namespace spikemine
