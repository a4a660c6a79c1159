#include "cli/analyze.hpp"

#include <fmt/core.h>

#include <filesystem>

#include <spikemine/error.hpp>

#include "api/analyze.hpp"
#include "cli/findings_output.hpp"
#include "cli/measures_output.hpp"
#include "cli/recording_input.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

study_options study_options_in(const invocation& call) {
  const arguments& args = call.args();
  args.require("output", "name a folder for the results, such as -o results");
  study_options options{.reading = read_options_in(args),
                        .exclude_times_file = args.text("exclude-times"),
                        .layout_file = args.text("layout"),
                        .command = args.command_line(),
                        .options_json = call.options_json()};
  for (const auto& rule : analysis_option_rules()) {
    if (!args.given(rule.name)) continue;
    const std::string text = args.text(rule.name).value_or("");
    if (rule.parse(options.analysis, text)) continue;
    throw input_error(fmt::format("--{} is {}, but must be {}", rule.name, in_quotes(text), rule.bounds));
  }
  return options;
}

std::string in_folder(const invocation& call, const char* name) {
  return printable((std::filesystem::path(*call.args().text("output")) / name).string());
}

void analyze_one(invocation& call) {
  const study_options options = study_options_in(call);
  const file_analysis done =
      analyze_file(call.args().operands()[0], *call.args().text("output"), options, call.where());
  call.read_done(done.read_seconds);
  call.computed(done.result.run, done.write_seconds);
  for (const std::string& each : done.notes) call.note(each);
  write_findings(call, done.result);
  call.note(fmt::format("analysed {} {}; open {}", counted(done.result.spikes.size(), "spike"), call.time_and_device(),
                        in_folder(call, "report.html")));
}

void run_analyze(invocation& call) {
  if (!is_batch(call.args())) return analyze_one(call);
  analyze_batch(call, call.where(), &batch::run);
}

}  // namespace

bool is_batch(const arguments& args) {
  return args.operands().size() > 1 || args.given("layout") || is_collection(args.operands()[0]);
}

void analyze_batch(invocation& call, const execution& settings, const batch_runner& run) {
  const study_options options = study_options_in(call);
  batch work(call.args().operands(), *call.args().text("output"), options, settings);
  const std::optional<batch_summary> done = run(work);
  if (!done) return;
  call.computed(done->run);
  for (const std::string& each : done->notes) call.note(each);
  if (call.format() == result_format::json) {
    call.write_json([&](json_writer& json) {
      json.member("summary", done->summary);
      if (done->measures) json.member("measures", *done->measures);
    });
  } else {
    call.write_table("summary", done->summary);
    if (call.format() == result_format::table && done->measures)
      call.out().write("\n" + measures_in_brief(*done->measures));
  }
  call.note(fmt::format("{}{}; open {}", counted(done->recordings, "recording"),
                        done->skipped > 0 ? fmt::format(" ({} skipped, as finished before)", done->skipped) : "",
                        in_folder(call, "index.html")));
  if (done->failed == 0) return;
  call.finish();
  throw input_error(fmt::format("{} could not be analysed; {} says why", counted(done->failed, "recording"),
                                in_folder(call, "summary.csv")));
}

command analyze_command() {
  const option_list files{
      {"output", folder_value, "the folder for the results"},
      {"format", "table|csv|json", "of standard output; csv is the sequences, or the summary", "table"},
      {"layout", "FILE", "CSV of recording, well and columns of your own, to join into the summary"},
      {"exclude-times", "FILE", "leave out these intervals: a start and an end in seconds on each row"}};
  option_list analysis;
  for (const auto& rule : analysis_option_rules())
    analysis.push_back({rule.name, rule.value, rule.help, rule.text({})});
  return {.name = "analyze",
          .summary = "Measure each well, find its sequences and its network, and write a report",
          .operands = {"RECORDING..."},
          .options = {files, analysis, execution_options(), input_options()},
          .usual = {"output", "layout", "only", "well", "from", "to", "exclude-channels", "exclude-times"},
          .example = "spikemine analyze culture.csv -o results",
          .run = run_analyze};
}

}  // namespace spikemine::cli
