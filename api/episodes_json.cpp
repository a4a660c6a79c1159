#include "api/episodes_json.hpp"

#include <map>

#include "core/time_text.hpp"

namespace spikemine {

episode_json_writer::episode_json_writer(const counted_episodes& episodes) : episodes_(episodes) {
  for (const channel& each : episodes.spikes.channels()) {
    labels_.push_back(json_string(each.label));
    wells_.push_back(each.well.empty() ? "" : ", \"well\": " + json_string(each.well));
  }
}

void episode_json_writer::append(std::size_t begin, std::size_t end, std::string_view row_start,
                                 std::string& text) const {
  std::map<gap_window, std::string> gaps;
  episode sequence;
  for (std::size_t row = begin; row < end; ++row) {
    const std::uint64_t count = episodes_.get(row, sequence);
    text.append(row > begin ? ", " : "").append(row_start).append("{\"channels\": [");
    for (std::size_t i = 0; i < sequence.channels.size(); ++i)
      text.append(i > 0 ? ", " : "").append(labels_[sequence.channels[i]]);
    text += "], \"gaps_ms\": [";
    for (std::size_t i = 0; i < sequence.gaps.size(); ++i) {
      const auto [low, high] = sequence.gaps[i];
      std::string& gap = gaps[sequence.gaps[i]];
      if (gap.empty()) gap = '[' + format_time(low, millisecond) + ", " + format_time(high, millisecond) + ']';
      text.append(i > 0 ? ", " : "").append(gap);
    }
    text.append("], \"count\": ").append(std::to_string(count)).append(wells_[sequence.channels[0]]).append("}");
  }
}

}  // namespace spikemine
