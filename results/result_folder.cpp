#include "results/result_folder.hpp"

#include <algorithm>
#include <fstream>
#include <list>

#include "analysis/step.hpp"
#include "analysis/tables.hpp"
#include "core/checksum.hpp"
#include "core/output_file.hpp"
#include "core/run_json.hpp"
#include "core/stopwatch.hpp"
#include "core/table.hpp"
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

std::vector<std::string> all_names() {
  std::vector<std::string> names = result_names();
  names.insert(names.begin(), record_name);
  return names;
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

run_record write_folder(job& host, const folder_lock& locked, const analysis_result& result, const provenance& origin,
                        run_record record, double read_seconds) {
  const stopwatch watch;
  const fs::path& folder = locked.path();
  std::list<output_file> files;
  const auto begin = [&](const std::string& name) -> output_file& {
    host.check_stop();
    check_not_input(folder / name, origin.files);
    return files.emplace_back(folder / name);
  };
  const auto write = [&](const std::string& name, const std::string& content) { begin(name).write(content); };
  record.input = origin.input;
  record.input_sha256 = origin.sha256.empty() ? sha256_of_spikes(result.spikes) : origin.sha256;
  record.warnings = result.warnings;
  for (const analysis::declared_table& each : analysis::declared_tables()) {
    if (!each.is_made(result.options)) continue;
    if (each.is_per_well) record.tables.push_back(table_of(result, each.name));
    if (!each.has_file) continue;
    output_file& file = begin(each.name + ".csv");
    file.write(to_csv({.columns = each.columns}));
    each.for_each_piece(result, [&](const analysis::table_rows& rows) {
      host.check_stop();
      file.write(csv_lines(rows));
    });
  }
  if (analysis::runs(result.options, "links")) write(network_name, to_graphml(result));
  write(report_name, report_on(host, result, origin));
  record.run = run_json(result.run, {.command = origin.command,
                                     .options_json = origin.options_json,
                                     .read_seconds = read_seconds,
                                     .write_seconds = watch.seconds()});
  write(record_name, to_json(record));
  for (output_file& file : files) file.flush();
  // Neither an earlier record, nor the files of steps that have not run now, may pass for part of the new results.
  mark_results_stale(locked, origin.files);
  for (output_file& file : files) file.commit();
  remove_stale(locked, all_names());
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

void mark_stale(const folder_lock& folder, std::span<const std::string> names, std::span<const std::string> inputs) {
  for (const std::string& name : names) {
    const fs::path file = folder.path() / name;
    std::error_code missing;
    if (std::ranges::none_of(inputs, [&](const std::string& input) { return fs::equivalent(file, input, missing); }))
      fs::rename(file, file.string() + stale_ending, missing);
  }
}

bool mark_results_stale(const folder_lock& folder, std::span<const std::string> inputs) {
  if (!is_there(folder.path() / record_name) || !is_there(folder.path() / report_name)) return false;
  mark_stale(folder, all_names(), inputs);
  return true;
}

void remove_stale(const folder_lock& folder, std::span<const std::string> names) {
  std::error_code missing;
  for (const std::string& name : names) fs::remove(folder.path() / (name + stale_ending), missing);
}

}  // namespace results

void save_results(const analysis_result& result, const std::string& folder, const provenance& origin,
                  const execution& settings) {
  job host(settings);
  results::write_folder(host, results::folder_lock(folder), result, origin);
}

}  // namespace spikemine
