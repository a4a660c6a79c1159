#include "datasets/fingerprint.hpp"

#include <fmt/core.h>

namespace spikemine::datasets {

std::string fingerprint(const read_options& options) {
  // Every field is bound, so that a new one does not compile until it is added here.
  const auto& [format, columns, variables, time_unit, sample_rate, keep, encoding, pool_units, segment, groups] =
      options;
  const auto& [channels, exclude_channels, wells, units, from, to] = keep;
  std::string text = fmt::format("{} {} {} {} {}", time_unit.value_or(0), sample_rate.value_or(0),
                                 from.value_or(-max_time), to.value_or(max_time), pool_units);
  const std::vector<std::string> names{format, encoding, segment, groups};
  for (const auto& list : {names, columns, variables, channels, exclude_channels, wells, units}) {
    text += '\n';
    for (const std::string& item : list) text += fmt::format("{}:{}", item.size(), item);
  }
  return text;
}

}  // namespace spikemine::datasets
