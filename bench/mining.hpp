#pragma once

#include <optional>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>
#include <spikemine/mining_options.hpp>
#include <spikemine/recording.hpp>

#include "bench/figure.hpp"

namespace spikemine::bench {

struct mining_benchmark {
  /// Without one, generated recordings are used.
  std::optional<recording> spikes;
  /// With a count of 0, one is chosen that makes a few thousand episodes frequent.
  mining_options search;
  /// Names from `mining_experiments` and `large_mining_experiments`; empty for all of the former.
  std::vector<std::string> experiments;
  unsigned runs = 5;
};

struct benchmark_result {
  std::vector<figure> figures;
  /// For each figure: what was mined, and on what.
  std::vector<std::string> captions;
  std::string machine;
  run_report run;
};

std::vector<std::string> mining_experiments();

/// Those that take minutes on few cores, and have recordings and searches of their own.
std::vector<std::string> large_mining_experiments();

/// Runs the experiments on the GPU, unless there is none or `where` asks for the CPU, and on the CPU. Every result is
/// compared with the lists engine's on the CPU before its time is kept.
benchmark_result run_mining_benchmark(const mining_benchmark& settings, const execution& where);

}  // namespace spikemine::bench
