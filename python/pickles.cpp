// The library's objects as plain data, and back. Users store that data: see spikemine/_pickles.py before changing it.
// Texts are bytes, as a label need not be UTF-8. What comes back may be damaged, so it is checked as a file would be.

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_set>

#include <spikemine/compare.hpp>
#include <spikemine/error.hpp>

#include "core/recording_part.hpp"
#include "python/bindings.hpp"
#include "snp/model/builder.hpp"
#include "snp/model/modes.hpp"

namespace spikemine::python {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw input_error(otherwise);
}

template <class Range, class Convert>
nb::list list_of(const Range& items, Convert convert) {
  nb::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

template <class Convert>
auto vector_of(nb::handle items, Convert convert) {
  std::vector<std::invoke_result_t<Convert, nb::handle>> converted;
  for (const nb::handle item : items) converted.push_back(convert(item));
  return converted;
}

template <class Range>
nb::object array_of(const Range& numbers) {
  return to_array(std::vector(numbers.begin(), numbers.end()));
}

template <class Number>
std::vector<Number> numbers_in(nb::handle array) {
  const auto view = nb::cast<nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>>(array);
  return {view.data(), view.data() + view.size()};
}

// Recordings.

constexpr time_interval all_time{-max_time, max_time + 1};

tick time_in(nb::handle value) {
  const auto time = nb::cast<tick>(value);
  require(time >= all_time.from && time <= all_time.to, "a time is more than 73 years from zero");
  return time;
}

nb::tuple interval_state(time_interval times) { return nb::make_tuple(times.from, times.to); }
time_interval interval_in(nb::handle pair) { return {time_in(pair[0]), time_in(pair[1])}; }

nb::tuple channel_state(const channel& each) {
  nb::object place = nb::none();
  if (each.position) place = nb::make_tuple(each.position->x_um, each.position->y_um);
  return nb::make_tuple(to_bytes(each.label), to_bytes(each.well), place, to_bytes(each.quality));
}

channel channel_in(nb::handle state) {
  channel each{.label = from_bytes(state[0]), .well = from_bytes(state[1]), .quality = from_bytes(state[3])};
  const nb::object place = state[2];
  if (!place.is_none()) each.position = electrode_position{nb::cast<double>(place[0]), nb::cast<double>(place[1])};
  return each;
}

/// A part of a recording is kept as the spikes of all channels, and the choice that makes the part of them.
nb::dict recording_state(const recording& part) {
  const recording* const with_all = recording_part::with_all_channels(part);
  const recording& whole = with_all != nullptr ? *with_all : part;
  nb::dict state;
  state["channels"] = list_of(whole.channels(), channel_state);
  state["times_ns"] = array_of(whole.times());
  state["channel_ids"] = array_of(whole.channel_ids());
  state["wells"] = list_of(whole.wells(), to_bytes);
  nb::list triggers = list_of(whole.triggers(), std::identity());
  if (const auto earlier = recording_part::earlier_trigger(part)) triggers.insert(0, *earlier);
  state["triggers_ns"] = triggers;
  state["invalid_times_ns"] = list_of(whole.notes().invalid_times, interval_state);
  state["plate_map"] = list_of(whole.notes().plate_map, [](const well_attribute& fact) {
    return nb::make_tuple(to_bytes(fact.well), to_bytes(fact.name), to_bytes(fact.value));
  });
  std::vector<channel_id> chosen;  // both have their channels in the same order
  for (channel_id id = 0; id < whole.channels().size() && chosen.size() < part.channels().size(); ++id) {
    const channel& next = part.channels()[chosen.size()];
    if (whole.channels()[id].label == next.label && whole.channels()[id].well == next.well) chosen.push_back(id);
  }
  state["chosen_channels"] = chosen;
  state["chosen_wells"] = list_of(part.wells(), to_bytes);
  state["chosen_times_ns"] = interval_state(recording_part::chosen_times(part));
  return state;
}

recording restore_recording(const nb::dict& state) {
  const auto fact_in = [](nb::handle fact) {
    return well_attribute{from_bytes(fact[0]), from_bytes(fact[1]), from_bytes(fact[2])};
  };
  recording whole(vector_of(state["channels"], channel_in), numbers_in<tick>(state["times_ns"]),
                  numbers_in<channel_id>(state["channel_ids"]), vector_of(state["wells"], from_bytes),
                  vector_of(state["triggers_ns"], time_in),
                  {vector_of(state["plate_map"], fact_in), vector_of(state["invalid_times_ns"], interval_in)});
  recording_part part{std::vector<bool>(whole.channels().size()), vector_of(state["chosen_wells"], from_bytes),
                      interval_in(state["chosen_times_ns"])};
  for (const channel_id id : get<std::vector<channel_id>>(state, "chosen_channels")) {
    require(id < part.channels.size(), "a chosen channel is not there");
    part.channels[id] = true;
  }
  const bool has_all_channels = std::ranges::count(part.channels, false) == 0;
  if (has_all_channels && std::ranges::equal(part.wells, whole.wells()) && part.times == all_time) return whole;
  if (part.times.from <= part.times.to) return part.of(whole);
  // Two choices of times that do not meet cannot be made as one.
  const tick to = std::exchange(part.times.to, all_time.to);
  const recording later = part.of(whole);
  return recording_part{std::vector<bool>(later.channels().size(), true), part.wells, {all_time.from, to}}.of(later);
}

// SN P systems.

/// In the order of the enumeration.
constexpr std::array<std::string_view, 4> syntax_names{"java", "powers", "leading_count", "trailing_count"};

nb::dict system_state(const snp::model& model) {
  const snp::network& system = model.definition();
  std::vector<snp::signed_count> counts;
  for (snp::neuron_id neuron = 0; neuron < system.neuron_count(); ++neuron)
    counts.push_back(snp::signed_at(system.initial, system.initial_anti, neuron));
  nb::list rule_lists;
  for (std::uint32_t list = 0; list < system.list_count(); ++list) {
    rule_lists.append(list_of(system.rule_list(list), [](const snp::rule& each) {
      return nb::make_tuple(each.guard, each.consumed, each.produced, each.delay);
    }));
  }
  nb::dict state;
  state["names"] = list_of(system.names, to_bytes);
  state["counts"] = to_array(std::move(counts));
  state["has_anti_spikes"] = system.has_anti_spikes();
  state["mode"] = snp::name_of(system.mode);
  state["bound"] = system.bound;
  state["local_sets"] = system.local_sets;
  // Rules number them from 1, as 0 stands for no guard.
  state["guards"] = list_of(std::span(system.guards).subspan(1), [](const snp::guard& each) {
    return nb::make_tuple(to_bytes(each.text), to_python(syntax_names.at(static_cast<std::size_t>(each.syntax))));
  });
  state["rule_lists"] = rule_lists;
  state["list_of"] = array_of(system.list_of);
  state["inputs"] = list_of(
      system.inputs, [](const snp::input& each) { return nb::make_tuple(to_bytes(each.name), array_of(each.train)); });
  state["synapse_starts"] = array_of(system.synapse_starts);
  state["targets"] = array_of(system.targets);
  state["weights"] = array_of(system.weights);
  state["outputs"] = system.outputs;
  return state;
}

/// Gives the builder's number for each list.
std::vector<std::uint32_t> restore_rules(const nb::dict& state, snp::network_builder& builder) {
  std::vector<snp::guard_id> guards{snp::exact_count};
  const nb::object stored_guards = state["guards"];
  for (const nb::handle each : stored_guards) {
    const auto* const syntax = std::ranges::find(syntax_names, nb::cast<std::string>(each[1]));
    require(syntax != syntax_names.end(), "a guard has an unknown syntax");
    guards.push_back(
        builder.add_guard(from_bytes(each[0]), static_cast<snp::guard_syntax>(syntax - syntax_names.begin())));
  }
  const auto rule_in = [&](nb::handle each) {
    const auto guard = nb::cast<std::size_t>(each[0]);
    require(guard < guards.size(), "a rule's guard is not there");
    return snp::rule{guards[guard], snp::checked_signed_count(nb::cast<std::int64_t>(each[1]), "what a rule consumes"),
                     snp::checked_signed_count(nb::cast<std::int64_t>(each[2]), "what a rule produces"),
                     snp::checked_count(nb::cast<std::int64_t>(each[3]), "a delay")};
  };
  return vector_of(state["rule_lists"],
                   [&](nb::handle rules) { return builder.add_rule_list(vector_of(rules, rule_in)); });
}

void restore_neurons(const nb::dict& state, snp::network_builder& builder) {
  const std::vector<std::uint32_t> lists = restore_rules(state, builder);
  const std::vector<std::string> names = vector_of(state["names"], from_bytes);
  const auto counts = numbers_in<snp::signed_count>(state["counts"]);
  const auto chosen = numbers_in<std::uint32_t>(state["list_of"]);
  require(counts.size() == names.size() && chosen.size() == names.size(), "the lists of neurons differ in length");
  require(std::unordered_set<std::string_view>(names.begin(), names.end()).size() == names.size(),
          "two neurons have one name");
  for (std::size_t i = 0; i < names.size(); ++i) {
    require(chosen[i] < lists.size(), "a neuron's rules are not there");
    const snp::neuron_id neuron = builder.add_neuron(names[i], 0, lists[chosen[i]]);
    builder.set_count(neuron, snp::checked_signed_count(counts[i], "a count"));
  }
}

void restore_synapses(const nb::dict& state, snp::network_builder& builder) {
  const std::size_t neurons = builder.names().size();
  const std::vector<snp::source_id> inputs = vector_of(state["inputs"], [&](nb::handle each) {
    std::vector train = numbers_in<snp::spike_count>(each[1]);
    for (const snp::spike_count count : train) snp::checked_count(count, "a count in a train");
    return builder.add_input(from_bytes(each[0]), std::move(train));
  });
  const auto starts = numbers_in<std::uint32_t>(state["synapse_starts"]);
  const auto targets = numbers_in<snp::neuron_id>(state["targets"]);
  const auto weights = numbers_in<std::uint32_t>(state["weights"]);
  require(starts.size() == neurons + inputs.size() + 1 && std::ranges::is_sorted(starts) && starts.front() == 0 &&
              starts.back() == targets.size() && (weights.empty() || weights.size() == targets.size()),
          "the lists of synapses do not agree");
  for (std::size_t source = 0; source + 1 < starts.size(); ++source) {
    for (std::uint32_t i = starts[source]; i < starts[source + 1]; ++i) {
      require(targets[i] < neurons, "a synapse leads to no neuron");
      builder.add_synapse(source < neurons ? source : inputs[source - neurons], targets[i],
                          weights.empty() ? 1 : snp::checked_count(weights[i], "a weight"));
    }
  }
}

snp::model restore_system(const nb::dict& state) {
  snp::network_builder builder(std::numeric_limits<std::uint64_t>::max());  // the state is in memory already
  restore_neurons(state, builder);
  restore_synapses(state, builder);
  const auto neuron_in = [&](nb::handle number) {
    const auto neuron = nb::cast<snp::neuron_id>(number);
    require(neuron < builder.names().size(), "an output or a local set has a neuron that is not there");
    return neuron;
  };
  for (const snp::neuron_id neuron : vector_of(state["outputs"], neuron_in)) builder.add_output(neuron);
  const snp::firing_mode mode = snp::mode_named(get<std::string>(state, "mode"));
  builder.set_mode(mode, get<std::uint32_t>(state, "bound"),
                   vector_of(state["local_sets"], [&](nb::handle set) { return vector_of(set, neuron_in); }));
  snp::network system = std::move(builder).finish();
  if (get<bool>(state, "has_anti_spikes")) system.initial_anti.resize(system.neuron_count());
  for (const snp::rule& each : system.rules) {
    require(each.consumed != 0, "a rule consumes nothing");
    require(system.has_anti_spikes() || (each.consumed > 0 && each.produced >= 0), "a rule has stray anti-spikes");
    require(each.guard == snp::exact_count || system.guards[each.guard].anti == (each.consumed < 0),
            "a rule's guard is over the other kind of spike");
  }
  snp::model model(std::move(system));
  model.set_mode(mode);  // it checks that the mode has its bound or its sets
  return model;
}

// Comparisons: what `save_comparison` writes.

struct cell_state {
  nb::object operator()(std::monostate /*empty*/) const { return nb::none(); }
  nb::object operator()(const std::string& text) const { return to_bytes(text); }
  nb::object operator()(auto number) const { return nb::cast(number); }
};

table::cell cell_in(nb::handle cell) {
  if (cell.is_none()) return {};
  if (nb::isinstance<nb::bytes>(cell)) return from_bytes(cell);
  if (nb::isinstance<nb::bool_>(cell)) return nb::cast<bool>(cell);
  if (nb::isinstance<nb::int_>(cell)) return nb::cast<std::int64_t>(cell);
  return nb::cast<double>(cell);
}

nb::tuple table_state(const table& values) {
  const auto row_state = [](const std::vector<table::cell>& row) {
    return list_of(row, [](const table::cell& cell) { return std::visit(cell_state{}, cell); });
  };
  return nb::make_tuple(list_of(values.columns, [](const column& each) { return to_bytes(each.name); }),
                        list_of(values.rows, row_state));
}

table table_in(nb::handle state) {
  table values{columns_named(vector_of(state[0], from_bytes)),
               vector_of(state[1], [](nb::handle row) { return vector_of(row, cell_in); })};
  for (const auto& row : values.rows) require(row.size() == values.columns.size(), "a row does not fit its table");
  return values;
}

nb::dict comparison_state(const comparison_result& result) {
  nb::dict state;
  state["comparisons"] = table_state(result.comparisons);
  state["doses"] = result.doses ? nb::object(table_state(*result.doses)) : nb::none();
  state["html"] = to_bytes(result.html);
  state["inputs"] =
      list_of(result.files, [](const std::string& file) { return to_bytes(std::filesystem::absolute(file).string()); });
  return state;
}

comparison_result restore_comparison(const nb::dict& state) {
  comparison_result result{.comparisons = table_in(state["comparisons"]),
                           .html = from_bytes(state["html"]),
                           .files = vector_of(state["inputs"], from_bytes)};
  if (!state["doses"].is_none()) result.doses = table_in(state["doses"]);
  return result;
}

}  // namespace

void bind_pickles(nb::module_& module) {
  module.def("state_of", recording_state).def("state_of", system_state).def("state_of", comparison_state);
  module.def("restore_spikes", restore_recording);
  module.def("restore_system", restore_system);
  module.def("restore_compared", restore_comparison);
}

}  // namespace spikemine::python
