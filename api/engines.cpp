#include "api/engines.hpp"

#include "api/calibration.hpp"
#include "cuda/events/engines.hpp"

namespace spikemine {
namespace {

/// PTPE once there is a full team for every thread.
constexpr crossover_fit cpu_crossover{.a = 0, .b = 1};

scan_options scan_options_for(const mining_options& options, const engine_tuning& tuning) {
  return {options.engine, options.preelim, tuning.crossover.value_or(cpu_crossover), tuning.segments};
}

bool is_lists(mining_engine engine) { return traits_of(engine).engine == mining_engine::lists; }

}  // namespace

std::unique_ptr<scanner> scanner_on(backend& where, const event_stream& stream) {
  if constexpr (cuda_built) {
    if (where.gpu() != nullptr) return gpu::make_scanner(stream, *where.gpu(), where.host());
  }
  return make_scanner(stream, where.host());
}

std::unique_ptr<candidate_counter> counter_on(backend& where, const event_stream& stream, const mining_options& options,
                                              const engine_tuning& tuning) {
  if constexpr (cuda_built) {
    if (where.gpu() != nullptr) {
      if (is_lists(options.engine)) return gpu::make_list_counter(stream, tuning.lists, *where.gpu(), where.host());
      scan_options how = scan_options_for(options, tuning);
      if (options.engine == mining_engine::hybrid && !tuning.crossover)
        how.crossover = load_crossover(where.device_name(), where.host()).value_or(built_in_crossover);
      return make_two_pass_counter(scanner_on(where, stream), stream, how);
    }
  }
  return cpu_counter(where.host(), stream, options, tuning);
}

std::unique_ptr<candidate_counter> cpu_counter(job& host, const event_stream& stream, const mining_options& options,
                                               const engine_tuning& tuning) {
  if (is_lists(options.engine)) return make_list_counter(stream, tuning.lists, host);
  return make_two_pass_counter(make_scanner(stream, host), stream, scan_options_for(options, tuning));
}

}  // namespace spikemine
