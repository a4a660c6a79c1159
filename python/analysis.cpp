// An analysis, and the files that are made of it.

#include <fmt/core.h>

#include <spikemine/error.hpp>
#include <spikemine/results.hpp>

#include "api/analyze.hpp"
#include "api/result_files.hpp"
#include "core/checksum.hpp"
#include "core/text.hpp"
#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

struct findings {
  analysis_result result;
  provenance origin;
};

/// For each keyword, its kind and the text of its default.
nb::dict option_rules() {
  constexpr std::array kinds{"duration", "real", "whole", "flag", "text"};
  nb::dict rules;
  for (const auto& rule : analysis_option_rules())
    rules[rule.keyword().c_str()] = nb::make_tuple(kinds.at(static_cast<std::size_t>(rule.kind)), rule.text({}));
  return rules;
}

/// `about` has what the report and run.json say of the recording and the call.
findings analyze_spikes(const recording& spikes, const nb::dict& texts,
                        const std::vector<std::pair<std::string, std::string>>& excluded, const nb::dict& about,
                        nb::handle call) {
  const analysis_options options = analysis_options_from(texts, excluded);
  findings found{.origin = {.input = get<std::filesystem::path>(about, "name"),
                            .command = get<std::string>(about, "command"),
                            .options_json = get<std::string>(about, "options_json")}};
  for (const auto& file : get<std::vector<std::filesystem::path>>(about, "files")) found.origin.files.push_back(file);
  run_released(call, [&](const execution& settings) {
    found.result = analyze(spikes, options, settings);
    found.origin.sha256 = sha256_of_spikes(spikes);
  });
  const auto of_reader = get<std::vector<std::string>>(about, "warnings");
  found.result.warnings.insert(found.result.warnings.begin(), of_reader.begin(), of_reader.end());
  return found;
}

/// The types of its columns, their headings in a figure, and their cells.
nb::tuple typed_table(const findings& found, const std::string& name) {
  const table values = table_of(found.result, name);
  nb::dict types;
  nb::dict headings;
  for (const column& each : values.columns) {
    types[each.name.c_str()] = to_python(name_of(each.type));
    headings[each.name.c_str()] = to_python(each.unit.empty() ? each.title : each.title + " (" + each.unit + ")");
  }
  return nb::make_tuple(types, headings, to_python(values));
}

nb::str html_of(const findings& found, nb::handle call) {
  std::string html;
  run_released(call, [&](const execution& settings) { html = report_html(found.result, found.origin, settings); });
  return to_python(html);
}

void save(const findings& found, const std::filesystem::path& folder, nb::handle call) {
  run_released(call, [&](const execution& settings) { save_results(found.result, folder, found.origin, settings); });
}

void save_files(const nb::dict& files, const std::filesystem::path& folder,
                const std::vector<std::filesystem::path>& inputs, nb::handle call) {
  std::map<std::string, std::string> contents;
  for (const auto [name, text] : files) contents[nb::cast<std::string>(name)] = from_bytes(text);
  const std::vector<std::string> paths(inputs.begin(), inputs.end());
  run_released(call, [&](const execution&) { save_result_files(contents, folder, paths); });
}

}  // namespace

analysis_options analysis_options_from(const nb::dict& texts,
                                       const std::vector<std::pair<std::string, std::string>>& excluded) {
  analysis_options options;
  for (const auto& rule : analysis_option_rules()) {
    const std::string keyword = rule.keyword();
    if (!texts.contains(keyword.c_str())) continue;
    const auto text = get<std::string>(texts, keyword.c_str());
    if (!rule.parse(options, text))
      throw input_error(fmt::format("{} is {}, but must be {}", keyword, in_quotes(text), rule.bounds));
  }
  for (const auto& [from, to] : excluded) {
    options.exclude_times.push_back({to_duration(from, "a start in exclude_times_s", second),
                                     to_duration(to, "an end in exclude_times_s", second)});
  }
  return options;
}

void bind_analysis(nb::module_& module) {
  nb::class_<findings>(module, "Findings")
      .def("table_names", [](const findings& found) { return to_python(table_names(found.result.options)); })
      .def("table", typed_table)
      .def(
          "spikes", [](const findings& found) -> const recording& { return found.result.spikes; },
          nb::rv_policy::reference_internal)
      .def("warnings", [](const findings& found) { return to_python(found.result.warnings); })
      .def("run", [](const findings& found) { return to_python(found.result.run); })
      .def("graphml", [](const findings& found) { return to_python(to_graphml(found.result)); })
      .def("html", html_of)
      .def("save", save);
  module.def("analysis_options", option_rules);
  module.def("analyze", analyze_spikes);
  module.def("save_result_files", save_files);
}

}  // namespace spikemine::python
