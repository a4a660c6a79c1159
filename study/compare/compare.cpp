#include <spikemine/compare.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <list>
#include <ranges>

#include <spikemine/error.hpp>

#include "api/backend.hpp"
#include "core/output_file.hpp"
#include "results/result_folder.hpp"
#include "study/compare/outcome.hpp"

namespace spikemine {
namespace {

comparison_result compare_wells(study::well_table wells, const compare_options& options, execution settings,
                                study::remarks said) {
  if (settings.device != device_choice::automatic && settings.device != device_choice::cpu)
    throw input_error("wells are compared on the CPU; leave the device out");
  settings.device = device_choice::cpu;
  backend device(settings);
  comparison_result result{.files = wells.files};
  results::study_page page{.command = options.command};
  result.run = device.run("", [&] {
    const study::study_design design = design_of(std::move(wells), options, said);
    device.host().progress("comparing");
    const study::study_outcome outcome = outcome_of(device.host(), design);
    remark_on(design, outcome, said);
    result.comparisons = comparisons_table(design, outcome);
    if (design.doses) result.doses = doses_table(design, outcome);
    page.methods = result.methods = methods_of(design, outcome);
    page.wells = wells_for_page(design);
  });
  page.notes = result.notes = std::move(said.notes);
  page.warnings = result.warnings = std::move(said.warnings);
  device.host().progress("drawing");
  result.html = study_html(page, result.comparisons, result.doses);
  for (const std::string& each : result.warnings) device.host().warn(each);
  return result;
}

/// The headings by which the header of a text is known.
std::vector<std::string> expected_headings(const compare_options& options) {
  std::vector<std::string> headings{options.by, options.repeated, options.dose};
  std::erase(headings, "");
  return headings;
}

}  // namespace

comparison_result compare(const std::string& path, const compare_options& options, const execution& settings) {
  study::check_options(options);
  study::remarks said;
  study::well_table wells = study::read_wells(path, expected_headings(options), options.encoding, said);
  return compare_wells(std::move(wells), options, settings, std::move(said));
}

comparison_result compare(const table& wells, const compare_options& options, const execution& settings) {
  study::check_options(options);
  return compare_wells(study::wells_in(wells), options, settings, {});
}

void save_comparison(const comparison_result& result, const std::string& folder) {
  const results::folder_lock locked(folder);
  const std::filesystem::path doses = locked.path() / "doses.csv";
  std::error_code missing;
  const bool has_earlier_doses = !result.doses && std::filesystem::exists(doses, missing) &&
                                 std::filesystem::exists(locked.path() / "study.html", missing) &&
                                 std::ranges::none_of(result.files, [&](const std::string& input) {
                                   return std::filesystem::equivalent(doses, input, missing);
                                 });
  std::list<output_file> files;
  const auto write = [&](const char* name, std::string_view text) {
    check_not_input(locked.path() / name, result.files);
    files.emplace_back(locked.path() / name).write(text);
  };
  write("comparisons.csv", to_csv(result.comparisons));
  if (result.doses) write("doses.csv", to_csv(*result.doses));
  write("study.html", result.html);
  for (output_file& file : files) file.flush();
  if (has_earlier_doses) std::filesystem::rename(doses, doses.string() + results::stale_ending, missing);
  for (output_file& file : files) file.commit();
}

}  // namespace spikemine
