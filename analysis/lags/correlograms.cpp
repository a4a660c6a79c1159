#include "analysis/lags/correlograms.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/lags/best_few.hpp"
#include "core/arithmetic.hpp"
#include "mining/occurrences.hpp"

namespace spikemine::analysis {
namespace {

/// Crosstalk is much sharper than any synchrony: a bin to either side, at most this share of it is left.
constexpr double crosstalk_falloff = 1.0 / 3;
constexpr double duplicate_share = 0.5;
/// At 1.3, twice as many simulated cultures with unequal latencies have findings.
constexpr double usual_min_effect = 1.4;

/// How far the mean of a peak that lies on a bound of the delays may stray beyond it.
tick tolerance(const lag_bins& bins) { return bins.width() * 15 / 100; }

}  // namespace

lag_bins bins_for(const analysis_options& options, tick grid) {
  constexpr tick plain = millisecond;
  // A grid that nearly divides the bin was measured, and really does.
  const bool divides = std::abs(std::remainder(plain, grid)) * 1000 <= plain;
  const tick width = is_coarse(grid) && !divides ? round_up(plain, grid) : plain;
  const tick first = width > plain && grid > plain ? round_up(options.min_delay, grid) : options.min_delay;
  if (first > options.max_delay || width > lag_bins::widest) return {plain / 2, plain, 0};
  const tick origin = first - std::min(first, width) / 2;
  return {origin, width, static_cast<int>(divide_up(options.max_delay - origin, width))};
}

correlograms::correlograms(const spike_trains& spikes, const lag_bins& bins, const analysis_options& options,
                           std::unique_ptr<peak_finder> finder, job& host)
    : stream_(spikes.stream()),
      bins_(bins),
      options_(options),
      min_effect_(options.min_effect > 0 ? options.min_effect : usual_min_effect),
      finder_(std::move(finder)),
      host_(host),
      trains_(spikes.trains()) {
  find_pairs();
  find_artefacts();
  find_copies();
}

void correlograms::for_peaks(std::span<const train> trains, const peak_search& search,
                             const std::function<void(const lag_peak&)>& take) const {
  // A finder may hold each peak twice over while it gathers them.
  const std::uint64_t bytes_per_train = 2 * sizeof(lag_peak) * trains_.size() * (search.every_kind ? 3 : 1);
  const std::size_t piece =
      std::max<std::uint64_t>(host_.memory_budget() / 4 / bytes_per_train, host_.threads().size());
  for (std::size_t first = 0; first < trains.size(); first += piece) {
    for (lag_peak& peak : finder_->find(trains.subspan(first, std::min(piece, trains.size() - first)), search)) {
      peak.train += first;
      take(peak);
    }
  }
}

void correlograms::for_peaks_after(std::span<const train> trains,
                                   const std::function<void(const lag_peak&)>& take) const {
  for_peaks(trains, {bins_, static_cast<float>(min_effect_)}, take);
}

void correlograms::find_pairs() {
  threshold mildest = threshold_for(2);
  for (const extreme kind : extremes()) mildest.log_p = std::max(mildest.log_p, threshold_for(2, kind).log_p);
  best_few<lag_peak> others(options_.beam);
  for_peaks(trains_, {bins_, static_cast<float>(min_effect_), true}, [&](const lag_peak& peak) {
    if (may_reach(peak, mildest)) {
      pairs_.push_back(peak);
    } else if (peak.kind == extreme::peak && peak.train != peak.channel) {
      others.add(peak, peak.score);
    }
  });
  std::ranges::copy(std::move(others).take(), std::back_inserter(pairs_));
}

bool correlograms::is_searched(tick delay) const {
  return delay >= options_.min_delay - tolerance(bins_) && delay <= options_.max_delay + tolerance(bins_);
}

evidence correlograms::test(train anchors, train targets, lag_window window, extreme kind) const {
  evidence found = test_window(anchors, targets, bins_, window, kind);
  const bool outside = !is_searched(found.delay);
  if (found.log_p < 0 &&
      ((outside && kind != extreme::trough) || could_be_rhythm(anchors, targets, bins_, window, kind, found)))
    found.log_p = 0;
  return found;
}

threshold correlograms::threshold_for(std::size_t size, extreme kind) const {
  // Half of alpha goes to excitatory links and an eighth to inhibitory ones; to sequences of 2, 3, 4, 5... channels go
  // 1/8, 1/8, 1/16, 1/32...
  const double halvings = kind == extreme::sharp_peak ? 1 : std::max<std::size_t>(size, 3);
  double log_p = std::log(options_.alpha) - halvings * std::log(2.0) - (size - 1) * std::log(bins_.window_count(kind));
  for (std::size_t taken = 0; taken < std::min(size, trains_.size()); ++taken)
    log_p -= std::log(trains_.size() - taken);
  return {log_p, min_effect_};
}

double correlograms::reported_ms(tick delay) const {
  return std::round(static_cast<double>(std::clamp(delay, options_.min_delay, options_.max_delay)) / 1e4) / 100;
}

void correlograms::suspect(std::uint32_t a, std::uint32_t b, std::uint64_t coincidences) {
  const auto [first, second] = std::minmax(a, b);
  if (!suspects_.emplace(first, second).second) return;
  const double share =
      std::min(1.0, static_cast<double>(coincidences) / std::min(trains_[a].size(), trains_[b].size()));
  artefacts_.push_back({stream_.origins[first], stream_.origins[second],
                        share < duplicate_share ? artefact_kind::crosstalk : artefact_kind::duplicate, coincidences,
                        share});
}

void correlograms::find_artefacts() {
  const tick instant = std::max(millisecond, bins_.width());
  const lag_bins around_zero(-instant / 2, instant, 1);
  const threshold significant = threshold_for(2);
  for_peaks(trains_, {around_zero, 1 / crosstalk_falloff}, [&](const lag_peak& peak) {
    if (peak.train >= peak.channel || !may_reach(peak, significant)) return;
    host_.check_stop();
    const train first = trains_[peak.train];
    const train second = trains_[peak.channel];
    const auto falls_off = [&](std::int16_t bin) {
      return test_window(first, second, around_zero, {bin, 1}, extreme::peak).observed <=
             peak.observed * crosstalk_falloff;
    };
    if (peak.observed >= duplicate_share * std::min(first.size(), second.size()) || (falls_off(-1) && falls_off(1)))
      suspect(peak.train, peak.channel, peak.observed);
  });
  // One spike that is seen on two electrodes, as it runs along an axon, comes too soon for a synapse.
  const tick too_soon = std::min(options_.min_delay, millisecond) - tolerance(bins_);
  for (const lag_peak& peak : pairs_) {
    if (peak.kind != extreme::sharp_peak || bins_.edge(peak.window.first) >= too_soon || peak.train == peak.channel)
      continue;
    const evidence found = test_window(trains_[peak.train], trains_[peak.channel], bins_, peak.window, peak.kind);
    if (found.delay < too_soon && significant.passes(found)) suspect(peak.train, peak.channel, found.observed);
  }
  std::ranges::stable_sort(artefacts_, std::greater(), &suspected_artefact::share);
}

void correlograms::find_copies() {
  // Each pair as the busier channel and the other, the busiest first.
  const auto busier = [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(trains_[b].size(), a) < std::pair(trains_[a].size(), b);
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> duplicates;
  for (const suspected_artefact& each : artefacts_) {
    if (each.kind == artefact_kind::duplicate)
      duplicates.emplace_back(std::minmax({channel_in(stream_, each.first), channel_in(stream_, each.second)}, busier));
  }
  std::ranges::sort(duplicates, busier, [](const auto& pair) { return pair.first; });
  is_copy_.resize(trains_.size());
  for (const auto& [original, copy] : duplicates) {
    if (!is_copy_[original]) is_copy_[copy] = true;
  }
}

}  // namespace spikemine::analysis
