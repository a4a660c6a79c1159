#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <spikemine/snp_model.hpp>

#include "core/job.hpp"

namespace spikemine::snp {

/// Of the member "witness" in the JSON of `snp explore`.
inline constexpr int witness_format_version = 1;
/// That of `snp check` also has its case, as "set" and "input".
inline constexpr int case_witness_format_version = 2;

struct stored_witness {
  computation path;
  /// The conditions that it is said to meet.
  std::string claim;
};

/// Reads the witness in the JSON of `snp explore`, `numbers` or `check`, which messages call `name`. If it has a case,
/// that is given to the system.
stored_witness read_witness(std::string_view text, std::string_view name, model& system, const job& host);

}  // namespace spikemine::snp
