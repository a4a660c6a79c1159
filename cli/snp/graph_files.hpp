#pragma once

#include <cstdint>

#include <spikemine/snp_types.hpp>

#include "cli/invocation.hpp"

namespace spikemine::cli {

/// Writes --states and --graph as the library goes through the states.
class graph_files {
 public:
  explicit graph_files(invocation& call);

  /// Starts the files, and sets the callbacks of `options`, which refer to this and to `system`.
  void attach(snp::explore_options& options, const snp::model& system);

  void finish(invocation& call);

 private:
  void add_state(const snp::model& system, const snp::state& each, std::uint32_t level, bool halting);

  output_file* states_ = nullptr;
  output_file* graph_ = nullptr;
  std::uint64_t written_ = 0;
};

}  // namespace spikemine::cli
