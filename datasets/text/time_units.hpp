#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "datasets/reading.hpp"
#include "datasets/text/header.hpp"

// Where files state the unit of their times. A statement is a heading such as "Time (ms)", or empty if there is none.

namespace spikemine::datasets {

/// The statement in the name of a column, variable or file, such as "Time (ms)", "unit 1 [ms]" or "a_ms".
std::string unit_stated_by(std::string_view name);

/// Whether a word of `name` is a unit of time, or something that times are counted in, such as samples.
bool names_any_unit(std::string_view name);

/// The unit of a statement as `parse_duration` spells it, from "ns" to "h". Nothing for any other, such as samples.
std::optional<std::string> unit_suffix(std::string_view statement);

struct title_unit {
  std::string statement;
  /// Which line only mentions a unit other than the usual one; empty if none does.
  std::string doubt;
};

/// The statement in the rows above `header_line` and the comments above `first_line`, such as "# times in ms".
title_unit find_unit_in_titles(const text_sample& sample, std::uint64_t header_line, std::uint64_t first_line,
                               tick usual = second);

/// The same for a recording, which gets a warning of the doubt.
std::string unit_stated_in_titles(const text_sample& sample, std::uint64_t header_line, std::uint64_t first_line,
                                  const reading& into, tick usual = second);

struct unit_column {
  std::size_t index = 0;
  std::string statement;
};

/// The column headed like "unit" or "time_unit" that has a unit of time on each row, if any. Throws if those differ.
std::optional<unit_column> find_unit_column(const table_head& head, const source& input);

struct train_unit {
  std::string train;
  std::string statement;
};

/// The statement that holds for every train. Throws if they differ, or if it is in doubt for those that have none.
std::string common_unit(std::span<const train_unit> trains, const source& input, const reading& into);

/// The scale that a statement gives. `hertz` is a sample rate found beside the times.
time_scale scale_for(std::string_view statement, std::optional<double> hertz, const source& input, reading& into);

}  // namespace spikemine::datasets
