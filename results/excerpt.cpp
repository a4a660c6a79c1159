#include "results/excerpt.hpp"

#include <algorithm>

#include "analysis/lags/lag_bins.hpp"
#include "analysis/wiring.hpp"
#include "results/packed_numbers.hpp"

namespace spikemine::results {
namespace {

using analysis::widest_flank;

constexpr std::size_t most_spikes = 1'200'000;
/// For spikes, which take up to about four each, and occurrences together.
constexpr double most_characters = 6.5e6;
constexpr double most_sequences = 3000;
constexpr double most_links = 5000;
constexpr double most_artefacts = 2000;

// Each of these takes one thread about a second.
constexpr double most_spikes_walked = 1e8;
constexpr double most_pairs_counted = 3e8;

/// Lets the wells take turns at adding their next finding, while the `share(well, finding)` of all add up to
/// at most 1. A well's first is always taken.
template <class Finding>
std::vector<std::size_t> share_out(const analysis_result& result, std::vector<Finding> well_findings::* list,
                                   auto share) {
  std::vector<std::size_t> taken(result.wells.size());
  std::vector<std::vector<std::size_t>> orders;
  for (const well_findings& each : result.wells) orders.push_back(analysis::trusted_first(each.*list));
  double left = 1 + 1e-9;
  for (std::size_t rank = 0; std::ranges::count(taken, rank) > 0; ++rank) {
    for (std::size_t i = 0; i < taken.size(); ++i) {
      const std::vector<Finding>& findings = result.wells[i].*list;
      if (taken[i] < rank || rank == findings.size()) continue;
      const double wanted = share(result.wells[i], findings[orders[i][rank]]);
      if (wanted > left && rank > 0) continue;
      left -= wanted;
      ++taken[i];
    }
  }
  return taken;
}

}  // namespace

correlogram_bins::correlogram_bins(const functional_link& link, tick bin_width) {
  constexpr tick margin = widest_flank + 6;
  before = std::clamp(link.window.low / bin_width + widest_flank, margin, 3 * margin);
  delays = {link.window.low - before * bin_width, link.window.high + margin * bin_width};
  count = (delays.high - delays.low) / bin_width;
}

excerpt excerpt_of(const analysis_result& result) {
  excerpt part;
  const std::span<const tick> times = result.spikes.times();
  const std::size_t shown = std::min(times.size(), most_spikes);
  if (shown > 0) {
    part.to = times[shown - 1];
    // An axis looks best from a round number.
    const tick unit = part.to - times.front() > 30 * second ? second : packed_times::step;
    part.from = times.front() - (times.front() % unit + unit) % unit;
  }

  const std::vector<std::size_t> spikes_on = result.spikes.spike_counts();
  // The work for a very long recording may grow with it, as that of its analysis did.
  const double patience = std::max(1.0, static_cast<double>(times.size()) / most_spikes);
  const double most_occurrence_characters = most_characters - 4 * static_cast<double>(shown);
  part.sequences = share_out(result, &well_findings::sequences, [&](const auto&, const significant_sequence& each) {
    double walked = 0;
    for (const channel_id id : each.pattern.channels) walked += static_cast<double>(spikes_on[id]);
    const auto characters = static_cast<double>(each.count * (2 * each.pattern.channels.size() + 2)) / patience;
    return std::max(
        {1 / most_sequences, characters / most_occurrence_characters, walked / patience / most_spikes_walked});
  });
  part.links = share_out(result, &well_findings::links, [&](const well_findings& well, const functional_link& each) {
    const correlogram_bins bins(each, well.bin_width);
    const double per_bin = each.expected * well.bin_width / static_cast<double>(each.window.high - each.window.low);
    const double pairs = per_bin * bins.count + static_cast<double>(spikes_on[each.source] + spikes_on[each.target]);
    return std::max(1 / most_links, pairs / patience / most_pairs_counted);
  });
  part.artefacts =
      share_out(result, &well_findings::artefacts, [](const auto&, const auto&) { return 1 / most_artefacts; });
  return part;
}

}  // namespace spikemine::results
