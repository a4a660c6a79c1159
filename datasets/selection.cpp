#include <spikemine/recording_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <spikemine/error.hpp>

#include "core/recording_part.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine {
namespace {

using name_set = std::set<std::string>;

name_set values_of(const recording& spikes, std::string channel::* field) {
  name_set values;
  for (const channel& each : spikes.channels()) values.insert(each.*field);
  values.erase("");
  return values;
}

/// `asked` as a set, once each is found among `known`: a misspelt name must not pass for a silent channel.
name_set checked(std::string_view option, const std::vector<std::string>& asked, const name_set& known,
                 std::string_view noun) {
  for (const std::string& name : asked) {
    if (known.contains(name)) continue;
    std::vector<std::string> names(known.begin(), known.end());
    std::ranges::sort(names, natural_less);
    throw input_error(fmt::format("--{}: the recording has no {} {}; it has {}", option, noun, in_quotes(name),
                                  names.empty() ? "none" : some_of(names)));
  }
  return {asked.begin(), asked.end()};
}

bool admits(const name_set& wanted, const std::string& name) { return wanted.empty() || wanted.contains(name); }

}  // namespace

recording select(const recording& spikes, const selection& keep) {
  const tick from = keep.from.value_or(-max_time);
  const tick to = keep.to.value_or(max_time + 1);
  if (from >= to) {
    throw input_error(
        fmt::format("--from ({} s) must come before --to ({} s)", format_time(from, second), format_time(to, second)));
  }
  const name_set labels = values_of(spikes, &channel::label);
  const name_set wanted = checked("channels", keep.channels, labels, "channel");
  const name_set unwanted = checked("exclude-channels", keep.exclude_channels, labels, "channel");
  const name_set wells = checked("well", keep.wells, {spikes.wells().begin(), spikes.wells().end()}, "well");
  const name_set units = checked("units", keep.units, values_of(spikes, &channel::quality), "unit label");

  recording_part part{.wells = keep.wells, .times = {from, to}};
  if (wells.empty()) part.wells.assign(spikes.wells().begin(), spikes.wells().end());
  for (const channel& each : spikes.channels()) {
    part.channels.push_back(admits(wanted, each.label) && !unwanted.contains(each.label) && admits(wells, each.well) &&
                            admits(units, each.quality));
  }
  return part.of(spikes);
}

}  // namespace spikemine
