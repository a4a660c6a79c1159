#include "results/result_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <list>

#include <spikemine/error.hpp>

#include "analysis/step.hpp"
#include "analysis/tables.hpp"
#include "core/checksum.hpp"
#include "core/output_file.hpp"
#include "core/run_json.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "results/report.hpp"

namespace spikemine {
namespace results {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = "run.json";
constexpr const char* network_name = "network.graphml";
constexpr const char* report_name = "report.html";

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

/// Neither an earlier record nor the files of steps that have not run now may pass for part of the new results.
void remove_earlier(const fs::path& folder, const analysis_options& options, std::span<const std::string> inputs) {
  std::error_code none_there;
  if (!fs::remove(folder / record_name, none_there)) return;
  const std::vector<std::string> replaced = result_names(options);
  for (const std::string& name : result_names()) {
    const auto is_this = [&](const std::string& input) { return fs::equivalent(folder / name, input, none_there); };
    if (std::ranges::count(replaced, name) == 0 && std::ranges::none_of(inputs, is_this))
      fs::remove(folder / name, none_there);
  }
}

}  // namespace

std::vector<std::string> result_names(const analysis_options& options) {
  std::vector<std::string> names{report_name};
  for (const analysis::declared_table& each : analysis::declared_tables()) {
    if (each.has_file && each.is_made(options)) names.push_back(each.name + ".csv");
  }
  if (analysis::runs(options, "links")) names.emplace_back(network_name);
  return names;
}

run_record write_folder(job& host, const fs::path& folder, const analysis_result& result, const provenance& origin,
                        const resume_key& key, double read_seconds) {
  const stopwatch watch;
  prepare_folder(folder);
  std::list<output_file> files;
  const auto write = [&](const std::string& name, const std::string& content) {
    host.check_stop();
    check_not_input(folder / name, origin.files);
    files.emplace_back(folder / name).write(content);
    files.back().flush();
  };
  run_record record{.input = origin.input,
                    .files = key.files,
                    .input_sha256 = origin.sha256.empty() ? sha256_of_spikes(result.spikes) : origin.sha256,
                    .settings_sha256 = key.settings_sha256,
                    .warnings = result.warnings};
  for (table& each : tables_of(result)) {
    const analysis::declared_table& declared = analysis::declared_table_named(each.name);
    if (declared.has_file) write(each.name + ".csv", to_csv(each));
    if (declared.is_per_well) record.tables.push_back(std::move(each));
  }
  if (analysis::runs(result.options, "links")) write(network_name, to_graphml(result));
  write(report_name, report_on(host, result, origin));
  record.run = run_json(result.run, {.command = origin.command,
                                     .options_json = origin.options_json,
                                     .read_seconds = read_seconds,
                                     .write_seconds = watch.seconds()});
  write(record_name, to_json(record));
  remove_earlier(folder, result.options, origin.files);
  for (output_file& file : files) file.commit();
  return record;
}

std::optional<run_record> record_in(const fs::path& folder, const analysis_options& options) {
  if (!std::ranges::all_of(result_names(options), [&](const std::string& name) { return is_there(folder / name); }))
    return std::nullopt;
  std::string text;
  std::ifstream file(folder / record_name);
  std::getline(file, text, '\0');
  return parse_run_record(text);
}

void check_folder(const fs::path& folder) {
  if (folder.empty() || folder == "-") throw input_error("-o must name a folder for the results");
  fs::path existing = fs::absolute(folder);
  while (!is_there(existing) && existing.has_relative_path()) existing = existing.parent_path();
  if (access((existing / ".").c_str(), W_OK) == 0) return;
  throw input_error(
      fmt::format("cannot write into {}: {}; give -o a folder", printable(folder.string()), std::strerror(errno)));
}

void prepare_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) {
    const std::string message =
        fmt::format("cannot make the folder {}: {}", printable(folder.string()), failure.message());
    if (failure == std::errc::no_space_on_device) throw limit_error(message + "; free some space or write elsewhere");
    throw input_error(message);
  }
  output_file::remove_abandoned(folder);
}

}  // namespace results

void save_results(const analysis_result& result, const std::string& folder, const provenance& origin,
                  const execution& settings) {
  results::check_folder(folder);
  job host(settings);
  results::write_folder(host, folder, result, origin);
}

}  // namespace spikemine
