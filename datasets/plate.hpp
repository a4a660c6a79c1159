#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "datasets/reading.hpp"

namespace spikemine::datasets {

/// "D3" for "D3_31"; empty for a label that does not name an electrode in a well that way.
std::string_view well_of_electrode(std::string_view label);

/// "D3_31" for its sorted unit "D3_31_2".
std::string_view without_unit(std::string_view label);

/// The wells of a plate described as "Maestro 48-Well" or "CytoView MEA 24"; none if it names no standard size.
std::vector<std::string> wells_of_plate(std::string_view description);

/// Whether the labels are taken for wells and electrodes: never, if they number the electrode as Axion does (A1_11 to
/// A1_88), or always.
enum class well_labels { never, if_plain, always };

/// Unless the file named wells, takes them from labels such as B2_11. Warns of those that it leaves.
void find_wells(well_labels taken, reading& into);

/// Adds a fact about a well, unless its value is blank. `name` is in lower case, such as "treatment".
void add_to_plate_map(std::string_view well, std::string_view name, std::string_view value, reading& into);

/// The label of a unit that is numbered within its tetrode or shank.
inline std::string label_in_group(std::string_view group, std::string_view unit) {
  return std::string(group) + '_' + std::string(unit);
}

}  // namespace spikemine::datasets
