#include <spikemine/study.hpp>

#include <fmt/core.h>
#include <malloc.h>

#include <list>
#include <map>
#include <new>
#include <set>

#include <spikemine/error.hpp>

#include "analysis/options.hpp"
#include "analysis/step.hpp"
#include "core/output_file.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "results/index.hpp"
#include "study/exclusions.hpp"
#include "study/index_wells.hpp"
#include "study/inputs.hpp"
#include "study/layout.hpp"
#include "study/plate_maps.hpp"
#include "study/recording_task.hpp"
#include "study/summary.hpp"

namespace spikemine {
namespace {

namespace fs = std::filesystem;
using namespace study;
using analysis::well_status;

// An outcome is one of these letters, and then a record.
constexpr char done_now = 'n';
constexpr char done_before = 'b';

found_inputs inputs_beside(std::span<const std::string> paths, const fs::path& folder, const study_options& options) {
  analysis::check_options(options.analysis);
  results::check_folder(folder);
  std::vector<std::string> not_inputs = side_files_of(options);
  not_inputs.push_back(folder);
  found_inputs found = list_inputs(paths, not_inputs, options.reading.encoding);
  // A folder of results must not be a recording's own, as it would be in `analyze . -o .`.
  for (const batch_input& each : found.recordings) check_not_input(folder / each.folder, std::span(&each.path, 1));
  return found;
}

/// A misspelt name must not pass for a channel that is silent everywhere.
void check_selection(std::span<const results::run_record> records) {
  std::map<std::string, std::size_t> lacking;
  std::size_t analysed = 0;
  for (const results::run_record& each : records) {
    analysed += has_status(each.wells(), 0, well_status::error) ? 0 : 1;
    for (const std::string& name : std::set(each.absent.begin(), each.absent.end())) ++lacking[name];
  }
  for (const auto& [name, count] : lacking) {
    if (count == analysed) throw input_error(fmt::format("no recording has the {}; check the selection", name));
  }
}

/// Without `recording` and `well`.
table only_values(const table& measures) {
  std::vector<std::string> names;
  for (const column& each : std::span(measures.columns).subspan(2)) names.push_back(each.name);
  return with_columns(measures, names);
}

}  // namespace

class batch::work {
 public:
  work(std::span<const std::string> paths, fs::path folder, const study_options& options, const execution& settings)
      : folder_(std::move(folder)),
        options_(options),
        found_(inputs_beside(paths, folder_, options_)),
        inputs_(found_.recordings),
        exclusions_(options_, inputs_),
        settings_(naming_the_recording(settings)),
        device_(settings_) {
    if (options_.layout_file) layout_.emplace(*options_.layout_file, options_.reading.encoding, inputs_);
    for (const std::string& name : batch_file_names()) {
      check_not_input(folder_ / name, side_files_of(options_));
      check_not_input(folder_ / name, paths);
    }
  }

  std::span<const batch_input> inputs() const { return inputs_; }

  void start() {
    if (lock_) return;
    lock_.emplace(folder_);
    std::error_code unreadable;
    if (fs::exists(folder_ / "summary.csv", unreadable) && fs::exists(folder_ / "index.html", unreadable))
      results::mark_stale(*lock_, batch_file_names(), {});
  }

  std::string process(std::size_t index) {
    current_ = index;
    recording_task task(inputs_[index].path, folder_ / inputs_[index].folder,
                        exclusions_.applied(options_, inputs_[index]));
    device_.host().progress("reading");
    if (const auto record = task.finished(device_.host())) {
      for (const std::string& each : record->warnings) device_.host().warn(each);
      return done_before + to_json(*record);
    }
    malloc_trim(0);  // what the last recording left behind must not add to this one's peak

    if (const auto reason = failure_of(task)) {
      device_.host().warn(*reason);
      task.mark_stale(device_.host());
      return done_now + results::to_json({.tables = {analysis::failure_table(*reason)}});
    }
    const double earlier_seconds = run_.compute_seconds;
    run_ = task.done().result.run;
    run_.compute_seconds += earlier_seconds;
    return done_now + to_json(task.write(device_.host()));
  }

  batch_summary finish(std::span<const std::string> outcomes) {
    current_.reset();
    start();
    batch_summary result{.recordings = inputs_.size(), .run = run_};
    results::batch_index index{.command = options_.command};
    const std::vector<results::run_record> records = records_in(outcomes);
    check_selection(records);
    result.notes = notes_for(records);
    for (std::size_t i = 0; i < records.size(); ++i) {
      const table& wells = records[i].wells();
      const bool failed = has_status(wells, 0, well_status::error);
      result.failed += failed ? 1 : 0;
      result.skipped += outcomes[i][0] == done_before ? 1 : 0;
      index.folders.insert(index.folders.end(), wells.rows.size(), failed ? "" : inputs_[i].folder);
    }
    result.summary = index.wells = gathered("wells", inputs_, records);
    if (analysis::declared_table_named("measures").is_made(options_.analysis)) {
      result.measures = gathered("measures", inputs_, records);
      append_columns(index.wells, only_values(*result.measures));
    }
    table described = plate_map_columns(records);
    if (layout_) {
      const table own = layout_->columns_for(result.summary);
      append_columns(result.summary, own);
      described = overridden_by(std::move(described), own);
    }
    append_columns(index.wells, described);
    if (result.measures) append_columns(*result.measures, described);
    describe_wells(index, described.columns.size());
    index.warnings = warnings_for(result.summary);
    for (const std::string& each : index.warnings) device_.host().warn(each);
    write_files(result, index);
    return result;
  }

 private:
  std::optional<std::string> failure_of(recording_task& task) {
    try {
      task.analyze(device_, settings_, recording_task::absent_names::record);
      return std::nullopt;
    } catch (const input_error& failure) {
      return failure.what();
    } catch (const limit_error& failure) {
      return failure.what();
    } catch (const std::bad_alloc&) {
      return "out of memory";
    }
  }

  std::vector<results::run_record> records_in(std::span<const std::string> outcomes) const {
    std::vector<results::run_record> records;
    for (const std::string& each : outcomes) {
      auto record = each.empty() ? std::nullopt : results::parse_run_record(each.substr(1));
      if (record) records.push_back(std::move(*record));
    }
    if (records.size() == inputs_.size() && outcomes.size() == inputs_.size()) return records;
    throw input_error("a batch is finished with the text that `process` gave for each of its recordings");
  }

  std::vector<std::string> notes_for(std::span<const results::run_record> records) const {
    std::vector<std::string> notes = found_.notes;
    notes.insert(notes.end(), exclusions_.notes().begin(), exclusions_.notes().end());
    if (layout_) notes.push_back(layout_->note());
    for (std::string& each : notes_on(records)) notes.push_back(std::move(each));
    return notes;
  }

  std::vector<std::string> warnings_for(const table& summary) const {
    std::vector<std::string> warnings;
    if (analysis::runs(options_.analysis, "links")) warnings = comparison_warnings(summary);
    warnings.insert(warnings.end(), exclusions_.warnings().begin(), exclusions_.warnings().end());
    if (layout_) warnings.insert(warnings.end(), layout_->warnings().begin(), layout_->warnings().end());
    return warnings;
  }

  void write_files(const batch_summary& result, const results::batch_index& index) const {
    std::list<output_file> files;
    files.emplace_back(folder_ / "summary.csv").write(to_csv(result.summary));
    if (result.measures) files.emplace_back(folder_ / "measures.csv").write(to_csv(*result.measures));
    files.emplace_back(folder_ / "index.html").write(index_html(index));
    for (output_file& file : files) file.flush();
    for (output_file& file : files) file.commit();
    results::remove_stale(*lock_, batch_file_names());
  }

  execution naming_the_recording(execution settings) const {
    if (settings.on_progress) {
      settings.on_progress = [this, show = settings.on_progress](std::string_view line) {
        show(current_ ? fmt::format("{} of {}, {}: {}", *current_ + 1, inputs_.size(),
                                    printable(inputs_[*current_].name), line)
                      : line);
      };
    }
    if (settings.on_warning) {
      settings.on_warning = [this, warn = settings.on_warning](std::string_view message) {
        const std::string name = current_ ? printable(inputs_[*current_].name) : "";
        warn(message.find(name) == std::string::npos ? fmt::format("{}: {}", name, message) : message);
      };
    }
    return settings;
  }

  fs::path folder_;
  study_options options_;
  found_inputs found_;
  std::span<const batch_input> inputs_;
  exclusion_plan exclusions_;
  std::optional<results::folder_lock> lock_;
  std::optional<experiment_layout> layout_;
  std::optional<std::size_t> current_;
  execution settings_;
  backend device_;
  run_report run_{.device = "cpu"};
};

batch::batch(std::span<const std::string> paths, const std::string& folder, const study_options& options,
             const execution& settings)
    : work_(std::make_unique<work>(paths, folder, options, settings)) {}

batch::~batch() = default;

batch_summary batch::run() {
  start();
  std::vector<std::string> outcomes;
  for (std::size_t index = 0; index < work_->inputs().size(); ++index) outcomes.push_back(process(index));
  return finish(outcomes);
}

std::vector<std::string> batch::paths() const {
  std::vector<std::string> all;
  for (const batch_input& each : work_->inputs()) all.push_back(each.path);
  return all;
}

void batch::start() { work_->start(); }

std::string batch::process(std::size_t index) {
  if (index >= work_->inputs().size()) throw input_error(fmt::format("the batch has no recording number {}", index));
  return work_->process(index);
}

batch_summary batch::finish(std::span<const std::string> outcomes) { return work_->finish(outcomes); }

}  // namespace spikemine
