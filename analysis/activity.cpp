#include "analysis/activity.hpp"

#include "analysis/bursts/electrode_bursts.hpp"
#include "core/time_text.hpp"

namespace spikemine::analysis {
namespace {

double interval_cv(train times, const observed_time& observed) {
  moments intervals;
  observed.for_each_piece(times, [&](train piece, time_interval) {
    for (std::size_t i = 1; i < piece.size(); ++i) intervals.add(static_cast<double>(piece[i] - piece[i - 1]));
  });
  return intervals.cv();
}

}  // namespace

well_activity::well_activity(well whole, const analysis_options& options, job& host) : culture(std::move(whole)) {
  const observed_time& observed = *culture.observed;
  const double seconds = in_seconds(observed.duration);
  for (const auto& [id, own] : culture.channels) {
    const train spikes = culture.all_spikes->of(id);
    const auto count = static_cast<double>(spikes.size());
    electrodes.push_back(
        {id, spikes, count / seconds, count > 0 && seconds > 0 && 60 * count >= options.min_spikes_per_min * seconds});
    if (electrodes.back().is_active) active.push_back(id);
  }
  std::vector<std::vector<burst>> bursts(electrodes.size());
  host.threads().for_each(electrodes.size(), [&](std::size_t i, unsigned) {
    electrode_activity& own = electrodes[i];
    for (const train each : find_electrode_bursts(own.spikes, observed, options))
      bursts[i].push_back({each, own.channel});
    own.bursts = summary_of(bursts[i], own.spikes.size(), observed);
    own.interval_cv = interval_cv(own.spikes, observed);
  });
  for (const std::vector<burst>& own : bursts) electrode_bursts.insert(electrode_bursts.end(), own.begin(), own.end());
  network = find_network_bursts(culture, active.size(), options);
  network_summary = summary_of(network.bursts, culture.all_spikes->stream().size(), observed);
  mean_burst = mean_burst_of(network, culture);
}

}  // namespace spikemine::analysis
