#pragma once

#include <span>
#include <string_view>

#include "study/statistics/estimate.hpp"

namespace spikemine::study {

struct dose_response {
  /// 0 for the vehicle.
  double dose = 0;
  double response = 0;
  int plate = 0;
};

/// The column `status` of doses.csv. `fit_hill` gives the first four.
enum class fit_status { ok, too_few_doses, flat, not_bracketed, no_vehicle, same_well_twice, undefined_at_top };

std::string_view name_of(fit_status status);

/// response = start + (plateau - start) / (1 + (ec50 / dose)^slope). Only a fit that is `ok` has numbers.
struct hill_fit {
  fit_status status = fit_status::ok;
  double ec50 = undefined;
  double low = undefined;
  double high = undefined;
  double slope = undefined;
  double start = undefined;
  double plateau = undefined;
};

/// Least squares, with the interval of the EC50 from its profile: all values that an F test would not reject. The
/// plateau is not negative unless a response is. There must be a point of dose 0.
hill_fit fit_hill(std::span<const dose_response> points);

}  // namespace spikemine::study
