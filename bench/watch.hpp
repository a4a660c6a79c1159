#pragma once

#include <cstdint>
#include <string>

#include <spikemine/execution.hpp>
#include <spikemine/table.hpp>

namespace spikemine::bench {

struct watch_benchmark {
  std::uint32_t channels = 1024;
  unsigned seconds = 5;
  /// Spikes a second, for the intake.
  std::size_t flood_rate = 200'000;
  std::uint64_t seed = 1;
};

struct watch_measurements {
  /// The columns experiment, measure, value and unit.
  table measurements;
  std::string machine;
  run_report run;
};

/// Sends a simulated culture as text through a pipe to a watcher that records it, and reads its JSON lines from
/// another. Throws `std::logic_error` if what comes back is wrong.
watch_measurements run_watch_benchmark(const watch_benchmark& settings, const execution& device);

}  // namespace spikemine::bench
