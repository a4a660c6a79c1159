#include "analysis/bursts/network_bursts.hpp"

namespace spikemine::analysis {
namespace {

// The defaults of AxIS.
constexpr std::uint64_t axion_spikes = 50;
constexpr double axion_percent = 35;

constexpr std::uint64_t rate_spikes = 10;
constexpr double rate_percent = 25;

std::uint32_t least_electrodes(double percent, std::size_t electrodes) {
  return static_cast<std::uint32_t>(std::max(2.0, std::ceil(percent * static_cast<double>(electrodes) / 100)));
}

std::vector<std::uint32_t> counts_in(train pooled, const spike_trains& spikes) {
  std::vector<std::uint32_t> counts(spikes.trains().size());
  for (const std::uint32_t channel : spikes.channels_of(pooled)) ++counts[channel];
  return counts;
}

/// Keeps the surges in which `least` electrodes fire more than they do between surges. One electrode's burst is a surge
/// too, and the stray spikes of the others must not make it the network's.
void keep_shared(std::vector<surge>& surges, std::uint32_t least, const well& culture) {
  constexpr double by_chance = 0.1;
  const spike_trains& spikes = *culture.all_spikes;
  const auto length_of = [](const surge& each) { return static_cast<double>(each.spikes.back() - each.onset); };
  std::vector<std::uint32_t> between = counts_in(spikes.stream().times, spikes);
  auto time_between = static_cast<double>(culture.observed->duration);
  for (const surge& each : surges) {
    for (const std::uint32_t channel : spikes.channels_of(each.spikes)) --between[channel];
    time_between -= length_of(each);
  }
  std::erase_if(surges, [&](const surge& each) {
    const std::vector<std::uint32_t> counts = counts_in(each.spikes, spikes);
    std::uint32_t joined = 0;
    for (std::size_t channel = 0; channel < counts.size() && joined < least; ++channel) {
      const double expected = between[channel] * length_of(each) / std::max(time_between, 1.0);
      if (counts[channel] > 0 && poisson_tail(counts[channel], expected) < by_chance) ++joined;
    }
    return joined < least;
  });
}

burst network_burst_of(train pooled, const spike_trains& spikes) {
  moments joined;
  for (const std::uint32_t count : counts_in(pooled, spikes)) {
    if (count > 0) joined.add(count);
  }
  return {
      .spikes = pooled, .electrodes = static_cast<std::uint32_t>(joined.count()), .spikes_sd = joined.population_sd()};
}

std::optional<std::uint32_t> opening_surge_in(train pooled, std::span<const surge> surges) {
  const auto first =
      std::ranges::lower_bound(surges, pooled.front(), {}, [](const surge& each) { return each.spikes.back(); });
  const auto last =
      std::ranges::upper_bound(surges, pooled.back(), {}, [](const surge& each) { return each.spikes.front(); });
  if (first == last) return std::nullopt;
  const double highest = std::ranges::max_element(first, last, {}, &surge::height)->height;
  return std::find_if(first, last, [&](const surge& each) { return each.height >= highest / 2; }) - surges.begin();
}

}  // namespace

network_bursting find_network_bursts(const well& culture, std::size_t active_electrodes,
                                     const analysis_options& options) {
  const spike_trains& spikes = *culture.all_spikes;
  const train pooled = spikes.stream().times;
  network_bursting found{.rule = options.network_burst_method.value_or(
                             culture.axion_electrodes ? network_burst_rule::max_gap : network_burst_rule::rate)};
  const bool by_rate = found.rule == network_burst_rule::rate;
  found.least_spikes = options.network_burst_spikes.value_or(by_rate ? rate_spikes : axion_spikes);
  found.least_percent = options.network_burst_percent.value_or(by_rate ? rate_percent : axion_percent);

  const std::uint32_t in_surge = least_electrodes(by_rate ? found.least_percent : rate_percent, active_electrodes);
  found.surges = find_surges(pooled, by_rate ? found.least_spikes : rate_spikes, *culture.observed, options);
  keep_shared(found.surges, in_surge, culture);

  const std::uint32_t in_burst = by_rate ? in_surge : least_electrodes(found.least_percent, culture.electrode_count());
  const auto add = [&](train run) {
    burst made = network_burst_of(run, spikes);
    made.surge = opening_surge_in(run, found.surges);
    if (made.electrodes >= in_burst) found.bursts.push_back(made);
  };
  if (by_rate) {
    std::ranges::for_each(found.surges, add, &surge::spikes);
  } else {
    std::ranges::for_each(runs_in(pooled, options.network_burst_gap, found.least_spikes, *culture.observed), add);
  }
  return found;
}

}  // namespace spikemine::analysis
