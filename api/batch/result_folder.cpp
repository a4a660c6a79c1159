#include "api/batch/result_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <list>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>
#include <spikemine/version.hpp>

#include "analysis/report/report.hpp"
#include "analysis/tables.hpp"
#include "api/analyze.hpp"
#include "api/batch/checksum.hpp"
#include "api/batch/inputs.hpp"
#include "core/output_file.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "datasets/source.hpp"

namespace spikemine {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = "run.json";

/// Covers the names in a recording's folder too, as a file that is added changes what is read.
std::string settings_sha256(const analysis_request& request, const std::string& path) {
  const auto& [format, columns, variables, time_unit, sample_rate, keep] = request.reading;
  const auto& [min_delay, max_delay, alpha, min_effect, beam, excluded, after_triggers, controls, match, seed] =
      request.options;
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", version(), format, time_unit.value_or(0),
                  sample_rate.value_or(0), keep.from.value_or(-max_time), keep.to.value_or(max_time), min_delay,
                  max_delay, alpha, min_effect, beam, after_triggers, controls, match.value_or(0), seed);
  std::vector<std::string> names;
  std::error_code not_a_folder;
  for (const fs::path& each : fs::directory_iterator(path, not_a_folder)) {
    if (datasets::is_there(each) && !fs::is_directory(each, not_a_folder)) names.push_back(each.filename());
  }
  std::ranges::sort(names);
  for (const auto& list : {columns, variables, keep.channels, keep.exclude_channels, keep.wells, keep.units, names}) {
    text += '\n';
    for (const std::string& item : list) text += fmt::format("{}:{}", item.size(), item);
  }
  for (const auto [from, to] : excluded) text += fmt::format("\n{} {}", from, to);
  return sha256_of_text(text);
}

fs::path holder_of(const std::string& input) {
  std::error_code missing;
  const fs::path full = fs::absolute(input);
  return (fs::is_directory(full, missing) ? full : full.parent_path()).lexically_normal();
}

/// The name of a recording's file or folder, however its path was written.
std::string name_of(const std::string& input) {
  if (input == "-") return "standard input";
  return full_path(input).filename();
}

std::vector<std::string> paths_of(const std::string& input, std::span<const std::string> files) {
  std::vector<std::string> paths;
  for (const std::string& file : files) paths.push_back(holder_of(input) / file);
  return paths;
}

}  // namespace

void analysed_recording::take(analysis_result found, const analysis_options& options) {
  result = std::move(found);
  result.warnings.insert(result.warnings.begin(), record.warnings.begin(), record.warnings.end());
  record.warnings = result.warnings;
  record.wells = analysis::wells_table(result, options);
}

analysed_recording analyze_file(const std::string& path, const analysis_request& request, backend& where,
                                const execution& how) {
  const stopwatch watch;
  analysed_recording done{.record = {.input = path, .settings_sha256 = settings_sha256(request, path)}};
  execution reading = how;
  reading.on_warning = [&](std::string_view message) {
    done.record.warnings.emplace_back(message);
    where.host().warn(message);
  };
  const recording_file file = read_recording(path, request.reading, reading);
  const std::optional<std::string> of_files = sha256_of_files(file.files, where.host());
  done.record.input_sha256 = of_files ? *of_files : sha256_of_spikes(file.spikes);
  for (const std::string& each : of_files ? file.files : std::vector<std::string>())
    done.record.files.push_back(fs::absolute(each).lexically_normal().lexically_relative(holder_of(path)));
  done.read_seconds = watch.seconds();

  done.take(analyze_on(where, file.spikes, request.options), request.options);
  return done;
}

void write_result_folder(const fs::path& folder, const analysed_recording& done, const analysis_request& request,
                         job& host) {
  const stopwatch watch;
  prepare_folder(folder);
  const std::vector<std::string> inputs = paths_of(done.record.input, done.record.files);
  std::list<output_file> files;
  const auto write = [&](const char* name, const std::string& content) {
    host.check_stop();
    check_not_input(folder / name, inputs);
    check_not_input(folder / name, request.side_files);
    files.emplace_back(folder / name).write(content);
    files.back().flush();
  };
  write("sequences.csv", to_csv(analysis::sequences_table(done.result)));
  write("links.csv", to_csv(analysis::links_table(done.result)));
  write("artefacts.csv", to_csv(analysis::artefacts_table(done.result)));
  write("controls.csv", to_csv(analysis::controls_table(done.result)));
  write("network.graphml", analysis::to_graphml(done.result));
  const analysis::report_source source{name_of(done.record.input), request.command};
  write("report.html", analysis::report_html(done.result, request.options, source, host));
  write(record_name, to_json(done.record, {request.options_json, request.command, done.result.run, done.read_seconds,
                                           watch.seconds()}));
  // An earlier record must not vouch for a mixture of old and new files.
  std::error_code none_there;
  fs::remove(folder / record_name, none_there);
  for (output_file& file : files) file.commit();
}

std::optional<run_record> finished_in(const fs::path& folder, const std::string& path, const analysis_request& request,
                                      const job& host) {
  if (!std::ranges::all_of(result_names, [&](const char* name) { return datasets::is_there(folder / name); }))
    return std::nullopt;
  std::string text;
  std::ifstream file(folder / record_name);
  std::getline(file, text, '\0');
  std::optional<run_record> record = parse_run_record(text);
  const bool same = record && fs::path(record->input).filename() == fs::path(path).filename() &&
                    record->settings_sha256 == settings_sha256(request, path) &&
                    sha256_of_files(paths_of(path, record->files), host) == record->input_sha256;
  return same ? record : std::nullopt;
}

void check_folder(const fs::path& folder) {
  if (folder.empty() || folder == "-") throw input_error("-o must name a folder for the results");
  fs::path existing = fs::absolute(folder);
  while (!datasets::is_there(existing) && existing.has_relative_path()) existing = existing.parent_path();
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

}  // namespace spikemine
