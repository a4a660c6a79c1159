#pragma once

// From a table of wells to the answer of a study, as `spikemine compare` gives it. See docs/compare.md.

#include <optional>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>
#include <spikemine/table.hpp>

namespace spikemine {

/// The options of the command. Columns go by their headings, and what is empty was not given.
struct compare_options {
  std::string by;
  std::string control;
  std::vector<std::string> within;
  /// {"none"} declares the wells independent, whatever plates the table names.
  std::vector<std::string> block;
  std::string repeated;
  std::string baseline;
  std::string dose;
  std::vector<std::string> measures;
  /// Each is COLUMN=VALUE or COLUMN!=VALUE.
  std::vector<std::string> where;
  /// As in `read_options`.
  std::string encoding;
  /// The call, as the user would repeat it.
  std::string command;
};

struct comparison_result {
  /// What comparisons.csv holds.
  table comparisons;
  /// What doses.csv holds, if `dose` was given.
  std::optional<table> doses;
  /// The text of study.html.
  std::string html;
  /// A paragraph for a paper.
  std::string methods;
  /// For a person: what was taken for the plates, the control and the measures, and what was left out.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// Every file that was read. No result may replace one.
  std::vector<std::string> files;
  run_report run;
};

/// Compares the wells of a batch's folder, or of a text table with a row for each well.
comparison_result compare(const std::string& path, const compare_options& options, const execution& settings = {});

comparison_result compare(const table& wells, const compare_options& options, const execution& settings = {});

/// Writes the files of `spikemine compare`, which appear together, into a folder that is made if need be.
void save_comparison(const comparison_result& result, const std::string& folder);

}  // namespace spikemine
