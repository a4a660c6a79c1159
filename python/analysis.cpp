// An analysis, and the files that are made of it.

#include <spikemine/analyze.hpp>

#include "analysis/report/report.hpp"
#include "analysis/tables.hpp"
#include "api/batch/checksum.hpp"
#include "api/batch/result_folder.hpp"
#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

struct findings {
  analysis_request request;
  analysed_recording done;
};

analysis_options options_from(const nb::dict& given) {
  analysis_options options{.alpha = get<double>(given, "alpha"),
                           .min_effect = get<double>(given, "min_effect"),
                           .beam = get<std::size_t>(given, "beam"),
                           .controls = get<std::size_t>(given, "controls"),
                           .match_spikes = get<std::optional<std::uint64_t>>(given, "match_spikes"),
                           .seed = get<std::uint64_t>(given, "seed")};
  options.min_delay = get_duration(given, "min_delay_ms", millisecond).value_or(options.min_delay);
  options.max_delay = get_duration(given, "max_delay_ms", millisecond).value_or(options.max_delay);
  options.exclude_after_triggers = get_duration(given, "exclude_after_triggers_ms", millisecond).value_or(0);
  for (const auto& [from, to] : get<std::vector<std::pair<std::string, std::string>>>(given, "exclude_times_s")) {
    options.exclude_times.push_back({to_duration(from, "a start in exclude_times_s", second),
                                     to_duration(to, "an end in exclude_times_s", second)});
  }
  return options;
}

/// `about` has what the report and run.json say of the recording and the call.
findings analyze_spikes(const recording& spikes, const nb::dict& given, const nb::dict& about, nb::handle call) {
  findings found{.request = {.options = options_from(given),
                             .options_json = get<std::string>(about, "options_json"),
                             .command = get<std::string>(about, "command")}};
  for (const auto& file : get<std::vector<std::filesystem::path>>(about, "files"))
    found.request.side_files.push_back(file);
  run_record& record = found.done.record;
  record.input = get<std::filesystem::path>(about, "name");
  record.warnings = get<std::vector<std::string>>(about, "warnings");
  run_released(call, [&](const execution& where) {
    found.done.take(analyze(spikes, found.request.options, where), found.request.options);
    record.input_sha256 = sha256_of_spikes(spikes);
  });
  return found;
}

nb::dict tables_of(const findings& found) {
  const analysis_result& result = found.done.result;
  nb::dict tables;
  tables["sequences"] = to_python(analysis::sequences_table(result));
  tables["links"] = to_python(analysis::links_table(result));
  tables["artefacts"] = to_python(analysis::artefacts_table(result));
  tables["controls"] = to_python(analysis::controls_table(result));
  tables["wells"] = to_python(found.done.record.wells);
  return tables;
}

nb::str html_of(const findings& found, nb::handle call) {
  const analysis::report_source source{std::filesystem::path(found.done.record.input).filename(),
                                       found.request.command};
  std::string html;
  run_released(call, [&](const execution& where) {
    job host(where);
    html = analysis::report_html(found.done.result, found.request.options, source, host);
  });
  return to_python(html);
}

void save(const findings& found, const std::filesystem::path& folder, nb::handle call) {
  run_released(call, [&](const execution& where) {
    job host(where);
    check_folder(folder);
    write_result_folder(folder, found.done, found.request, host);
  });
}

}  // namespace

void bind_analysis(nb::module_& module) {
  nb::class_<findings>(module, "Findings")
      .def("tables", tables_of)
      .def("warnings", [](const findings& found) { return to_python(found.done.result.warnings); })
      .def("run", [](const findings& found) { return to_python(found.done.result.run); })
      .def("graphml", [](const findings& found) { return to_python(analysis::to_graphml(found.done.result)); })
      .def("html", html_of)
      .def("save", save);
  module.def("analyze", analyze_spikes);
}

}  // namespace spikemine::python
