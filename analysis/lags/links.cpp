#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "analysis/lags/correlograms.hpp"
#include "analysis/lags/strength.hpp"

namespace spikemine::analysis {
namespace {

/// Two sources are related if they coincide this clearly at the one delay that matters.
constexpr threshold related{.log_p = -7};

/// How far noise can lower one link's transmission against another's. Chosen on the simulated networks.
constexpr double noisy_share = 0.7;

/// Of two links that run opposite ways and are this close in strength, neither is the other's echo.
constexpr double clearly_stronger = 1.1;

/// A significant peak or trough on the way into one target.
struct input {
  std::uint32_t source = 0;
  extreme kind = extreme::sharp_peak;
  lag_window window;
  evidence found;
};

/// The spikes that the target gains, or loses.
double excess(const input& link) { return std::abs(link.found.observed - link.found.expected); }

double transmission(const correlograms& lags, const input& link) {
  return excess(link) / lags.trains()[link.source].size();
}

/// Whether the target's spikes keep time more exactly with the source of `other` than with that of `link`, where they
/// follow both. Each step of a path adds jitter, so the last source keeps time best.
bool keeps_better_time(const correlograms& lags, const input& other, const input& link, std::uint32_t target) {
  constexpr double fewest_spikes = 30;
  constexpr double clearly_less = 0.8;
  const tick reach = 3 * lags.bins().width();  // further out, chance spikes hide the difference
  const std::array delays{other.found.delay, link.found.delay};
  std::array sources{lags.trains()[other.source], lags.trains()[link.source]};
  std::array<double, 2> squares{};
  double spikes = 0;
  for (const tick time : lags.trains()[target]) {
    std::array<tick, 2> misses{};
    for (const int i : {0, 1}) {
      sources[i] = later_than(sources[i], time - delays[i] - reach);
      misses[i] = sources[i].empty() ? reach : std::abs(time - delays[i] - sources[i].front());
    }
    if (std::ranges::max(misses) >= reach) continue;
    ++spikes;
    for (const int i : {0, 1}) squares[i] += std::pow(misses[i], 2);
  }
  return spikes >= fewest_spikes && squares[0] < clearly_less * squares[1];
}

/// A false link passes on no more of its source's spikes than the link that explains it, allowing for noise. The
/// exception is a sequence whose channels also fire alone, to no effect; there the timing tells.
bool could_explain(const correlograms& lags, const input& other, const input& link, std::uint32_t target) {
  if (other.source == link.source || other.kind != link.kind) return false;
  return transmission(lags, other) >= noisy_share * transmission(lags, link) ||
         (link.kind == extreme::sharp_peak && keeps_better_time(lags, other, link, target));
}

/// The anchors with no spike of `other` at a delay in `gap`.
std::vector<tick> without_company(train anchors, train other, gap_window gap) {
  std::vector<tick> alone;
  for (const tick anchor : anchors) {
    other = later_than(other, anchor + gap.low);
    if (other.empty() || other.front() > anchor + gap.high) alone.push_back(anchor);
  }
  return alone;
}

bool fails_with(const correlograms& lags, const input& link, train anchors, std::uint32_t target) {
  const evidence found = test_window(anchors, lags.trains()[target], lags.bins(), link.window, link.kind);
  return !lags.threshold_for(2, link.kind).passes(found);
}

/// Whether a link fails its test once those spikes of its source are dropped at which a related source fired in time
/// to cause the same response. That removes A to C where A drives B drives C, and where B drives both A and C.
bool is_explained(const correlograms& lags, const input& link, std::span<const input> all, std::uint32_t target) {
  const lag_bins& bins = lags.bins();
  const train own = lags.trains()[link.source];
  std::vector<tick> kept;
  train anchors = own;
  for (const input& other : all) {
    if (!could_explain(lags, other, link, target)) continue;
    const auto shift = std::llround(static_cast<double>(other.found.delay) / bins.width());
    const lag_window earlier{static_cast<std::int16_t>(link.window.first - shift), link.window.width};
    const train rival = lags.trains()[other.source];
    if (!related.passes(test_window(own, rival, bins, earlier, extreme::peak))) continue;
    const gap_window gap = bins.delays_in(earlier);
    const tick slack = other.window.width * bins.width();
    anchors = kept = without_company(anchors, rival, {gap.low - slack, gap.high + slack});
  }
  return anchors.size() < own.size() && fails_with(lags, link, anchors, target);
}

/// Whether a link is the echo of a stronger one in the other direction: a spike that A caused in B is followed by
/// whatever follows A's own spikes, such as a doublet's second spike or the refractory period.
bool is_echo(const correlograms& lags, const input& link, std::span<const input> into_source, std::uint32_t target) {
  const auto back = std::ranges::find(into_source, target, &input::source);
  if (back == into_source.end() || back->kind != extreme::sharp_peak || excess(*back) < clearly_stronger * excess(link))
    return false;
  const gap_window gap = lags.bins().delays_in(back->window);
  const tick slack = gap.high - gap.low;
  const train anchors = lags.trains()[link.source];
  const tick latest = std::min<tick>(slack - gap.low, 0);
  return fails_with(lags, link, without_company(anchors, lags.trains()[target], {-gap.high - slack, latest}), target);
}

/// `candidates` are by source, a peak before a trough.
std::vector<input> significant_inputs(const correlograms& lags, std::span<const lag_peak> candidates,
                                      std::uint32_t target) {
  std::vector<input> inputs;
  for (const lag_peak& peak : candidates) {
    // The dip after a peak is the target's refractory period.
    if (!inputs.empty() && inputs.back().source == peak.train) continue;
    const evidence found = lags.test(lags.trains()[peak.train], lags.trains()[target], peak.window, peak.kind);
    if (lags.threshold_for(2, peak.kind).passes(found)) inputs.push_back({peak.train, peak.kind, peak.window, found});
  }
  return inputs;
}

std::vector<input> direct_inputs(const correlograms& lags, std::span<const std::vector<input>> significant,
                                 std::uint32_t target) {
  std::vector<input> inputs = significant[target];
  std::erase_if(inputs, [&](const input& link) { return is_echo(lags, link, significant[link.source], target); });
  // Where two explain each other, the one with the shorter delay stays.
  std::ranges::stable_sort(inputs, {}, [](const input& link) { return link.found.delay; });
  for (std::size_t i = inputs.size(); i-- > 0;) {
    lags.host().check_stop();
    if (is_explained(lags, inputs[i], inputs, target)) inputs.erase(inputs.begin() + i);
  }
  return inputs;
}

/// A path through an unseen neuron multiplies two chances and adds two jitters, so its peak is both broad and faint
/// beside those of the well's direct links. `inputs` are by target.
void drop_faint_broad_peaks(const correlograms& lags, std::span<std::vector<input>> inputs) {
  constexpr double faint = 0.25;  // of the 95th percentile, which stays a true link even where most are false
  const auto coupling = [&](const input& link, std::size_t target) {
    const auto spikes = [&](std::size_t channel) { return static_cast<double>(lags.trains()[channel].size()); };
    return (link.found.observed - link.found.on_shoulders) / std::sqrt(spikes(link.source) * spikes(target));
  };
  std::vector<double> couplings;
  for (std::size_t target = 0; target < inputs.size(); ++target) {
    for (const input& link : inputs[target]) {
      if (link.kind == extreme::sharp_peak) couplings.push_back(coupling(link, target));
    }
  }
  if (couplings.empty()) return;
  const auto strong = couplings.begin() + 95 * (couplings.size() - 1) / 100;
  std::ranges::nth_element(couplings, strong);
  for (std::size_t target = 0; target < inputs.size(); ++target) {
    std::erase_if(inputs[target], [&](const input& link) {
      return link.kind == extreme::sharp_peak && link.window.width == widest_window(link.kind) &&
             coupling(link, target) < faint * *strong;
    });
  }
}

}  // namespace

std::vector<functional_link> find_links(const correlograms& lags) {
  const threshold peak_threshold = lags.threshold_for(2, extreme::sharp_peak);
  const threshold trough_threshold = lags.threshold_for(2, extreme::trough);
  std::vector<std::vector<lag_peak>> candidates(lags.trains().size());
  for (const lag_peak& peak : lags.pairs()) {
    if (peak.kind != extreme::peak && !lags.inseparable(peak.train, peak.channel) &&
        (peak.kind == extreme::trough ? trough_threshold : peak_threshold).passes(uncorrected_test(peak)))
      candidates[peak.channel].push_back(peak);
  }
  std::vector<std::vector<input>> significant(candidates.size());
  lags.host().threads().for_each(significant.size(), [&](std::size_t target, unsigned) {
    significant[target] = significant_inputs(lags, candidates[target], target);
  });
  std::vector<std::vector<input>> inputs(candidates.size());
  lags.host().threads().for_each(
      inputs.size(), [&](std::size_t target, unsigned) { inputs[target] = direct_inputs(lags, significant, target); });
  drop_faint_broad_peaks(lags, inputs);

  std::vector<functional_link> links;
  for (std::size_t target = 0; target < inputs.size(); ++target) {
    for (const input& link : inputs[target]) {
      links.push_back({.source = lags.stream().origins[link.source],
                       .target = lags.stream().origins[target],
                       .kind = link.kind == extreme::sharp_peak ? link_kind::excitatory : link_kind::inhibitory,
                       .window = lags.bins().delays_in(link.window),
                       .delay_ms = lags.reported_ms(link.found.delay),
                       .observed = link.found.observed,
                       .expected = link.found.expected,
                       .effect = link.found.effect(),
                       .log10_p = link.found.log_p / std::numbers::ln10});
      set_strength(links.back(), lags.trains()[link.source].size(), lags.bins().width());
    }
  }
  std::ranges::stable_sort(links, std::greater(), rank_of);
  return links;
}

}  // namespace spikemine::analysis
