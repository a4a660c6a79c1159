#pragma once

// What the heading of a column, or the name of a group, announces.

#include <string_view>

namespace spikemine::study {

/// "plate", "Plate.SN", "barcode"; but not the serial number that a file states.
bool names_plate(std::string_view heading);

/// "MEA", "dish_id": a plate, if rows share it.
bool names_array(std::string_view heading);

/// "well", "Well ID".
bool names_well(std::string_view heading);

/// "culture", "dish", "subject": what is followed over time where there are no wells.
bool names_culture(std::string_view heading);

/// "recording", "file.name".
bool names_recording(std::string_view heading);

/// "DIV", "age (days)", "time_point".
bool names_time(std::string_view heading);

/// "units", "dose_unit".
bool names_dose_unit(std::string_view heading);

/// Any of these, and whatever else tells which well a row is about or what was done to it.
bool names_description(std::string_view heading);

/// How long a batch's plate was recorded, which says nothing of its cultures.
inline constexpr std::string_view duration_heading = "duration_s";

/// "control", "vehicle", "WT".
bool names_control(std::string_view group);

/// "Vehicle control", "DMSO 0.1%"; but also "control + TTX".
bool mentions_control(std::string_view group);

/// "baseline", "before", "pre".
bool names_baseline(std::string_view time);

}  // namespace spikemine::study
