#include "analysis/model/lag_scale.hpp"

#include <cmath>

#include "analysis/lags/correlograms.hpp"
#include "core/arithmetic.hpp"

namespace spikemine::analysis::model {

lag_scale::lag_scale(const analysis_options& options, tick grid) : width_(bins_for(options, grid).width()) {
  width_ *= divide_up(options.max_delay, delay_count * width_ + width_ / 2);
  const bool has_even_steps = std::lround(static_cast<double>(width_) / grid) % 2 == 0;
  if (is_coarse(grid) && has_even_steps) shift_ = grid / 2;
}

}  // namespace spikemine::analysis::model
