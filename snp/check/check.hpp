#pragma once

#include <spikemine/snp_types.hpp>

#include "snp/engine/engine.hpp"

namespace spikemine::snp {

check_result check_claim(const model& system, const check_options& options, const work_site& site);

accepts_result find_accepted(const model& system, const accepts_options& options, const work_site& site);

}  // namespace spikemine::snp
