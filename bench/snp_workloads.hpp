#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <spikemine/snp_types.hpp>

#include "api/backend.hpp"

namespace spikemine::bench {

enum class snp_form { sparse, dense };

struct snp_timing {
  /// The steps alone; 0 for a search.
  double kernel_seconds = 0;
  double compute_seconds = 0;
};

struct snp_workload {
  std::string name;
  /// "growth", "run", "explore" or "check". Only "growth" has a dense form.
  std::string experiment;
  std::string family;
  snp::family_options size;
  /// Does the work once, and throws unless the answer is right.
  std::function<snp_timing(backend&, const snp::model&, snp_form)> perform;
  snp::firing_mode mode = snp::firing_mode::synchronous;

  snp::model build(const execution& where) const;
};

std::vector<snp_workload> snp_workloads();

}  // namespace spikemine::bench
