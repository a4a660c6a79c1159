#pragma once

#include "analysis/model/rules/levels.hpp"

namespace spikemine::analysis::model {

/// The noise of a correlogram has the convolution of the two autocorrelograms for its covariance: more than Poisson's
/// where spikes come in clumps, and less where they keep apart. `first` and `second` are the channels' echoes.
void set_dispersions(pair_counts& pair, const near_row& first, const near_row& second);

}  // namespace spikemine::analysis::model
