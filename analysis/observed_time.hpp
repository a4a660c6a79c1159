#pragma once

#include <string_view>
#include <vector>

#include "analysis/train.hpp"

namespace spikemine::analysis {

enum class exclusion_reason { given, trigger, invalid, span, noise };

std::string_view name_of(exclusion_reason reason);

struct exclusion {
  time_interval times;
  exclusion_reason reason = exclusion_reason::given;
  /// Whether it is of one well, and not of the whole recording.
  bool is_local = false;
};

/// When a well was watched.
struct observed_time {
  observed_time(time_interval whole, std::vector<exclusion> left_out);

  /// The first time and the last.
  time_interval extent;
  /// In order of their starts. They may overlap, and reach beyond the extent.
  std::vector<exclusion> exclusions;
  /// The same times, merged.
  std::vector<time_interval> excluded;
  /// The rest of the extent. Every spike that is analysed lies in one.
  std::vector<time_interval> parts;
  tick duration = 0;

  /// The part that holds an observed `time`.
  const time_interval& part_at(tick time) const {
    return *std::ranges::upper_bound(parts, time, {}, &time_interval::to);
  }

  /// Calls `visit(piece, part)` for each part that holds some of the observed `times`.
  void for_each_piece(train times, auto visit) const {
    while (!times.empty()) {
      const time_interval& part = part_at(times.front());
      const train piece = within(times, part);
      visit(piece, part);
      times = times.subspan(piece.size());
    }
  }
};

}  // namespace spikemine::analysis
