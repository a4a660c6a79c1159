#pragma once

// From files to folders of results, as `spikemine analyze` makes them. See docs/analyze.md.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>
#include <spikemine/findings.hpp>
#include <spikemine/recording_file.hpp>
#include <spikemine/table.hpp>

namespace spikemine {

/// What is asked of every recording.
struct study_options {
  read_options reading;
  analysis_options analysis;
  /// A table of intervals to leave out, besides `analysis.exclude_times`.
  std::optional<std::string> exclude_times_file;
  /// For a batch: a table of recording, well and columns of one's own.
  std::optional<std::string> layout_file;
  /// Those of `provenance`.
  std::string command;
  std::string options_json = "{}";
};

struct file_analysis {
  /// Its warnings include those of the reader.
  analysis_result result;
  double read_seconds = 0;
  double write_seconds = 0;
  /// For a person: which columns were taken, and how much time was left out.
  std::vector<std::string> notes;
};

/// Reads and analyses one recording, and writes its results into `folder`. If that fails, earlier results there
/// gain the ending .stale.
file_analysis analyze_file(const std::string& path, const std::string& folder, const study_options& options = {},
                           const execution& settings = {});

/// Whether `path` is a folder of recordings, and not one recording kept in several files.
bool is_collection(const std::string& path);

struct batch_summary {
  /// What summary.csv holds.
  table summary;
  /// What measures.csv holds, if that step ran.
  std::optional<table> measures;
  std::size_t recordings = 0;
  /// Those that an earlier run had finished, and those whose row says why they could not be analysed.
  std::size_t skipped = 0;
  std::size_t failed = 0;
  /// The device in use, with the seconds of all the recordings that this process did.
  run_report run;
  /// For a person: what was passed over, which columns were taken, and how much time was left out.
  std::vector<std::string> notes;
};

/// Many recordings analysed alike: a folder of results for each, beside summary.csv, measures.csv and index.html.
class batch {
 public:
  /// Finds the recordings among files and collections, and checks the layout against them. Writes nothing.
  batch(std::span<const std::string> paths, const std::string& folder, const study_options& options = {},
        const execution& settings = {});
  batch(const batch&) = delete;
  batch& operator=(const batch&) = delete;
  ~batch();

  /// Does every recording that is not done yet, and writes the batch's own files.
  batch_summary run();

  // The rest is `run` in pieces, for sharing the recordings among processes that each have a batch like this one.

  std::vector<std::string> paths() const;

  /// Keeps other runs out of the folder, and marks its summary as stale. The process that is to `finish` calls it
  /// first.
  void start();

  /// Does one of `paths`, and gives a text for `finish`. Throws only for what would stop the others too, such as a full
  /// disk.
  std::string process(std::size_t index);

  /// Takes the text of each of `paths`, in their order.
  batch_summary finish(std::span<const std::string> outcomes);

 private:
  class work;
  std::unique_ptr<work> work_;
};

}  // namespace spikemine
