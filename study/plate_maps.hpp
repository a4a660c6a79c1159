#pragma once

// What the files of a batch say of their wells, as columns like those of a layout.

#include <span>
#include <string_view>

#include <spikemine/recording_file.hpp>
#include <spikemine/table.hpp>

#include "results/run_record.hpp"

namespace spikemine::study {

/// The name that the plate's serial number has in a plate map.
inline constexpr std::string_view serial_heading = "plate_serial";

/// The file's plate map, with its serial number for each well.
std::vector<well_attribute> plate_map_of(const recording_file& file);

/// A column for each name in the plate maps, and a row for each well of each record.
table plate_map_columns(std::span<const results::run_record> records);

/// The columns of the plate maps, and then those of the layout. Where both have one, the maps fill its empty cells.
table overridden_by(table maps, table layout);

}  // namespace spikemine::study
