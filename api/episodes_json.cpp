#include "api/episodes_json.hpp"

#include <map>

#include "core/time_text.hpp"

namespace spikemine {

void write_episodes_json(json_writer& json, const counted_episodes& episodes, std::string_view row_start) {
  std::vector<std::string> labels;
  std::vector<std::string> wells;
  for (const channel& each : episodes.spikes.channels()) {
    labels.push_back(json_string(each.label));
    wells.push_back(each.well.empty() ? "" : ", \"well\": " + json_string(each.well));
  }
  std::map<gap_window, std::string> gaps;
  episode sequence;
  std::string text;
  json.key("episodes").begin_list();
  for (std::size_t row = 0; row < episodes.size; ++row) {
    const std::uint64_t count = episodes.get(row, sequence);
    text.assign(row_start).append("{\"channels\": [");
    for (std::size_t i = 0; i < sequence.channels.size(); ++i)
      text.append(i > 0 ? ", " : "").append(labels[sequence.channels[i]]);
    text += "], \"gaps_ms\": [";
    for (std::size_t i = 0; i < sequence.gaps.size(); ++i) {
      const auto [low, high] = sequence.gaps[i];
      std::string& gap = gaps[sequence.gaps[i]];
      if (gap.empty()) gap = '[' + format_time(low, millisecond) + ", " + format_time(high, millisecond) + ']';
      text.append(i > 0 ? ", " : "").append(gap);
    }
    json.raw(
        text.append("], \"count\": ").append(std::to_string(count)).append(wells[sequence.channels[0]]).append("}"));
  }
  json.end();
}

}  // namespace spikemine
