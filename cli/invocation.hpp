#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include <spikemine/execution.hpp>

#include "cli/arguments.hpp"
#include "core/json_writer.hpp"
#include "core/output_file.hpp"
#include "core/stopwatch.hpp"
#include "core/table.hpp"

namespace spikemine::cli {

inline json_writer json_into(output_file& file) {
  return {[&file](std::string_view text) { file.write(text); }, /*in_lines=*/true};
}

enum class result_format { table, csv, json };

/// One run of a command: its arguments, its clock and its output files, which appear together when it succeeds.
///
/// A command reads its input, calls `read_done`, computes, calls `computed`, and writes to `out`.
class invocation {
 public:
  /// Opens --output at once, so that a bad path is refused before any work is done.
  explicit invocation(arguments parsed);

  const arguments& args() const { return args_; }

  /// From `execution_options`, with progress and warnings led to standard error.
  execution where() const;

  result_format format() const { return format_; }

  /// --output, or standard output. On a terminal, the progress line makes way for it.
  output_file& out();

  /// A further output. Refused if it is an input or another output.
  output_file& create(const std::string& path);

  /// Names an input that is not an operand, so that no output replaces it.
  void protect(const std::string& input);

  /// How many of `rows` a table shows: a screenful on a terminal, otherwise all.
  std::size_t rows_to_show(std::size_t rows, std::size_t screenful = 20) const;

  /// `seconds` if the reading was timed elsewhere.
  void read_done(std::optional<double> seconds = {});
  /// `write_seconds` if some results were written already.
  void computed(run_report report, double write_seconds = 0);

  /// The options in force, as a JSON object.
  std::string options_json() const;

  /// Writes the JSON result: the members that `write_members` adds, then `run`.
  void write_json(const std::function<void(json_writer&)>& write_members);

  /// Writes a table in the format asked for; as JSON it is the member `key`.
  void write_table(std::string_view key, table rows);

  /// Says, below a table, that `rows` more were left out.
  void write_rows_left_out(std::size_t rows);

  /// A line for the user on standard error, unless --quiet.
  void note(std::string_view message);

  /// "in 6.1 ms on the GPU (NVIDIA H100)", for a note.
  std::string time_and_device() const;

  /// Puts every output in place.
  void finish();

 private:
  arguments args_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::list<output_file> files_;
  result_format format_;
  bool to_terminal_ = false;
  stopwatch phase_;
  double read_seconds_ = 0;
  double write_seconds_ = 0;
  run_report report_{.device = "cpu"};
};

}  // namespace spikemine::cli
