#include "analysis/model/doubts.hpp"

#include <cmath>
#include <numeric>

#include "analysis/lags/correlograms.hpp"
#include "analysis/statistics.hpp"
#include "core/intervals.hpp"
#include "mining/occurrences.hpp"

namespace spikemine::analysis::model {
namespace {

/// How much a moment adds to a finding.
struct contribution {
  tick time = 0;
  double weight = 0;
};

/// Whether two thirds of the total come from any three seconds, or from ten in a row. A recording of under a minute
/// has nothing but a few seconds.
bool is_brief(std::span<const contribution> parts, tick duration) {
  constexpr double most = 2.0 / 3;
  constexpr tick stretch = 10 * second;
  if (parts.empty() || duration < 6 * stretch - second) return false;
  std::vector<contribution> seconds;
  double total = 0;
  for (const auto [time, weight] : parts) {
    if (seconds.empty() || time >= seconds.back().time + second) seconds.push_back({time});
    seconds.back().weight += weight;
    total += weight;
  }
  double in_a_row = 0;
  for (auto first = seconds.begin(); const contribution& last : seconds) {
    for (in_a_row += last.weight; first->time + stretch <= last.time; ++first) in_a_row -= first->weight;
    if (in_a_row >= most * total) return true;
  }
  std::ranges::sort(seconds, std::greater(), &contribution::weight);
  seconds.resize(3);
  return seconds[0].weight + seconds[1].weight + seconds[2].weight >= most * total;
}

/// Whether a fifth of the pauses between some events have one length, to within 2% or 20 ms.
bool is_periodic(std::span<const contribution> events) {
  constexpr tick shortest_pause = 100 * millisecond;
  constexpr std::size_t fewest = 8;
  std::vector<tick> pauses;
  for (std::size_t i = 1; i < events.size(); ++i) {
    if (events[i].time - events[i - 1].time > 2 * shortest_pause) pauses.push_back(events[i].time - events[i - 1].time);
  }
  std::ranges::sort(pauses);
  const std::size_t alike = std::max(fewest, pauses.size() / 5);
  for (std::size_t i = 0; i + alike <= pauses.size(); ++i) {
    if (pauses[i + alike - 1] - pauses[i] <= std::max(20 * millisecond, pauses[i] / 50)) return true;
  }
  return false;
}

bool is_shared(doubt_reason doubt) {
  return doubt == doubt_reason::rhythm || doubt == doubt_reason::stimulus || doubt == doubt_reason::burst_order;
}

/// The best name for what the channels share, given the times at which a finding occurs.
doubt_reason shared_cause(const mode_traits& modes, std::span<const contribution> events) {
  if (is_periodic(events)) return doubt_reason::stimulus;
  return modes.rhythm_hz ? doubt_reason::rhythm : doubt_reason::burst_order;
}

/// Whether the modes by themselves make a peak or trough at a link's lags that is large beside what the link adds.
/// An error in their size could then pass for it.
bool rides_on_modes(const fitted_link& fit) {
  constexpr int beside = 2;
  constexpr double most_from_modes = 2;
  const auto& [counts, slow, shared, baseline] = fit.profile;
  const auto modes_at = [&](int lag) {
    const int place = near_reach + std::min(lag, near_reach);
    return shared[place] - slow[place];
  };
  const double level = (modes_at(fit.lags.first - beside) + modes_at(fit.lags.last + beside)) / 2;
  double own = 0;
  double from_modes = 0;
  for (int lag = fit.lags.first; lag <= fit.lags.last; ++lag) {
    own += counts[near_reach + lag] - baseline[near_reach + lag];
    from_modes += modes_at(lag) - level;
  }
  return from_modes / own > most_from_modes;
}

/// Whether most of a link's excess comes within 2 ms, and within one stretch of 0.25 ms. No synapse keeps such time.
bool is_one_axon(const functional_link& link, train sources, train targets, tick grid) {
  constexpr double longest_ms = 2;
  constexpr tick spread = 250 * microsecond;
  constexpr double most = 0.7;
  if (link.delay_ms > longest_ms || 2 * grid > spread) return false;
  const gap_window reach{link.window.low - spread, link.window.high + 2 * spread};
  std::vector<tick> delays;
  for (const tick source : sources) {
    targets = later_than(targets, source + reach.low);
    for (const tick target : within(targets, {source + reach.low, source + reach.high + 1}))
      delays.push_back(target - source);
  }
  std::ranges::sort(delays);
  const auto count_from = [&](tick delay) {
    return static_cast<double>(within(delays, {delay, delay + spread}).size());
  };
  // Against the stretches beside it and their noise, so that the top of a hump does not pass.
  return std::ranges::any_of(within(delays, {link.window.low + 1, link.window.high + 1}), [&](tick delay) {
    const double beside = (count_from(delay - spread) + count_from(delay + spread)) / 2;
    return count_from(delay) - beside - 3 * std::sqrt(beside) >= most * (link.observed - link.expected);
  });
}

}  // namespace

bool is_chain(const significant_sequence& sequence, const well& culture) {
  constexpr std::size_t shortest = 5;
  const auto& [channels, gaps] = sequence.pattern;
  // The steps of a wave in dense bursts are only two or three times as frequent as chance.
  constexpr double least_effect = 4;
  if (channels.size() < shortest || sequence.effect < least_effect) return false;
  const followers first_step(culture.spikes->of(channels[0]), culture.spikes->of(channels[1]), gaps[0], millisecond);
  if (2.0 * sequence.count < first_step.excess()) return false;
  std::vector<moments> steps(gaps.size());
  moments whole;
  for_each_occurrence(sequence.pattern, culture.spikes->stream(), [&](std::span<const tick> times) {
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i].add(static_cast<double>(times[i + 1] - times[i]));
    whole.add(static_cast<double>(times.back() - times.front()));
  });
  double variances = 0;
  for (const moments& step : steps) variances += std::pow(step.sd(), 2);
  return std::pow(whole.sd(), 2) >= 0.7 * variances;
}

doubt_reason doubt_about(const functional_link& link, const fitted_link& fit, const followers& after,
                         const mode_traits& modes, double weak_bound, const model_spikes& spikes, tick grid) {
  const bool excites = link.kind == link_kind::excitatory;
  if (excites && is_one_axon(link, spikes.trains[fit.source], spikes.trains[fit.target], grid))
    return doubt_reason::one_axon;
  // What is expected is shared out among the source's spikes as the flanks' counts are.
  const double per_flank = link.expected / std::max<std::uint64_t>(after.beside(), 1);
  std::vector<contribution> parts;
  std::vector<contribution> events;
  for (const auto [time, inside, beside] : after.counts()) {
    parts.push_back({time, (excites ? 1 : -1) * (inside - per_flank * beside)});
    if (inside > 0) events.push_back({time, 1});
  }
  // A link that shows only between bursts has a total that is mostly their noise.
  const bool is_clear = std::abs(link.observed - link.expected) > 5 * std::sqrt(link.expected);
  if (is_clear && is_brief(parts, total_length(spikes.observed))) return doubt_reason::brief;
  if (modes.has_timing() && rides_on_modes(fit)) return shared_cause(modes, events);
  return excites && fit.coupling < weak_bound ? doubt_reason::unseen_neuron : doubt_reason::none;
}

doubt_reason doubt_about(const significant_sequence& sequence, std::span<const own_peak> peaks,
                         const mode_traits& modes, const well& culture) {
  std::vector<contribution> events;
  for_each_occurrence(sequence.pattern, culture.spikes->stream(),
                      [&](std::span<const tick> times) { events.push_back({times[0], 1}); });
  if (is_brief(events, culture.observed->duration)) return doubt_reason::brief;
  const auto& [channels, gaps] = sequence.pattern;
  bool is_backed = true;
  bool is_all_axon = true;
  doubt_reason of_steps = doubt_reason::none;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const channel_pair step{channels[i], channels[i + 1]};
    const auto peak = std::ranges::lower_bound(peaks, step, {}, &own_peak::channels);
    const bool is_there = peak != peaks.end() && peak->channels == step && peak->delays.low < gaps[i].high &&
                          gaps[i].low < peak->delays.high;
    const doubt_reason doubt = is_there ? peak->doubt : doubt_reason::none;
    is_backed = is_backed && is_there && !is_shared(doubt);
    is_all_axon = is_all_axon && doubt == doubt_reason::one_axon;
    if (doubt == doubt_reason::unseen_neuron) of_steps = doubt;
  }
  if (!is_backed && modes.has_timing() && !is_chain(sequence, culture)) return shared_cause(modes, events);
  if (is_all_axon) return doubt_reason::one_axon;
  // A longer sequence is a pattern whatever carries its steps; a pair is only its link.
  return gaps.size() == 1 ? of_steps : doubt_reason::none;
}

}  // namespace spikemine::analysis::model
