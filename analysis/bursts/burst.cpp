#include "analysis/bursts/burst.hpp"

#include "core/time_text.hpp"

namespace spikemine::analysis {

burst_summary summary_of(std::span<const burst> bursts, std::size_t all_spikes, const observed_time& observed) {
  moments duration, rate, interval;
  double spikes = 0;
  for (std::size_t i = 0; i < bursts.size(); ++i) {
    const train own = bursts[i].spikes;
    spikes += static_cast<double>(own.size());
    duration.add(in_seconds(bursts[i].duration()));
    rate.add(static_cast<double>(own.size()) / in_seconds(bursts[i].duration()));
    if (i > 0 && bursts[i - 1].spikes.back() >= observed.part_at(own.front()).from)
      interval.add(in_seconds(own.front() - bursts[i - 1].spikes.back()));
  }
  const auto count = static_cast<double>(bursts.size());
  return {.count = bursts.size(),
          .per_min = 60 * count / in_seconds(observed.duration),
          .duration_s = duration.mean(),
          .spikes = spikes / count,
          .rate_hz = rate.mean(),
          .percent_of_spikes = 100 * spikes / static_cast<double>(all_spikes),
          .interval_s = interval.mean(),
          .interval_cv = interval.cv()};
}

std::vector<train> runs_in(train times, tick gap, std::uint64_t least_spikes, const observed_time& observed) {
  std::vector<train> runs;
  observed.for_each_piece(times, [&](train piece, time_interval) {
    for (std::size_t first = 0, next = 1; next <= piece.size(); ++next) {
      if (next < piece.size() && piece[next] - piece[next - 1] < gap) continue;
      if (next - first >= least_spikes) runs.push_back(piece.subspan(first, next - first));
      first = next;
    }
  });
  return runs;
}

}  // namespace spikemine::analysis
