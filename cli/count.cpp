#include <fmt/core.h>

#include <numeric>

#include <spikemine/mine.hpp>

#include "cli/episode_output.hpp"
#include "cli/recording_input.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"
#include "core/time_text.hpp"

namespace spikemine::cli {
namespace {

/// A row for each spike of each occurrence.
void write_occurrences(output_file& out, const recording& spikes, std::span<const episode> episodes,
                       const execution& where) {
  out.write("well,episode,occurrence,position,channel,time_s\n");
  for (std::size_t e = 0; e < episodes.size(); ++e) {
    const std::vector<tick> times = std::move(occurrences(spikes, episodes.subspan(e, 1), where)[0]);
    const std::vector<channel_id>& channels = episodes[e].channels;
    const std::string name =
        csv_field(spikes.channels()[channels[0]].well) + ',' + csv_field(to_string(episodes[e], spikes));
    for (std::size_t i = 0; i < times.size(); ++i) {
      const std::size_t position = i % channels.size();
      out.write(fmt::format("{},{},{},{},{}\n", name, i / channels.size() + 1, position + 1,
                            csv_field(spikes.channels()[channels[position]].label), format_time(times[i], second)));
    }
  }
}

void run_count(invocation& call) {
  const execution where = call.where();
  const auto occurrences_path = call.args().text("occurrences");
  output_file* const occurrences_file = occurrences_path ? &call.create(*occurrences_path) : nullptr;
  const recording spikes = read_input(call, call.args().operands()[0]);
  std::vector<episode> asked;
  for (const std::string& text : std::span(call.args().operands()).subspan(1)) {
    for (episode& in_well : parse_episode(without_formula_guard(text), spikes)) asked.push_back(std::move(in_well));
  }
  const counting_result result = count(spikes, asked, where);
  call.computed(result.run);

  if (occurrences_file != nullptr) write_occurrences(*occurrences_file, spikes, asked, where);
  const counted_episodes episodes{spikes, asked.size(), [&](std::size_t index, episode& sequence) {
                                    sequence = asked[index];
                                    return result.counts[index];
                                  }};
  job host(where);
  if (call.format() == result_format::json) {
    return call.write_json([&](json_writer& json) { write_episodes_json(json, episodes, host); });
  }
  if (call.format() == result_format::csv) {
    write_episodes_csv(call, episodes, host);
  } else {
    std::vector<std::size_t> shown(call.rows_to_show(asked.size()));
    std::iota(shown.begin(), shown.end(), 0);
    write_episodes_table(call, episodes, shown);
  }
  call.note(fmt::format("{} counted {}", counted(asked.size(), "episode"), call.time_and_device()));
}

}  // namespace

command count_command() {
  return {.name = "count",
          .summary = "Count given firing sequences, and list where they occur",
          .operands = {"RECORDING", "EPISODE..."},
          .options = {{{"occurrences", "FILE", "also write the spikes of each counted occurrence, as CSV"}},
                      result_options(),
                      execution_options(),
                      input_options()},
          .usual = {"occurrences", "output"},
          .example = "spikemine count sym26.csv 'A (0,5] B (0,5] C' --occurrences abc.csv",
          .run = run_count};
}

}  // namespace spikemine::cli
