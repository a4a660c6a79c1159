#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/engines.hpp"
#include "bench/figure.hpp"

namespace spikemine::bench {

/// A search with its known answer.
struct workload {
  const recording* spikes;
  mining_options options;
  episode_set answer;
};

struct contender {
  backend* where;
  mining_engine engine;
  bool preelim = true;

  /// "hybrid, GPU".
  std::string name() const;
};

/// Medians over warm runs.
struct timing {
  double seconds = 0;
  std::vector<level_report> levels;
};

/// The devices of a benchmark, and how a time is taken on them.
class mining_lab {
 public:
  mining_lab(const execution& where, unsigned runs);

  backend& cpu() { return cpu_; }
  /// The GPU if there is one, and otherwise the CPU.
  backend& fastest() { return gpu_ ? *gpu_ : cpu_; }
  /// The GPU if there is one, and then the CPU.
  std::vector<backend*> devices();

  const execution& on_cpu() const { return on_cpu_; }
  std::string machine();

  /// Mines with the lists engine on the CPU for the answer. A count of 0 is chosen to make some thousands frequent.
  workload prepare(const recording& spikes, mining_options options);

  /// Throws if any run's result is not the workload's answer.
  timing time(const workload& work, const contender& who);

  /// Times the lists engine on each device, and adds the milliseconds to lines whose names begin with `prefix`.
  void add_lists(figure& measured, const workload& work, double at, const std::string& prefix = "");

 private:
  execution on_cpu_;
  unsigned runs_;
  backend cpu_;
  std::optional<backend> gpu_;
};

}  // namespace spikemine::bench
