#include <fmt/core.h>

#include <spikemine/mine.hpp>

#include "api/engines.hpp"
#include "cli/episode_output.hpp"
#include "cli/recording_input.hpp"
#include "cli/search_options.hpp"
#include "core/text.hpp"

namespace spikemine::cli {
namespace {

/// Reading so much text takes most of the time that CUDA takes to start, so little is lost if the CPU does the mining.
constexpr std::uint64_t gpu_file_bytes = 96 << 20;

table levels_table(const std::vector<level_report>& levels) {
  table rows{{"size", "candidates", "removed_by_preelim", "removed_by_count", "frequent", "engine", "seconds"}};
  for (const level_report& level : levels) {
    rows.rows.push_back({level.size, level.candidates, level.removed_by_preelim, level.removed_by_count, level.frequent,
                         level.engine, level.seconds});
  }
  return rows;
}

/// At most `room` episodes: the most frequent of each size in turn, so that the long ones are seen.
std::vector<std::size_t> best_of_each_size(const std::vector<level_report>& levels, std::size_t room) {
  std::vector<std::size_t> taken(levels.size());
  for (std::size_t rank = 0; room > 0; ++rank) {
    for (std::size_t level = levels.size(); level-- > 0 && room > 0;) {
      if (rank >= levels[level].frequent) continue;
      ++taken[level];
      --room;
    }
  }
  std::vector<std::size_t> shown;
  for (std::size_t level = 0, first = 0; level < levels.size(); first += levels[level++].frequent) {
    for (std::size_t rank = 0; rank < taken[level]; ++rank) shown.push_back(first + rank);
  }
  return shown;
}

void run_mine(invocation& call) {
  const mining_options options = read_mine_options(call.args());
  const std::string& path = call.args().operands()[0];
  backend device(call.where(), backend::reach::both_devices, {path, gpu_file_bytes});
  const recording spikes = read_input(call, path);
  device.host().renew_memory_budget();
  const mining_result result = mine_on(device, spikes, options);
  call.computed(result.run);

  const counted_episodes episodes{spikes, result.episodes.size(), [&](std::size_t index, episode& sequence) {
                                    result.episodes.get(index, sequence);
                                    return result.episodes.count(index);
                                  }};
  if (call.format() == result_format::json) {
    return call.write_json([&](json_writer& json) {
      write_episodes_json(json, episodes, device.host());
      json.member("levels", levels_table(result.levels));
    });
  }
  if (call.format() == result_format::csv) {
    write_episodes_csv(call, episodes, device.host());
  } else {
    write_episodes_table(call, episodes, best_of_each_size(result.levels, call.rows_to_show(episodes.size)));
  }
  call.note(fmt::format("{} among {}, {}{}", counted(episodes.size, "frequent episode"),
                        counted(spikes.size(), "spike"), call.time_and_device(),
                        episodes.size == 0 && spikes.size() > 0 ? "; try a lower --min-count" : ""));
}

}  // namespace

command mine_command() {
  return {.name = "mine",
          .summary = "Find every firing sequence that repeats",
          .operands = {"RECORDING"},
          .options = {search_options(""), engine_options(mining_options().max_episodes), result_options(),
                      sharing_execution_options(), input_options()},
          .usual = {"gap", "min-count", "max-size", "output"},
          .example = "spikemine mine culture.csv --gap 0:5 --min-count 200 -o episodes.csv",
          .run = run_mine};
}

}  // namespace spikemine::cli
