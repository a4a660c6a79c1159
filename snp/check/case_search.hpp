#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "snp/check/claim.hpp"

namespace spikemine::snp {

/// Settles the cases that have choices, many in one search.
class case_search {
 public:
  /// With `stops_at_failure`, no case after one that fails is of interest.
  case_search(const claim& tested, bool stops_at_failure, const work_site& site);

  /// The outcomes of one or more cases from the front. They do not depend on how many share a search.
  std::vector<case_outcome> settle(std::span<const std::uint64_t> numbers);

 private:
  struct part {
    question asked;
    /// With the outcome `lacks_good_state`, it is a failure that nothing is found.
    case_outcome failure = case_outcome::holds;
  };

  std::vector<case_outcome> settle_together(std::span<const std::uint64_t> numbers);
  std::vector<verdict> answer(const part& looked_for, std::span<const std::uint64_t> numbers);

  const claim& claim_;
  bool stops_at_failure_;
  const work_site& site_;
  std::vector<part> parts_;
  std::size_t batch_size_ = 16;
  std::uint64_t most_states_seen_ = 0;
};

/// The condition of a state that refutes `expect` or `always`, of which one may be empty.
std::string bad_state_text(const std::string& expect, const std::string& always);

}  // namespace spikemine::snp
