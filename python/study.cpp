// Batches of recordings, and comparisons of their wells.

#include <spikemine/compare.hpp>
#include <spikemine/study.hpp>

#include "python/bindings.hpp"

namespace spikemine::python {
namespace {

using text_list = std::vector<std::string>;

compare_options compare_options_from(const nb::dict& options) {
  const auto text = [&](const char* name) { return get<std::string>(options, name); };
  const auto list = [&](const char* name) { return get<text_list>(options, name); };
  return {.by = text("by"),
          .control = text("control"),
          .within = list("within"),
          .block = list("block"),
          .repeated = text("repeated"),
          .baseline = text("baseline"),
          .dose = text("dose"),
          .measures = list("measures"),
          .where = list("where"),
          .encoding = text("encoding"),
          .command = text("command")};
}

comparison_result compare_path(const std::filesystem::path& path, const nb::dict& given, nb::handle call) {
  const compare_options options = compare_options_from(given);
  comparison_result result;
  run_released(call, [&](const execution& settings) { result = compare(path.string(), options, settings); });
  return result;
}

/// `cells` has a list for each of the `headings`.
comparison_result compare_cells(const text_list& headings, std::vector<text_list> cells, const nb::dict& given,
                                nb::handle call) {
  const compare_options options = compare_options_from(given);
  table wells{columns_named(headings)};
  wells.rows.resize(cells.empty() ? 0 : cells[0].size());
  for (text_list& column : cells) {
    for (std::size_t row = 0; row < wells.rows.size(); ++row) wells.rows[row].emplace_back(std::move(column.at(row)));
  }
  comparison_result result;
  run_released(call, [&](const execution& settings) { result = compare(wells, options, settings); });
  return result;
}

/// The types of a table's columns, and their cells.
nb::object with_types(const std::optional<table>& values) {
  if (!values) return nb::none();
  nb::dict types;
  for (const column& each : values->columns) types[to_python(each.name)] = to_python(name_of(each.type));
  return nb::make_tuple(types, to_python(*values));
}

nb::dict parts_of(const comparison_result& result) {
  nb::dict parts;
  parts["comparisons"] = with_types(result.comparisons);
  parts["doses"] = with_types(result.doses);
  parts["methods"] = to_python(result.methods);
  parts["notes"] = to_python(result.notes);
  parts["warnings"] = to_python(result.warnings);
  return parts;
}

/// `texts` and `excluded` are as for one recording.
nb::dict analyze_batch(const std::vector<std::filesystem::path>& inputs, const nb::dict& texts,
                       const std::vector<std::pair<std::string, std::string>>& excluded, const nb::dict& about,
                       nb::handle call) {
  const text_list paths(inputs.begin(), inputs.end());
  const std::string folder = get<std::filesystem::path>(about, "output");
  study_options options{.reading = read_options_from(get<nb::dict>(about, "reading")),
                        .analysis = analysis_options_from(texts, excluded),
                        .command = get<std::string>(about, "command"),
                        .options_json = get<std::string>(about, "options_json")};
  if (const auto layout = get<std::optional<std::filesystem::path>>(about, "layout")) options.layout_file = *layout;
  if (const auto times = get<std::optional<std::filesystem::path>>(about, "exclude_times"))
    options.exclude_times_file = *times;
  batch_summary done;
  run_released(call, [&](const execution& settings) { done = batch(paths, folder, options, settings).run(); });
  nb::dict parts;
  parts["summary"] = with_types(done.summary);
  parts["measures"] = with_types(done.measures);
  parts["notes"] = to_python(done.notes);
  return parts;
}

}  // namespace

void bind_study(nb::module_& module) {
  nb::class_<comparison_result>(module, "Compared")
      .def("parts", parts_of)
      .def("html", [](const comparison_result& result) { return to_python(result.html); })
      .def("save", [](const comparison_result& result, const std::filesystem::path& folder) {
        save_comparison(result, folder);
      });
  module.def("compare_path", compare_path);
  module.def("compare_cells", compare_cells);
  module.def("is_collection", [](const std::filesystem::path& path) { return is_collection(path); });
  module.def("analyze_batch", analyze_batch);
}

}  // namespace spikemine::python
