#include "cli/invocation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include <spikemine/error.hpp>

#include "cli/console.hpp"
#include "core/run_json.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

namespace fs = std::filesystem;

constexpr unsigned most_threads = 4096;

bool same_destination(const std::string& a, const std::string& b) {
  std::error_code ignored;
  const auto resolved = [&](const std::string& path) { return fs::weakly_canonical(fs::absolute(path), ignored); };
  return a == "-" || b == "-" ? a == b : a != "/dev/null" && resolved(a) == resolved(b);
}

result_format choose_format(const arguments& args, const output_file& out) {
  if (const auto name = args.text("format")) {
    return *name == "json" ? result_format::json : *name == "csv" ? result_format::csv : result_format::table;
  }
  if (out.is_terminal()) return result_format::table;
  return lower_case(args.text("output").value_or("")).ends_with(".json") ? result_format::json : result_format::csv;
}

}  // namespace

invocation::invocation(arguments parsed) : args_(std::move(parsed)), inputs_(args_.operands()) {
  const auto output = std::ranges::find(args_.declared(), "output", &option::name);
  const bool to_folder = output != args_.declared().end() && output->value == folder_value;
  format_ = choose_format(args_, create(to_folder ? "-" : args_.text("output").value_or("-")));
  to_terminal_ = files_.front().is_terminal();
}

output_file& invocation::out() {
  if (to_terminal_) clear_progress();
  return files_.front();
}

execution invocation::where() const {
  const std::string device = args_.text("device").value_or("auto");
  execution options;
  if (device != "auto") options.device = device == "gpu" ? device_choice::gpu : device_choice::cpu;
  if (device == "both") options.device = device_choice::both;
  options.threads = args_.integer("threads", 1, most_threads).value_or(0);
  options.memory_limit = args_.bytes("memory-limit").value_or(0);
  if (!args_.given("quiet")) {
    options.on_progress = show_progress;
    options.on_warning = [](std::string_view message) { tell(fmt::format("warning: {}", message)); };
  }
  return options;
}

output_file& invocation::create(const std::string& path) {
  if (path.empty()) throw input_error("the name of an output file is empty");
  check_not_input(path, inputs_);
  if (std::ranges::any_of(outputs_, [&](const std::string& other) { return same_destination(path, other); })) {
    throw input_error(fmt::format("two results would go to {}; give each a file of its own",
                                  path == "-" ? "standard output" : printable(path)));
  }
  outputs_.push_back(path);
  return files_.emplace_back(path);
}

void invocation::protect(const std::string& input) {
  for (const std::string& output : outputs_) check_not_input(output, {&input, 1});
  inputs_.push_back(input);
}

std::size_t invocation::rows_to_show(std::size_t rows, std::size_t screenful) const {
  return format_ == result_format::table && to_terminal_ ? std::min(rows, screenful) : rows;
}

void invocation::read_done(std::optional<double> seconds) {
  read_seconds_ = seconds.value_or(phase_.lap());
  clear_progress();
}

void invocation::computed(run_report report, double write_seconds) {
  write_seconds_ = write_seconds;
  report_ = std::move(report);
  clear_progress();
  phase_.lap();
}

void invocation::write_json(const std::function<void(json_writer&)>& write_members) {
  json_writer json = json_into(out());
  json.begin_object();
  write_members(json);
  const run_details details{.operands = args_.operands(),
                            .options_json = options_json(),
                            .read_seconds = read_seconds_,
                            .write_seconds = write_seconds_ + phase_.seconds()};
  json.key("run").raw(run_json(report_, details)).end();
}

std::string invocation::options_json() const {
  return json_text([&](json_writer& json) {
    json.begin_object();
    for (const option& each : args_.declared()) {
      const std::vector<std::string> values = args_.all(each.name);
      if (each.value.empty()) {
        if (each.name != "help") json.member(each.name, args_.given(each.name));
      } else if (!values.empty() && each.repeatable) {
        json.member(each.name, values);
      } else if (!values.empty()) {
        json.member(each.name, values[0]);
      }
    }
    json.end();
  });
}

void invocation::write_table(std::string_view key, table rows) {
  if (format_ == result_format::json) return write_json([&](json_writer& json) { json.member(key, rows); });
  if (format_ == result_format::csv) return out().write(to_csv(rows));
  const std::size_t total = rows.rows.size();
  rows.rows.resize(rows_to_show(total));
  out().write(to_text(rows));
  write_rows_left_out(total - rows.rows.size());
}

void invocation::write_rows_left_out(std::size_t rows) {
  if (rows > 0) out().write(fmt::format("... and {}; -o FILE or a pipe gets them all\n", counted(rows, "more row")));
}

void invocation::note(std::string_view message) {
  if (args_.given("quiet")) return;
  out().flush();
  tell(message);
}

std::string invocation::time_and_device() const {
  const double seconds = report_.compute_seconds;
  const std::string time = seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
  if (report_.device == "both") {
    return fmt::format("in {} on the GPU ({}) and the CPU, which counted {:.0f}%", time, report_.device_name,
                       100 * report_.cpu_share);
  }
  return report_.device == "gpu" ? fmt::format("in {} on the GPU ({})", time, report_.device_name)
                                 : fmt::format("in {} on the CPU ({})", time, counted(report_.threads, "thread"));
}

void invocation::finish() {
  clear_progress();
  for (output_file& file : files_) file.flush();
  for (output_file& file : files_) file.commit();
}

}  // namespace spikemine::cli
