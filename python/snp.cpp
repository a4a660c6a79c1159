// Spiking Neural P systems.

#include <numeric>

#include <spikemine/snp.hpp>

#include "api/snp_jobs.hpp"
#include "python/snp_steps.hpp"
#include "snp/formats/reading.hpp"
#include "snp/formats/witness.hpp"
#include "snp/model/modes.hpp"
#include "snp/search/explore.hpp"

namespace spikemine::python {
namespace {

using snp::model;

model load(const std::filesystem::path& path, const std::string& format, const nb::dict& given, nb::handle call) {
  std::map<std::string, double> parameters;
  for (const auto [name, value] : given) parameters[nb::cast<std::string>(name)] = nb::cast<double>(value);
  std::optional<model> system;
  run_released(call, [&](const execution& where) { system = snp::read_model(path, format, where, parameters); });
  return std::move(*system);
}

model generate(const std::string& family, const nb::dict& given, nb::handle call) {
  using number = std::optional<std::uint32_t>;
  const snp::family_options options{.size = get<number>(given, "size"),
                                    .values = get<std::vector<std::int64_t>>(given, "values"),
                                    .target = get<number>(given, "target"),
                                    .clauses = get<number>(given, "clauses"),
                                    .seed = get<number>(given, "seed")};
  std::optional<model> system;
  run_released(call, [&](const execution& where) { system = snp::generate(family, options, where); });
  return std::move(*system);
}

model changed(const model& original, const nb::dict& given, nb::handle call) {
  using train = std::vector<snp::spike_count>;
  model system = original;
  if (!given["outputs"].is_none()) {
    system.set_outputs(get<std::vector<std::string>>(given, "outputs"));
    const std::string warning =
        snp::dropped_spikes_warning(system.definition(), snp::initial_counts(original.definition()));
    if (!warning.empty()) call.attr("warn")(to_python(warning));
  }
  for (const auto [neuron, count] : get<nb::dict>(given, "spikes")) {
    const auto value = nb::cast<snp::signed_count>(count);
    if (value >= 0) system.set_spikes(nb::cast<std::string>(neuron), value);
    if (value < 0) system.set_anti_spikes(nb::cast<std::string>(neuron), snp::magnitude(value));
  }
  for (const auto [name, counts] : get<nb::dict>(given, "inputs"))
    system.set_input(nb::cast<std::string>(name), nb::cast<train>(counts));
  const auto mode = get<std::optional<std::string>>(given, "mode");
  const auto bound = get<std::optional<std::uint32_t>>(given, "bound");
  const auto sets = get<std::vector<std::vector<std::string>>>(given, "local_sets");
  if (mode || bound || !sets.empty()) system.set_mode(mode ? snp::mode_named(*mode) : system.mode(), bound, sets);
  return system;
}

/// By name, without the neurons that stand for the environment.
nb::dict counts_of(const model& system, std::span<const snp::spike_count> spikes,
                   std::span<const snp::spike_count> anti) {
  nb::dict counts;
  for (snp::neuron_id neuron = 0; neuron < spikes.size(); ++neuron) {
    if (!system.is_environment(neuron))
      counts[to_python(system.neuron_names()[neuron])] = snp::signed_at(spikes, anti, neuron);
  }
  return counts;
}

nb::list outputs_of(const model& system) {
  nb::list names;
  for (const snp::neuron_id neuron : system.outputs()) names.append(to_python(system.neuron_names()[neuron]));
  return names;
}

std::vector<std::vector<snp::signed_count>> trains_of(const snp::run_result& result) {
  std::vector<std::vector<snp::signed_count>> trains(result.outputs.size());
  for (std::size_t i = 0; i < trains.size(); ++i) {
    const auto anti = result.anti_outputs.empty() ? std::span<const snp::spike_count>() : result.anti_outputs[i];
    for (std::size_t step = 0; step < result.steps; ++step)
      trains[i].push_back(snp::signed_at(result.outputs[i], anti, step));
  }
  return trains;
}

nb::dict fields_of(const model& system, snp::run_result result) {
  nb::dict found;
  found["halted"] = result.halted;
  found["steps"] = result.steps;
  found["spikes"] = counts_of(system, result.spikes, result.anti_spikes);
  found["outputs"] = trains_of(result);
  found["lost_spikes"] = result.lost_spikes;
  found["trace"] = steps_of(system, result.trace);
  found["firings"] = std::move(result.firings);
  found["run"] = to_python(result.run);
  return found;
}

nb::dict run_once(const model& system, const nb::dict& given, nb::handle call) {
  const snp::run_options options{.steps = get<std::uint32_t>(given, "steps"),
                                 .seed = get<std::uint32_t>(given, "seed"),
                                 .trace = get<bool>(given, "trace"),
                                 .firings = get<bool>(given, "firings")};
  snp::run_result result;
  run_released(call, [&](const execution& where) { result = snp::run(system, options, where); });
  return fields_of(system, std::move(result));
}

/// The witness is the JSON in `text`, or else in the file `name`. It may have a case of its own, so `system` is a copy.
nb::dict replay_json(model system, const std::filesystem::path& name, const std::optional<std::string>& text,
                     nb::handle call) {
  snp::run_result result;
  run_released(call, [&](const execution& where) {
    const job host(where);
    const snp::stored_witness witness =
        snp::read_witness(text ? *text : snp::load_text(name, host), name.string(), system, host);
    result = snp::replay(system, witness.path, witness.claim, where);
  });
  return fields_of(system, std::move(result));
}

snp::search_bounds bounds_from(const nb::dict& given, std::uint32_t further_by_default) {
  return {get<std::optional<std::uint32_t>>(given, "max_depth")
              .value_or(snp::search_bounds{}.max_depth + further_by_default),
          get<std::optional<std::uint64_t>>(given, "max_states")};
}

nb::dict explore_all(const model& system, const nb::dict& given, nb::handle call) {
  snp::explore_options options{.bounds = bounds_from(given, 0), .find = get<std::optional<std::string>>(given, "find")};
  if (const auto target = get<std::optional<std::string>>(given, "predecessors"))
    options.predecessors_of = system.parse_state(*target);
  graph_rows graph(system);
  if (get<bool>(given, "graph")) graph.attach(options);
  snp::explore_result result;
  run_released(call, [&](const execution& where) { result = snp::explore(system, options, where); });
  nb::dict found;
  found["end"] = static_cast<int>(result.end);
  found["states"] = result.states;
  found["edges"] = result.edges;
  found["halting"] = result.halting;
  found["new_states_per_level"] = result.new_states_per_level;
  found["unused_rules"] = to_python(system.describe_rules(result.unused_rules));
  if (result.answer) found["answer"] = static_cast<int>(*result.answer);
  found["witness"] = steps_of(system, result.witness, options.find.value_or(""));
  found["predecessors"] = rows_of(system, result.predecessors);
  found["state_table"] = graph.states();
  found["edge_table"] = graph.edges();
  found["run"] = to_python(result.run);
  return found;
}

nb::dict find_numbers(const model& system, const nb::dict& given, nb::handle call) {
  const auto up_to = get<std::uint32_t>(given, "up_to");
  snp::numbers_options options{.up_to = up_to,
                               .require_halting = get<bool>(given, "require_halting"),
                               .exactly_two = get<bool>(given, "exactly_two"),
                               .bounds = bounds_from(given, up_to)};
  options.witness_for = get<std::optional<std::uint32_t>>(given, "witness");
  if (given["max_depth"].is_none() && !options.bounds.max_states)
    options.bounds.max_states = snp::default_states_for_numbers(up_to);
  snp::numbers_result result;
  run_released(call, [&](const execution& where) { result = snp::numbers(system, options, where); });
  nb::dict found;
  found["end"] = static_cast<int>(result.end);
  found["numbers"] = result.numbers;
  const std::string find =
      options.witness_for ? snp::condition_for_number(system.definition(), options, *options.witness_for) : "";
  found["witness"] = steps_of(system, result.witness, find);
  found["states"] = result.states;
  found["run"] = to_python(result.run);
  return found;
}

nb::dict run_many(const model& system, const nb::dict& given, nb::handle call) {
  const snp::run_options options{.steps = get<std::uint32_t>(given, "steps"),
                                 .seed = get<std::uint32_t>(given, "seed")};
  const auto runs = get<std::uint32_t>(given, "runs");
  snp::ensemble_result result;
  run_released(call, [&](const execution& where) { result = snp::run_many(system, runs, options, where); });
  nb::dict numbers;
  for (const auto& [number, count] : result.numbers) numbers[nb::int_(number)] = count;
  nb::dict found;
  found["numbers"] = numbers;
  found["halted"] = result.halted;
  found["lost_spikes"] = result.lost_spikes;
  found["run"] = to_python(result.run);
  return found;
}

snp::search_bounds case_bounds_from(const nb::dict& given) {
  snp::search_bounds bounds = bounds_from(given, 0);
  if (!bounds.max_states) bounds.max_states = snp::check_options{}.bounds.max_states;
  return bounds;
}

nb::dict check_claim(const model& system, const nb::dict& given, nb::handle call) {
  using condition = std::optional<std::string>;
  snp::check_options options{.expect = get<condition>(given, "expect"),
                             .always = get<condition>(given, "always"),
                             .possible = get<condition>(given, "possible"),
                             .bounds = case_bounds_from(given)};
  for (const auto [name, ends] : get<nb::dict>(given, "ranges")) {
    options.variables.push_back(
        {nb::cast<std::string>(name), nb::cast<std::int64_t>(ends[0]), nb::cast<std::int64_t>(ends[1])});
  }
  for (const auto [name, text] : get<nb::dict>(given, "spikes"))
    options.spikes[nb::cast<std::string>(name)] = nb::cast<std::string>(text);
  for (const auto [name, text] : get<nb::dict>(given, "inputs"))
    options.inputs[nb::cast<std::string>(name)] = nb::cast<std::string>(text);
  snp::check_result result;
  run_released(call, [&](const execution& where) { result = snp::check(system, options, where); });
  nb::dict found;
  found["answer"] = static_cast<int>(result.answer);
  found["cases"] = result.cases;
  found["unknown_cases"] = result.unknown_cases;
  found["values"] = result.values;
  found["run"] = to_python(result.run);
  if (!result.failure) return found;
  found["broken"] = static_cast<int>(result.failure->broken);
  found["witness"] = steps_of(result.failure->system, result.failure->witness, result.failure->find);
  found["system"] = std::move(result.failure->system);
  return found;
}

nb::dict find_words(const model& system, const nb::dict& given, nb::handle call) {
  const snp::language_options options{get<std::uint32_t>(given, "up_to_length"),
                                      get<std::vector<std::string>>(given, "words"),
                                      get<std::optional<std::uint64_t>>(given, "max_states")};
  snp::language_result result;
  run_released(call, [&](const execution& where) { result = snp::language(system, options, where); });
  nb::dict found;
  found["words"] = to_python(result.words);
  found["complete"] = result.end == snp::search_end::complete;
  found["run"] = to_python(result.run);
  return found;
}

nb::dict find_accepted(const model& system, const nb::dict& given, nb::handle call) {
  const snp::accepts_options options{get<std::string>(given, "input"), get<std::uint32_t>(given, "up_to"),
                                     get<std::vector<std::vector<snp::spike_count>>>(given, "trains"),
                                     case_bounds_from(given)};
  snp::accepts_result result;
  run_released(call, [&](const execution& where) { result = snp::accepts(system, options, where); });
  nb::dict found;
  found["accepted"] = result.accepted;
  found["unknown"] = result.unknown;
  found["run"] = to_python(result.run);
  return found;
}

nb::dict matrix_of(const model& system, nb::handle call) {
  snp::transition_matrix matrix;
  run_released(call, [&](const execution& where) { matrix = snp::matrix(system, where); });
  std::vector<snp::rule_number> rules(system.rule_count());
  std::iota(rules.begin(), rules.end(), 1);
  nb::dict found;
  found["rules"] = to_python(system.describe_rules(rules));
  found["row_starts"] = matrix.row_starts;
  found["columns"] = matrix.columns;
  found["values"] = matrix.values;
  return found;
}

nb::object text_of(const model& system, const std::string& format, nb::handle call) {
  std::string text;
  run_released(call, [&](const execution& where) {
    snp::write_model(system, format, [&](std::string_view piece) { text += piece; }, where);
  });
  return to_python(text);
}

}  // namespace

void bind_snp(nb::module_& module) {
  nb::class_<model>(module, "System")
      .def("spikes",
           [](const model& system) { return counts_of(system, system.initial_spikes(), system.initial_anti_spikes()); })
      .def("mode", [](const model& system) { return snp::name_of(system.mode()); })
      .def("outputs", outputs_of)
      .def("neuron_count", [](const model& system) { return system.neuron_names().size(); })
      .def("rule_count", &model::rule_count)
      .def("changed", changed)
      .def("run", run_once)
      .def("replay", replay_json)
      .def("explore", explore_all)
      .def("numbers", find_numbers)
      .def("run_many", run_many)
      .def("check", check_claim)
      .def("language", find_words)
      .def("accepts", find_accepted)
      .def("matrix", matrix_of)
      .def("text", text_of);
  module.def("load_system", load);
  module.def("generate_system", generate);
  module.def("parse_train", [](const std::string& text) { return snp::parse_train(text); });
}

}  // namespace spikemine::python
