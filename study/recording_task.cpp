#include "study/recording_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <future>
#include <map>
#include <utility>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>
#include <spikemine/version.hpp>

#include "analysis/analyze.hpp"
#include "analysis/options.hpp"
#include "analysis/prepare.hpp"
#include "api/analyze.hpp"
#include "core/checksum.hpp"
#include "core/paths.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"
#include "datasets/fingerprint.hpp"
#include "datasets/source.hpp"
#include "study/exclusions.hpp"
#include "study/plate_maps.hpp"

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

/// `keep` without the names that `spikes` lacks, which go to `absent`. A list of what to keep of which nothing is there
/// stays as it is, to be refused.
selection without_absent(selection keep, const recording& spikes, std::vector<std::string>& absent) {
  const auto drop_absent = [&](std::vector<std::string>& names, std::string_view noun, auto is_there, bool may_empty) {
    if (!may_empty && std::ranges::none_of(names, is_there)) return;
    for (const std::string& name : names) {
      if (!is_there(name)) absent.push_back(fmt::format("{} {}", noun, in_quotes(name)));
    }
    std::erase_if(names, std::not_fn(is_there));
  };
  const auto has = [&](std::string channel::* field) {
    return [&spikes, field](const std::string& name) { return std::ranges::count(spikes.channels(), name, field) > 0; };
  };
  drop_absent(keep.channels, "channel", has(&channel::label), false);
  drop_absent(keep.exclude_channels, "channel", has(&channel::label), true);
  drop_absent(keep.units, "unit label", has(&channel::quality), false);
  drop_absent(
      keep.wells, "well", [&](const std::string& name) { return std::ranges::count(spikes.wells(), name) > 0; }, false);
  return keep;
}

}  // namespace

std::vector<std::string> side_files_of(const study_options& options) {
  std::vector<std::string> files;
  for (const auto& file : {options.exclude_times_file, options.layout_file}) {
    if (file) files.push_back(*file);
  }
  return files;
}

recording_task::recording_task(std::string path, const fs::path& folder, study_options options)
    : path_(std::move(path)), folder_(folder), options_(std::move(options)) {}

std::string recording_task::settings_sha256() const {
  return sha256_of_text(fmt::format("{}\n{}\n{}\n{}", version(), datasets::fingerprint(options_.reading),
                                    listing_of(path_), analysis::fingerprint(options_.analysis)));
}

std::optional<results::run_record> recording_task::finished(const job& host) const {
  std::optional<results::run_record> record = results::record_in(folder_.path(), options_.analysis);
  if (!record || fs::path(record->input).filename() != fs::path(path_).filename()) return std::nullopt;
  if (record->settings_sha256 != settings_sha256()) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string& file : record->files) files.push_back(holder_of(path_) / file);
  return sha256_of_files(files, host) == record->input_sha256 ? record : std::nullopt;
}

recording_file recording_task::read(const execution& settings, absent_names rule) {
  if (rule == absent_names::refuse) return read_recording(path_, options_.reading, settings);
  read_options whole = options_.reading;
  whole.keep = {};
  recording_file file = read_recording(path_, whole, settings);
  const selection keep = without_absent(options_.reading.keep, file.spikes, record_.absent);
  if (keep != selection()) file.spikes = select(file.spikes, keep);
  return file;
}

void recording_task::analyze(backend& device, const execution& settings, absent_names rule) {
  const stopwatch watch;
  record_ = {.settings_sha256 = settings_sha256()};
  std::vector<std::string> warnings;
  execution reading = settings;
  reading.on_warning = [&](std::string_view message) { device.host().warn(warnings.emplace_back(message)); };
  const recording_file file = read(reading, rule);
  record_.read_as = fmt::format("{} ({}), with times in {}", file.format, file.columns, file.time_unit);
  record_.plate_map = plate_map_of(file);
  done_.read_seconds = watch.seconds();
  device.host().renew_memory_budget();

  // One thread takes as long over the checksum as all took over reading, so it runs beside the analysis.
  auto checksum = std::async(std::launch::async | std::launch::deferred,
                             [&] { return sha256_of_files(file.files, device.host()); });
  done_.result = analyze_on(device, file.spikes, options_.analysis);
  const std::optional<std::string> of_files = checksum.get();
  origin_ = {.input = path_,
             .sha256 = of_files ? *of_files : sha256_of_spikes(file.spikes),
             .command = options_.command,
             .options_json = options_.options_json,
             .files = side_files_of(options_)};
  for (const std::string& each : file.files) {
    origin_.files.push_back(each);
    if (of_files) record_.files.push_back(fs::absolute(each).lexically_normal().lexically_relative(holder_of(path_)));
  }
  done_.result.warnings.insert(done_.result.warnings.begin(), warnings.begin(), warnings.end());
  const time_interval extent = analysis::extent_of(file.spikes, options_.analysis);
  record_.excluded_seconds = in_seconds(extent.to - extent.from - done_.result.duration);
}

results::run_record recording_task::write(job& host) const {
  return results::write_folder(host, folder_, done_.result, origin_, record_, done_.read_seconds);
}

void recording_task::mark_stale(const job& host) const {
  std::vector<std::string> inputs = side_files_of(options_);
  inputs.push_back(path_);
  if (!results::mark_results_stale(folder_, inputs)) return;
  host.warn(fmt::format("the earlier results in {} now end in {}", printable(folder_.path().string()),
                        results::stale_ending));
}

std::vector<std::string> notes_on(std::span<const results::run_record> records) {
  constexpr std::size_t most_readings = 5;
  std::map<std::string, std::size_t> readings;
  double excluded_seconds = 0;
  for (const results::run_record& each : records) {
    if (!each.read_as.empty()) ++readings[each.read_as];
    excluded_seconds += each.excluded_seconds;
  }
  std::vector<std::string> notes;
  for (const auto& [reading, count] : readings)
    notes.push_back(
        fmt::format("read {}as {}", records.size() > 1 ? counted(count, "recording") + " " : "", printable(reading)));
  if (notes.size() > most_readings) notes.assign(1, "each recording's run.json says how it was read");
  if (excluded_seconds > 0)
    notes.push_back(fmt::format("left out {:.6g} s{}", excluded_seconds, records.size() > 1 ? " in all" : ""));
  return notes;
}

}  // namespace study

file_analysis analyze_file(const std::string& path, const std::string& folder, const study_options& options,
                           const execution& settings) {
  if (options.layout_file) throw input_error("a layout is for a batch, which may have just one recording");
  analysis::check_options(options.analysis);
  const study::batch_input input{path, full_path(path.empty() ? "." : path).filename()};
  const study::exclusion_plan exclusions(options, {&input, 1});
  study::recording_task task(path, folder, exclusions.applied(options, input));
  // Some three million spikes as text, on which the GPU is faster unless they are spread over many wells.
  constexpr std::uint64_t gpu_file_bytes = 48 << 20;
  backend device(settings, backend::reach::one_device, {path, gpu_file_bytes});
  for (const std::string& each : exclusions.warnings()) device.host().warn(each);
  try {
    task.analyze(device, settings, study::recording_task::absent_names::refuse);
    file_analysis& done = task.done();
    done.result.warnings.insert(done.result.warnings.begin(), exclusions.warnings().begin(),
                                exclusions.warnings().end());
    const stopwatch watch;
    const results::run_record record = task.write(device.host());
    done.write_seconds = watch.seconds();
    done.notes = study::notes_on({&record, 1});
    done.notes.insert(done.notes.begin(), exclusions.notes().begin(), exclusions.notes().end());
    return std::move(done);
  } catch (const interrupted&) {
    throw;
  } catch (const std::exception&) {
    device.await_gpu();  // one that is missing is no fault of the earlier results
    task.mark_stale(device.host());
    throw;
  }
}

}  // namespace spikemine
