#include "datasets/segments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "datasets/reading.hpp"

namespace spikemine::datasets {
namespace {

/// Detectors and sorters that work in blocks leave spikes out of order by less than this.
constexpr tick least_restart = 50 * millisecond;

/// "1" for "rec0001" and for "Recording_1"; empty if the name ends in no number.
std::string_view number_of(std::string_view name) {
  const std::string_view digits = name.substr(name.find_last_not_of("0123456789") + 1);
  return digits.empty() ? digits : digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

struct train_course {
  tick last = -max_time;
  std::uint32_t spikes = 0;
  std::uint32_t falls = 0;

  void add(tick time) {
    falls += time < last - least_restart ? 1 : 0;
    last = time;
    ++spikes;
  }
};

/// Spikes in no order fall back at every other one, and a unit that was merged from two falls back alone.
bool look_like_restarts(std::span<const train_course> trains, std::size_t spikes) {
  constexpr std::size_t fewest_spikes_per_fall = 4;
  std::size_t falls = 0;
  std::size_t spikes_of_falling = 0;
  for (const train_course& train : trains) {
    falls += train.falls;
    spikes_of_falling += train.falls > 0 ? train.spikes : 0;
  }
  return falls > 0 && falls * fewest_spikes_per_fall <= spikes && 2 * spikes_of_falling > spikes;
}

/// How many falls come before each spike, in its own train or else in the whole stream.
std::vector<std::uint32_t> falls_before(const unsorted_spikes& spikes, bool by_train) {
  std::vector<train_course> courses(by_train ? spikes.channels.size() : 1);
  std::vector<std::uint32_t> falls(spikes.times.size());
  for (std::size_t i = 0; i < falls.size(); ++i) {
    train_course& course = courses[by_train ? spikes.ids[i] : 0];
    course.add(spikes.times[i]);
    falls[i] = course.falls;
  }
  return falls;
}

void keep_segment(const segment_labels& segments, unsorted_spikes& spikes) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spikes.times.size(); ++i) {
    if (segments.of_spike.at(i) != segments.chosen[0]) continue;
    spikes.times[kept] = spikes.times[i];
    spikes.ids[kept] = spikes.ids[i];
    ++kept;
  }
  spikes.times.resize(kept);
  spikes.ids.resize(kept);
}

/// Each segment gets a copy of every channel, well and fact of the plate map.
void keep_apart(const segment_labels& segments, unsorted_spikes& spikes) {
  const std::vector<channel> channels = std::exchange(spikes.channels, {});
  const std::vector<std::string> wells = std::exchange(spikes.wells, {});
  const std::vector<well_attribute> plate_map = std::exchange(spikes.notes.plate_map, {});
  for (const std::string& name : segments.names) {
    for (const channel& each : channels) spikes.channels.emplace_back(each).well = well_in_segment(each.well, name);
    for (const std::string& well : wells) spikes.wells.push_back(well_in_segment(well, name));
    for (const well_attribute& each : plate_map)
      spikes.notes.plate_map.emplace_back(each).well = well_in_segment(each.well, name);
  }
  for (std::size_t i = 0; i < spikes.ids.size(); ++i) spikes.ids[i] += segments.of_spike.at(i) * channels.size();
}

}  // namespace

std::vector<std::size_t> chosen_segments(std::span<const std::string> names, std::string_view noun, reading& into) {
  into.use(choice::segment);
  const std::string& asked = into.options().segment;
  std::vector<std::size_t> all(names.size());
  std::iota(all.begin(), all.end(), 0);
  if (asked == "apart" || (asked.empty() && names.size() <= 1)) return all;
  if (asked.empty()) {
    throw input_error(fmt::format("{}: this holds {}, each with its own clock: {}; {}", into.name(),
                                  counted(names.size(), noun), some_of(names), segment_advice));
  }
  if (const auto named = std::ranges::find(names, asked); named != names.end()) return {all[named - names.begin()]};
  std::erase_if(all, [&](std::size_t i) { return number_of(names[i]) != asked; });
  if (all.size() == 1) return all;
  throw input_error(fmt::format("{}: --segment: there is no {} {}; pass apart, or one of {}", into.name(), noun,
                                in_quotes(asked), some_of(names)));
}

std::string well_in_segment(std::string_view well, std::string_view segment) {
  return fmt::format("{}{}{}", well, well.empty() ? "" : "_", printable(segment));
}

std::optional<segment_labels> find_restarts(const unsorted_spikes& spikes, reading& into) {
  std::vector<train_course> trains(spikes.channels.size());
  for (std::size_t i = 0; i < spikes.times.size(); ++i) trains[spikes.ids[i]].add(spikes.times[i]);
  if (!look_like_restarts(trains, spikes.times.size())) return std::nullopt;

  const std::uint32_t restarts = std::ranges::max(trains, {}, &train_course::falls).falls;
  const bool trains_agree =
      std::ranges::all_of(trains, [&](const train_course& each) { return each.spikes == 0 || each.falls == restarts; });
  segment_labels segments{.of_spike = falls_before(spikes, trains_agree)};
  const bool can_tell = std::ranges::max(segments.of_spike) == restarts;
  const std::string found =
      fmt::format("the trains run back in time ({}), as when the clock starts again with each trial or recording",
                  counted(restarts, "time"));
  const std::string_view advice =
      can_tell ? segment_advice : "they do not all do so equally often, so save each trial or recording on its own";
  if (into.options().segment.empty()) {
    into.warn(fmt::format("{}, and those are now laid over one another; {}", found, advice));
    return std::nullopt;
  }
  if (!can_tell) throw input_error(fmt::format("{}: --segment: {}, but {}", into.name(), found, advice));
  for (std::uint32_t number = 1; number <= restarts + 1; ++number) segments.names.push_back(std::to_string(number));
  segments.chosen = chosen_segments(segments.names, "segment", into);
  return segments;
}

void apply_segments(const segment_labels& segments, unsorted_spikes& spikes, const reading& into) {
  if (segments.chosen.empty()) return;
  if (segments.chosen.size() == 1) return keep_segment(segments, spikes);
  if (segments.names.size() * spikes.channels.size() > recording::max_channels) {
    throw limit_error(fmt::format("{}: {} in each of {} are more than {}; read one at a time with --segment N",
                                  into.name(), counted(spikes.channels.size(), "channel"),
                                  counted(segments.names.size(), "segment"), with_commas(recording::max_channels)));
  }
  keep_apart(segments, spikes);
}

}  // namespace spikemine::datasets
