#pragma once

#include <set>
#include <string>
#include <vector>

#include "datasets/binary/contents.hpp"

namespace spikemine::datasets {

/// The variables of a container that keep spikes apart, such as wells, tetrodes and trials, and which of them were
/// used.
class divisions {
 public:
  divisions(contents& all, reading& into) : contents_(all), into_(into) {}

  void use(const variable* each) { used_.insert(each); }

  /// The well or the group of each spike or train in `times`, if a variable beside it says; otherwise none.
  std::vector<std::string> labels_beside(const variable& times, role of);
  /// Wells are named so, or are the groups if --groups says so.
  std::vector<std::string> wells_beside(const variable& times);
  /// The variables beside `times` that say which trial or the like each spike or train is in.
  variable_list trials_beside(const variable& times);

  /// Warns of the wells and groups that were not used.
  void warn_of_merging(const variable& times);
  /// Warns if `channels` has the units and leaves out their electrodes, or the reverse, and trains are merged by that.
  void warn_of_pooling(const variable& times, const variable& channels);

 private:
  contents& contents_;
  reading& into_;
  std::set<const variable*> used_;
};

}  // namespace spikemine::datasets
