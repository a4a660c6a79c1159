#pragma once

#include <cstddef>

#include <spikemine/mining_options.hpp>

#include "core/stopwatch.hpp"
#include "mining/candidates.hpp"
#include "mining/event_stream.hpp"

namespace spikemine {

/// Foresees how long the rest of a search would take on the CPU, so that `--device auto` can weigh starting a GPU.
class forecast {
 public:
  forecast(const mining_options& options, std::size_t total_spikes, unsigned threads)
      : options_(options), total_spikes_(total_spikes), threads_(threads) {}

  /// Seconds from the start of `batch` to the end of the search. Batches come in the search's order.
  double seconds_from(const event_stream& stream, const candidate_batch& batch);

  /// Seconds to narrow `level`, before anything is known of what that will leave.
  double seconds_to_narrow(const event_stream& stream, const candidate_level& level) const;

 private:
  double speed_up() const;
  double later_levels(const candidate_batch& batch) const;

  const mining_options& options_;
  std::size_t total_spikes_;
  unsigned threads_;
  stopwatch watch_;
  const event_stream* well_ = nullptr;
  /// Of the wells up to this one, and what the rest will take at the pace of those before it.
  std::size_t spikes_begun_ = 0;
  double later_wells_seconds_ = 0;
};

}  // namespace spikemine
