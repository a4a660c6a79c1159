#include "analysis/bursts/electrode_bursts.hpp"

namespace spikemine::analysis {
namespace {

std::vector<train> max_interval_bursts(train times, const max_interval_limits& limits) {
  std::vector<train> bursts;
  for (std::size_t first = 0; first + 1 < times.size(); ++first) {
    if (times[first + 1] - times[first] >= limits.begin) continue;
    std::size_t last = first + 1;
    while (last + 1 < times.size() && times[last + 1] - times[last] <= limits.end) ++last;
    const bool joins = !bursts.empty() && times[first] - bursts.back().back() < limits.gap;
    if (!joins) bursts.push_back(times.subspan(first));
    bursts.back() = {bursts.back().data(), &times[last] + 1};
    first = last;
  }
  std::erase_if(
      bursts, [&](train each) { return each.size() < limits.spikes || each.back() - each.front() < limits.duration; });
  return bursts;
}

}  // namespace

std::vector<train> find_electrode_bursts(train times, const observed_time& observed, const analysis_options& options) {
  if (burst_rule_in(options) == burst_rule::max_gap)
    return runs_in(times, options.burst_gap, options.burst_spikes, observed);
  std::vector<train> bursts;
  observed.for_each_piece(times, [&](train piece, time_interval) {
    for (const train each : max_interval_bursts(piece, options.max_interval.value_or(max_interval_limits())))
      bursts.push_back(each);
  });
  return bursts;
}

}  // namespace spikemine::analysis
