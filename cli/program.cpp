#include "cli/program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include <spikemine/error.hpp>
#include <spikemine/version.hpp>

#include "cli/console.hpp"
#include "cli/exit_status.hpp"
#include "cli/invocation.hpp"
#include "cli/signals.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

void print_result(std::string_view text) {
  output_file out("-");
  out.write(text);
  out.commit();
}

/// The commands whose names start with `group`, such as "snp ".
std::vector<command> commands_in(std::span<const command> all, const std::string& group) {
  std::vector<command> found;
  for (const command& each : all) {
    if (each.name.starts_with(group)) found.push_back(each);
  }
  return found;
}

std::string_view summary_of(const std::string& group) {
  if (group == "snp ") return "Simulate and explore Spiking Neural P systems";
  if (group == "bench ") return "Measure speed and accuracy";
  return "Analyse spikes from multi-electrode arrays, and simulate Spiking Neural P systems";
}

constexpr std::string_view first_steps = R"(Start with:
  spikemine info plate.csv                                 check how a recording is read
  spikemine analyze plate.csv -o results                   then open results/report.html
  spikemine analyze plates -o screen --layout groups.csv   a folder of recordings, with each well's treatment
  spikemine compare screen --by treatment -o study         did the drug change anything?
  spikemine snp run model.pli                              run an SN P system

)";

std::string overview(std::span<const command> all, const std::string& group) {
  const std::vector<command> commands = commands_in(all, group);
  const bool is_whole_program = group.empty() && all.size() > 1;
  std::string text =
      fmt::format("{}.\n\nUsage: spikemine {}COMMAND [options]; every command has --help\n\n{}Commands:\n",
                  summary_of(group), group, is_whole_program ? first_steps : "");
  for (const command& each : commands) text += fmt::format("  {:<17}{}\n", each.name, each.summary);
  return is_whole_program ? text : text + fmt::format("\nExample:\n  {}\n", commands.front().example);
}

void dispatch(std::span<const command> all, std::span<const std::string> words) {
  if (!words.empty() && words[0] == "--version") return print_result(fmt::format("spikemine {}\n", version()));
  const bool grouped = !words.empty() && !commands_in(all, words[0] + " ").empty();
  const std::string group = grouped ? words[0] + " " : "";
  if (grouped) words = words.subspan(1);
  if (words.empty()) throw input_error("a command is missing\n\n" + std::string(trim(overview(all, group))));
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return print_result(overview(all, group));

  const std::string name = group + words[0];
  const auto called = std::ranges::find(all, name, &command::name);
  if (called == all.end()) {
    std::vector<std::string> names;
    for (const command& each : all) names.push_back(each.name);
    const std::string hint = did_you_mean(name, names);
    throw input_error(fmt::format("unknown command {}{}", in_quotes(name), hint.empty() ? "; see --help" : hint));
  }
  arguments parsed(*called, words.subspan(1));
  if (parsed.given("help")) return print_result(help_for(*called));
  invocation call(std::move(parsed));
  called->run(call);
  call.finish();
}

/// The next file to be opened would take the number of a standard stream that is closed, and get what is meant for it.
/// Input and output are opened the wrong way round, so that using them still fails.
void hold_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) >= 0) continue;
    if (open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY) != stream)
      throw input_error("a standard stream is closed; redirect it to a file");
  }
}

int fail(int status, std::string_view message) {
  tell(fmt::format("spikemine: {}", message));
  return status;
}

}  // namespace

int run_program(std::span<const command> commands, std::span<const std::string> words) {
  try {
    hold_closed_streams();
    handle_signals();
    dispatch(commands, words);
    return 0;
  } catch (const exit_status& answer) {
    return answer.status;
  } catch (const input_error& failure) {
    return fail(2, failure.what());
  } catch (const error& failure) {
    return fail(3, failure.what());
  } catch (const std::bad_alloc&) {
    return fail(3, "out of memory; lower --memory-limit, or ask for less");
  } catch (const std::exception& failure) {
    return fail(1, fmt::format("internal error: {}; please report it", failure.what()));
  }
}

}  // namespace spikemine::cli
