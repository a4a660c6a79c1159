#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "datasets/reading.hpp"

namespace spikemine::datasets {

/// What the groups of a format are, unless --groups says.
enum class usual_groups {
  /// Shanks, tetrodes or the populations of one network.
  one_culture,
  wells,
  /// Wells if they are named as wells are, and otherwise one culture, with a warning.
  unknown,
};

/// From the group of each train, its well; none if the groups are one culture. `what` says where the file has them.
std::vector<std::string> wells_of_groups(std::vector<std::string> groups, std::string_view what, usual_groups usual,
                                         reading& into);

/// The same from a column that is itself named for wells, so that they stay apart unless --groups says otherwise.
inline std::vector<std::string> named_wells(std::vector<std::string> names, reading& into) {
  return wells_of_groups(std::move(names), {}, usual_groups::wells, into);
}

}  // namespace spikemine::datasets
