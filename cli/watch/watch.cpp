#include <fmt/core.h>

#include <filesystem>

#include <spikemine/error.hpp>
#include <spikemine/read.hpp>

#include "api/watch/event_lines.hpp"
#include "cli/console.hpp"
#include "cli/recording_input.hpp"
#include "cli/search_options.hpp"
#include "cli/signals.hpp"
#include "cli/watch/page_server.hpp"
#include "cli/watch/terminal_view.hpp"
#include "core/csv.hpp"
#include "core/number_text.hpp"
#include "core/text.hpp"
#include "datasets/live/replay.hpp"

namespace spikemine::cli {
namespace {

watch_options read_watch_options(const arguments& args) {
  watch_options options{.search = read_mine_options(args),
                        .window = *args.duration("window", second),
                        .every = *args.duration("every", second),
                        .max_lateness = *args.duration("max-lateness", millisecond),
                        .record = args.text("record").value_or("")};
  if (args.given("record") && options.record.empty()) throw input_error("the name of the --record file is empty");
  for (const std::string& text : args.all("episode")) options.episodes.emplace_back(without_formula_guard(text));
  return options;
}

/// Nothing for "max".
std::optional<double> replay_speed(const arguments& args) {
  const std::string text = *args.text("replay");
  if (text == "max") return std::nullopt;
  if (const std::optional<double> speed = parse_finite(text); speed && *speed >= 1e-3 && *speed <= 1e6) return speed;
  throw input_error(fmt::format("--replay is {}, but must be max, or a speed from 0.001 to 1e6", in_quotes(text)));
}

std::unique_ptr<datasets::live_source> open_replay(const arguments& args, const watch_options& options,
                                                   const execution& settings) {
  const std::optional<double> speed = replay_speed(args);
  const std::string& path = args.operands()[0];
  const read_options reading = read_options_in(args);
  std::optional<recording> spikes =
      datasets::channels_if_streamable(path, reading, options.max_lateness, settings.stop);
  const bool is_streamed = spikes.has_value();
  if (!is_streamed) spikes = read_recording(path, reading, settings).spikes;
  clear_progress();
  for (const std::string& text : options.episodes) parse_episode(text, *spikes);  // it refuses an unknown channel
  auto source = is_streamed ? datasets::follow_table(path, reading, settings.on_warning, datasets::at_end_of_file::stop)
                            : datasets::source_of(*std::move(spikes));
  return speed ? datasets::paced(std::move(source), *speed) : std::move(source);
}

std::unique_ptr<datasets::live_source> open_source(const arguments& args, const watch_options& options,
                                                   const execution& settings) {
  const std::string& name = args.operands()[0];
  if (name.starts_with("tcp://")) {
    if (args.given("replay")) throw input_error("--replay is for a finished recording; leave it out for tcp://");
    return datasets::subscribe_to_open_ephys(name, read_options_in(args), settings.on_warning);
  }
  if (args.given("replay")) return open_replay(args, options, settings);
  return datasets::follow_table(name, read_options_in(args), settings.on_warning);
}

void note_totals(invocation& call, const watch_totals& totals) {
  std::string text = fmt::format("{} received", counted(totals.spikes, "spike"));
  if (totals.spikes_left_out > 0) text += fmt::format(", {} of them left out", with_commas(totals.spikes_left_out));
  if (totals.windows_missed > 0) text += fmt::format("; {} skipped", counted(totals.windows_missed, "window"));
  call.note(text);
}

void run_watch(invocation& call) {
  const arguments& args = call.args();
  const std::string& name = args.operands()[0];
  const watch_options options = read_watch_options(args);
  const auto port = args.integer("serve", 0, 65'535);
  if (!options.record.empty()) check_not_input(options.record, args.operands());

  output_file& out = call.out();
  line_writer lines([&](std::string_view text) {
    out.write(text);
    out.flush();
  });
  watch_handlers handlers;
  if (!out.is_terminal()) handlers = as_json_lines([&](std::string_view line) { lines.write(line); });
  watch_extras extras{.keep = read_options_in(args).keep};
  const auto board = std::make_shared<watch_board>(name == "-" ? "standard input" : printable(name), options);
  if (out.is_terminal() || port) board->listen(handlers, extras);

  execution settings = call.where();
  settings.on_warning = handlers.on_warning;
  const auto source = open_source(args, options, settings);
  if (port) call.note(fmt::format("the page is at http://127.0.0.1:{}/", serve_page(board, static_cast<int>(*port))));
  settings.stop = stop_on_signal();
  stream_watcher watcher(options, std::move(handlers), settings, std::move(extras));
  if (std::error_code ignored; !args.given("replay") && std::filesystem::is_regular_file(name, ignored))
    call.note(fmt::format("following {} until Ctrl-C; for a finished recording, pass --replay max", printable(name)));
  try {
    std::optional<terminal_view> view;
    if (out.is_terminal()) view.emplace(*board, out);
    watcher.watch(*source);
  } catch (const interrupted&) {  // NOLINT(bugprone-empty-catch): this is how a live source ends
  }
  note_totals(call, watcher.totals());
  leave_if_signalled();
}

}  // namespace

command watch_command() {
  const option_list own{
      {"window", "TIME", "how much of the past each refresh mines", "60s"},
      {"every", "TIME", "windows end at the multiples of this, on the recording's clock", "1s"},
      {"episode", "EPISODE", "report each occurrence of this at once, as 'A (0,5] B'; repeat for several", "", true},
      {"max-lateness", "TIME", "how far a spike may be behind the newest; results wait this long", "50ms"},
      {"replay", "SPEED", "play a finished recording at this many times real time, or at max"},
      {"record", "FILE", "keep every spike received in this new CSV file"},
      {"serve", "PORT", "show a page at http://127.0.0.1:PORT/; 0 takes any free port"}};
  return {.name = "watch",
          .summary = "Mine a running experiment: -, a pipe, a growing CSV file or tcp://HOST:PORT",
          .operands = {"SOURCE"},
          .options = {search_options(""), own, engine_options(most_watched_episodes), sharing_execution_options(),
                      input_options()},
          .usual = {"gap", "min-count", "window", "episode", "record", "serve"},
          .example = "spikemine generate culture | spikemine watch - --replay 10 --gap 0:5 --min-count 30",
          .run = run_watch};
}

}  // namespace spikemine::cli
