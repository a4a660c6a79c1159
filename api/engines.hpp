#pragma once

#include <memory>
#include <optional>

#include <spikemine/mine.hpp>

#include "api/backend.hpp"
#include "core/splitter.hpp"
#include "mining/engine_table.hpp"
#include "mining/lists/lists.hpp"
#include "mining/scan/two_pass.hpp"

namespace spikemine {

/// Choices that engines otherwise make themselves; tests and benchmarks set them.
struct engine_tuning {
  list_tuning lists;
  /// For MTPE; 0 leaves it to the device.
  std::size_t segments = 0;
  /// For the hybrid, in place of the saved or built-in one.
  std::optional<crossover_fit> crossover;
  /// For both devices, in place of the saved or measured ones.
  std::optional<split_costs> costs;
};

/// The scan on the back end's device.
std::unique_ptr<scanner> scanner_on(backend& where, const event_stream& stream);

/// The engine that `options` name, on the back end's device.
std::unique_ptr<candidate_counter> counter_on(backend& where, const event_stream& stream, const mining_options& options,
                                              const engine_tuning& tuning);

/// The same on the threads of `host`.
std::unique_ptr<candidate_counter> cpu_counter(job& host, const event_stream& stream, const mining_options& options,
                                               const engine_tuning& tuning);

/// `mine` and `count` on a back end that is already there.
mining_result mine_on(backend& where, const recording& spikes, const mining_options& options,
                      const engine_tuning& tuning = {});
counting_result count_on(backend& where, const recording& spikes, std::span<const episode> episodes);

}  // namespace spikemine
