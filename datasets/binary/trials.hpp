#pragma once

#include <string>
#include <vector>

#include "datasets/binary/contents.hpp"

// How a container says that its trains come from several trials. Each function warns if they are laid over one
// another, or else hands them to `reading::set_segments`. The spikes must then be added in the order of their arrays.

namespace spikemine::datasets {

/// Whether a variable is called "group", which may mean a trial as well as a shank.
bool is_named_as_group(const variable& each);

/// One of `candidates` may have a trial for each spike of `times`, as in FieldTrip, or for each of its trains. Says
/// whether --segment acts on it.
bool take_trials(const variable& times, const variable_list& candidates, reading& into);

/// For a cell with several rows and columns. If --segment takes one of those for trials, gives the label of each train:
/// its unit's number, or its name in one of `names`.
std::vector<std::string> take_trials_of_grid(const variable& list, const variable_list& names, reading& into);

}  // namespace spikemine::datasets
