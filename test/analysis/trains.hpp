#pragma once

// Small recordings for the tests of the measures, and their results as numbers.

#include <cmath>
#include <string>
#include <vector>

#include <spikemine/analyze.hpp>

#include "core/random.hpp"
#include "core/table.hpp"

namespace spikemine::test {

using train_list = std::vector<std::vector<tick>>;

/// Channels are labelled from 0. With `per_well`, they are the electrodes 11, 12, ... of Axion's wells A1, A2, ...
inline recording recording_of_trains(const train_list& trains, std::size_t per_well = 0) {
  std::vector<channel> channels;
  std::vector<tick> times;
  std::vector<channel_id> ids;
  for (std::size_t i = 0; i < trains.size(); ++i) {
    const std::string well = per_well > 0 ? "A" + std::to_string(i / per_well + 1) : "";
    const std::size_t place = per_well > 0 ? i % per_well : 0;
    channels.push_back(
        {per_well > 0 ? well + "_" + std::to_string(11 + place / 4 * 10 + place % 4) : std::to_string(i), well});
    times.insert(times.end(), trains[i].begin(), trains[i].end());
    ids.resize(times.size(), i);
  }
  return {channels, times, ids};
}

/// Whole milliseconds, so that intervals often equal a limit: mostly short ones, and some of up to `longest`.
inline train_list clumpy_trains(std::size_t channels, tick length, tick longest_ms, random_source& random) {
  train_list trains(channels);
  for (std::vector<tick>& own : trains) {
    for (tick time = random.between(0, longest_ms) * millisecond; time <= length;
         time += random.between(1, random.chance(0.7) ? 12 : longest_ms) * millisecond)
      own.push_back(time);
  }
  return trains;
}

/// Not a number if the cell is empty.
inline double number_at(const table& values, std::size_t row, std::string_view name) {
  return number_in(values.at(row, name)).value_or(std::nan(""));
}

}  // namespace spikemine::test
