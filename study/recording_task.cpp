#include "study/recording_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>
#include <spikemine/version.hpp>

#include "analysis/analyze.hpp"
#include "analysis/options.hpp"
#include "api/analyze.hpp"
#include "core/checksum.hpp"
#include "core/stopwatch.hpp"
#include "datasets/fingerprint.hpp"
#include "datasets/side_table.hpp"
#include "datasets/source.hpp"

namespace spikemine {
namespace study {
namespace {

namespace fs = std::filesystem;

fs::path holder_of(const std::string& input) {
  std::error_code missing;
  const fs::path full = fs::absolute(input);
  return (fs::is_directory(full, missing) ? full : full.parent_path()).lexically_normal();
}

/// The names in a recording's folder, as a file that is added changes what is read.
std::string listing_of(const std::string& path) {
  std::vector<std::string> names;
  std::error_code not_a_folder;
  for (const fs::path& each : fs::directory_iterator(path, not_a_folder)) {
    if (datasets::is_there(each) && !fs::is_directory(each, not_a_folder)) names.push_back(each.filename());
  }
  std::ranges::sort(names);
  std::string listing;
  for (const std::string& name : names) listing += name + '/';
  return listing;
}

}  // namespace

std::vector<std::string> side_files_of(const study_options& options) {
  std::vector<std::string> files;
  for (const auto& file : {options.exclude_times_file, options.layout_file}) {
    if (file) files.push_back(*file);
  }
  return files;
}

study_options checked(study_options options) {
  if (options.exclude_times_file) {
    for (const time_interval& each : read_intervals(*options.exclude_times_file))
      options.analysis.exclude_times.push_back(each);
  }
  analysis::check_options(options.analysis);
  return options;
}

recording_task::recording_task(std::string path, fs::path folder, study_options options)
    : path_(std::move(path)), folder_(std::move(folder)), options_(std::move(options)) {}

std::string recording_task::settings_sha256() const {
  return sha256_of_text(fmt::format("{}\n{}\n{}\n{}", version(), datasets::fingerprint(options_.reading),
                                    listing_of(path_), analysis::fingerprint(options_.analysis)));
}

std::optional<results::run_record> recording_task::finished(const job& host) const {
  std::optional<results::run_record> record = results::record_in(folder_, options_.analysis);
  if (!record || fs::path(record->input).filename() != fs::path(path_).filename()) return std::nullopt;
  if (record->settings_sha256 != settings_sha256()) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string& file : record->files) files.push_back(holder_of(path_) / file);
  return sha256_of_files(files, host) == record->input_sha256 ? record : std::nullopt;
}

void recording_task::analyze(backend& device, const execution& settings) {
  const stopwatch watch;
  key_ = {.settings_sha256 = settings_sha256()};
  std::vector<std::string> warnings;
  execution reading = settings;
  reading.on_warning = [&](std::string_view message) { device.host().warn(warnings.emplace_back(message)); };
  const recording_file file = read_recording(path_, options_.reading, reading);

  const std::optional<std::string> of_files = sha256_of_files(file.files, device.host());
  origin_ = {.input = path_,
             .sha256 = of_files ? *of_files : sha256_of_spikes(file.spikes),
             .command = options_.command,
             .options_json = options_.options_json,
             .files = side_files_of(options_)};
  for (const std::string& each : file.files) {
    origin_.files.push_back(each);
    if (of_files) key_.files.push_back(fs::absolute(each).lexically_normal().lexically_relative(holder_of(path_)));
  }
  done_.read_seconds = watch.seconds();

  done_.result = analyze_on(device, file.spikes, options_.analysis);
  done_.result.warnings.insert(done_.result.warnings.begin(), warnings.begin(), warnings.end());
}

results::run_record recording_task::write(job& host) const {
  return results::write_folder(host, folder_, done_.result, origin_, key_, done_.read_seconds);
}

}  // namespace study

file_analysis analyze_file(const std::string& path, const std::string& folder, const study_options& options,
                           const execution& settings) {
  if (options.layout_file) throw input_error("a layout is for a batch, which may have just one recording");
  study::recording_task task(path, folder, study::checked(options));
  results::check_folder(folder);
  backend device(settings);
  task.analyze(device, settings);
  const stopwatch watch;
  task.write(device.host());
  task.done().write_seconds = watch.seconds();
  return std::move(task.done());
}

}  // namespace spikemine
