#pragma once

#include <string>
#include <vector>

namespace spikemine::study {

/// What a comparison tells its user: what it took for granted, and what may be wrong.
struct remarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

}  // namespace spikemine::study
