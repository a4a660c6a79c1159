// MEA-NAP's MATLAB files. spikeTimes has a struct for each electrode, whose fields are rival detections of its spikes.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "datasets/binary/contents.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"
#include "datasets/text/time_units.hpp"

namespace spikemine::datasets {
namespace {

constexpr std::string_view method_prefix = "spikeTimes.";

variable_list methods_in(std::vector<variable>& variables) {
  variable_list methods;
  for (variable& each : variables) {
    if (each.name.starts_with(method_prefix) && each.is_list) methods.push_back(&each);
  }
  return methods;
}

/// After a threshold, a wavelet, or a merger of those.
bool is_named_as_method(const variable* each) {
  constexpr std::array starts{"thr", "absthr", "bior", "db", "sym", "merged", "swtteo"};
  const std::string name = each->field();
  return name == "mea" || std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool is_asked_for(const variable* method, const std::string& name) {
  return name == method->name || name == method->field();
}

bool has_layout(source& input, reading& into) {
  std::vector<variable>& variables = variables_of(input, into);
  const std::vector<std::string>& asked = into.options().variables;
  const auto is_other_variable = [&](const std::string& name) {
    return !name.starts_with("spikeTimes") &&
           std::ranges::any_of(variables, [&](const variable& each) { return matches(name, each.name); });
  };
  return std::ranges::any_of(methods_in(variables), is_named_as_method) &&
         std::ranges::none_of(asked, is_other_variable);
}

variable& chosen_method(std::vector<variable>& variables, const source& input, const reading& into) {
  const variable_list methods = methods_in(variables);
  if (methods.empty()) input.fail("there is no cell spikeTimes with a struct for each electrode, as MEA-NAP saves");
  const std::vector<std::string>& asked = into.options().variables;
  if (methods.size() == 1 && (asked.empty() || asked == std::vector<std::string>{"spikeTimes"})) return *methods[0];
  std::vector<std::string> names;
  for (variable* each : methods) {
    if (asked.size() == 1 && is_asked_for(each, asked[0])) return *each;
    names.push_back(each->name);
  }
  input.fail(fmt::format("MEA-NAP's methods of detection find the same spikes, so choose one with --variable: {}",
                         some_of(names)));
}

/// From the detection's own file, or else from that of the whole analysis.
const variable* parameter(const std::string& name, std::vector<variable>& variables) {
  const variable* found = variable_called("spikeDetectionResult.params." + name, variables);
  return found != nullptr ? found : variable_called("Params." + name, variables);
}

time_scale scale_of(std::vector<variable>& variables, const source& input, reading& into) {
  const variable* unit = parameter("unit", variables);
  const variable* rate = parameter("fs", variables);
  if (unit == nullptr || unit->arrays[0].texts.size() != 1)
    return into.scale(time_scale::of_unit(second), unit_origin::format);
  return scale_for(unit->arrays[0].texts[0], rate != nullptr ? rate->number() : std::nullopt, input, into);
}

/// The place of each train in the cell, from 0. An electrode whose cell is empty has no train.
std::vector<std::size_t> places_of(const variable& trains) {
  std::vector<std::size_t> places;
  for (const std::string& index : trains.indices) {
    std::size_t number = 1;
    std::from_chars(index.data(), index.data() + index.size(), number);
    places.push_back(number - 1);
  }
  return places;
}

std::vector<std::string> electrode_names(std::size_t count, std::vector<variable>& variables, const reading& into) {
  for (const char* name : {"channels", "Info.channels"}) {
    const variable* found = variable_called(name, variables);
    if (found != nullptr && found->labels().size() >= count) return found->labels();
  }
  into.warn("no variable channels names each electrode, so they are numbered from 1");
  return numbered_labels(count);
}

void read_positions(const variable* coordinates, std::span<const channel_id> ids, reading& into) {
  if (coordinates == nullptr || coordinates->is_list) return;
  const std::vector<double> values = as_reals(coordinates->arrays[0].numbers);
  if (values.size() != 2 * ids.size() || coordinates->arrays[0].shape.at(0) != ids.size()) return;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (std::isfinite(values[i] + values[ids.size() + i])) into[ids[i]].position = {values[i], values[ids.size() + i]};
  }
}

void read(source& input, reading& into) {
  std::vector<variable>& variables = variables_of(input, into);
  variable& trains = chosen_method(variables, input, into);
  check_is_list_of_trains(trains, input);
  const std::vector<std::size_t> places = places_of(trains);
  const std::vector<channel_id> ids =
      channels_of_trains(electrode_names(std::ranges::max(places) + 1, variables, into), into);
  read_positions(variable_called("coords", variables), ids, into);
  into.describe(fmt::format("trains in {}, channels in channels", trains.name));
  const time_scale scale = scale_of(variables, input, into);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const channel_id id = ids[places[i]];
    into.add(
        as_times(std::move(trains.arrays[i].numbers), scale, "the train " + in_quotes(into[id].label), input, into),
        id);
  }
}

}  // namespace

format mea_nap_format() {
  return {.name = "mea-nap", .recognises = is_matlab, .read = read, .takes_variables = true, .has_layout = has_layout};
}

}  // namespace spikemine::datasets
