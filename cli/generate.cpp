#include <fmt/core.h>

#include <filesystem>

#include <spikemine/error.hpp>
#include <spikemine/generate.hpp>

#include "cli/recording_input.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

constexpr int planted_format_version = 1;

synthetic_recording generate(const std::string& kind, std::uint64_t seed, const arguments& args) {
  if (kind == "culture") {
    culture_options options{.seed = seed};
    options.channels = args.integer("channels", 2, recording::max_channels).value_or(options.channels);
    options.duration = args.duration("duration", second).value_or(options.duration);
    return generate_culture(options);
  }
  if (kind != "sym26") throw input_error(fmt::format("cannot generate {}; choose sym26 or culture", in_quotes(kind)));
  if (args.given("channels") || args.given("duration")) {
    throw input_error("sym26 always has 26 channels and lasts 60 s; --channels and --duration are for culture");
  }
  return generate_sym26(seed);
}

std::string as_episode(const planted_chain& chain) {
  std::string episode;
  for (const std::string& label : chain.channels) episode += (episode.empty() ? "" : " (0,5] ") + label;
  return episode;
}

void write_planted(output_file& out, const std::string& kind, std::uint64_t seed,
                   std::span<const planted_chain> chains) {
  json_writer json = json_into(out);
  json.begin_object().member("format_version", planted_format_version).member("generator", kind).member("seed", seed);
  json.key("planted").begin_list();
  for (const planted_chain& chain : chains) {
    json.begin_object().member("episode", as_episode(chain)).member("channels", chain.channels);
    json.member("gaps_ms", std::vector(chain.channels.size() - 1, std::vector{0, 5}));
    json.member("occurrences", chain.occurrences).end();
  }
  json.end().end();
}

/// Beside the recording; nowhere if that goes to a pipe or a device.
std::optional<std::string> planted_path(const arguments& args) {
  namespace fs = std::filesystem;
  const std::string output = args.text("output").value_or("-");
  std::error_code ignored;
  if (output == "-" || output == "/dev/stdout" || fs::is_other(output, ignored)) return std::nullopt;
  return fs::path(output).replace_extension(".planted.json").string();
}

void run_recording_generate(invocation& call) {
  const std::string& kind = call.args().operands()[0];
  const std::uint64_t seed = *call.args().integer("seed");
  const synthetic_recording made = generate(kind, seed, call.args());
  write_output(call, made.spikes);
  const auto path = planted_path(call.args());
  if (path) write_planted(call.create(*path), kind, seed, made.planted);
  call.note(fmt::format("{} on {}, with {}{}", counted(made.spikes.size(), "spike"),
                        counted(made.spikes.channels().size(), "channel"),
                        counted(made.planted.size(), "planted chain"),
                        path ? " listed in " + printable(*path) : "; -o FILE also lists them"));
}

}  // namespace

command generate_command() {
  return {.name = "generate",
          .summary = "Make a recording with chains of spikes planted in it",
          .operands = {"sym26|culture"},
          .options = {{{"seed", "N", "the same seed gives the same file", "1"},
                       {"channels", "N", "the culture's electrodes (default: 60)"},
                       {"duration", "TIME", "the culture's length, such as 600 (seconds) or 2h (default: 30min)"},
                       {"output", "FILE", "write the CSV here, and what was planted to NAME.planted.json beside it"}}},
          .example = "spikemine generate culture --seed 1 -o culture.csv",
          .run = run_recording_generate};
}

}  // namespace spikemine::cli
