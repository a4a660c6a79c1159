#include "analysis/observed_time.hpp"

#include <array>
#include <utility>

#include "core/intervals.hpp"

namespace spikemine::analysis {

std::string_view name_of(exclusion_reason reason) {
  constexpr std::array names{"given", "trigger", "invalid", "span", "noise"};
  return names.at(static_cast<std::size_t>(reason));
}

observed_time::observed_time(time_interval whole, std::vector<exclusion> left_out)
    : extent(whole), exclusions(std::move(left_out)) {
  std::ranges::stable_sort(exclusions, {}, &exclusion::times);
  for (const exclusion& each : exclusions) excluded.push_back(each.times);
  excluded = merged(std::move(excluded));
  parts = without({extent.from, extent.to + 1}, excluded);
  duration = total_length(without(extent, excluded));
}

}  // namespace spikemine::analysis
