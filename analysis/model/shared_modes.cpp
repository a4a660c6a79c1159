#include "analysis/model/shared_modes.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/time_text.hpp"

namespace spikemine::analysis::model {
namespace {

/// With fewer, most of a channel's correlograms are empty, and would pass for the typical size of noise.
constexpr std::uint32_t fewest_reference_spikes = 20;
/// Fewer channels than this to a mode could not tell it from their links.
constexpr int references_per_mode = 5;
/// With fewer, a mode's prominence is so uneven from one frequency to the next that any would pass for a rhythm.
constexpr std::size_t fewest_for_rhythm = 8;

std::vector<std::uint32_t> busiest_channels(const stratum_spikes& spikes) {
  std::vector<std::uint32_t> channels(spikes.channel_count());
  std::iota(channels.begin(), channels.end(), 0);
  std::erase_if(channels, [&](std::uint32_t channel) { return spikes.spikes_on(channel) < fewest_reference_spikes; });
  std::ranges::stable_sort(channels, std::greater(), [&](std::uint32_t channel) { return spikes.spikes_on(channel); });
  channels.resize(std::min<std::size_t>(channels.size(), most_references));
  std::ranges::sort(channels);
  return channels;
}

/// Among so many frequencies, some have a mode by chance; the more so with few channels, whose noise is poorly known.
/// Such a mode does no harm in the fit, but is not worth describing.
bool is_more_than_noise(std::span<const frequency_modes> found, std::size_t channels) {
  const double clearly = 1.25 + 6.0 / channels;
  return std::ranges::adjacent_find(found, [&](const frequency_modes& one, const frequency_modes& next) {
           return std::min(one.prominence, next.prominence) > clearly;
         }) != found.end();
}

/// A mode that stands out from noise, and from the frequencies 16 Hz to either side, between 23 and 200 Hz.
std::optional<int> rhythm_among(std::span<const frequency_modes> found) {
  constexpr float clearly = 1.5;
  std::optional<int> best;
  for (int f = 6; f < 52; ++f) {
    const float beside = std::max({1.F, found[f - 4].prominence, found[f + 4].prominence});
    if (found[f].prominence > clearly * beside && (!best || found[f].prominence > found[*best].prominence)) best = f;
  }
  return best;
}

/// Over three neighbouring frequencies between 8 and 200 Hz.
bool is_staggered(std::span<const frequency_modes> found) {
  constexpr float clearly = 4;
  for (int f = 3; f < 51; ++f) {
    if (found[f - 1].stagger + found[f].stagger + found[f + 1].stagger > 3 * clearly) return true;
  }
  return false;
}

/// Ten or more frequencies between 47 and 156 Hz have a mode, and over 30% of their energy is imaginary.
bool is_locked(std::span<const frequency_modes> found) {
  int count = 0;
  double energy = 0;
  double imaginary_energy = 0;
  for (const frequency_modes& each : found.subspan(12, 29)) {
    if (each.count == 0) continue;
    ++count;
    const auto& [real, imaginary] = each.loadings[0];
    const auto dot = [](const reference_row& a, const reference_row& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    energy += std::pow(dot(real, real) + dot(imaginary, imaginary), 2);
    imaginary_energy += 2 * (dot(real, real) * dot(imaginary, imaginary) - std::pow(dot(real, imaginary), 2));
  }
  return count >= 10 && imaginary_energy > 0.3 * energy;
}

}  // namespace

shared_modes::shared_modes(const stratum_spikes& spikes, const lag_scale& scale, const lag_transforms& transforms,
                           task_runner& device)
    : spikes_(spikes), scale_(scale), transforms_(transforms), device_(device), references_(busiest_channels(spikes)) {
  std::vector<channel_pair> pairs;
  for (std::size_t second = 0; second < references_.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) pairs.push_back({references_[first], references_[second]});
  }
  counts_ = device.map(count_task{spikes.view(), scale.bins_within(far_reach)}, pairs);
}

std::uint64_t shared_modes::bytes_for(std::size_t channels, unsigned threads) {
  const std::uint64_t references = std::min<std::size_t>(channels, most_references);
  return references * references / 2 * 2 * sizeof(far_row) + channels * sizeof(projection_task::output) +
         frequencies * sizeof(frequency_modes) + threads * sizeof(mode_task::workspace);
}

std::optional<std::size_t> shared_modes::place_of(std::uint32_t channel) const {
  const auto found = std::ranges::lower_bound(references_, channel);
  return found != references_.end() && *found == channel ? std::optional(found - references_.begin()) : std::nullopt;
}

const far_row* shared_modes::counts_of(channel_pair pair) const {
  const auto first = place_of(pair.first);
  const auto second = place_of(pair.second);
  return first && second && first < second ? &counts_[place_of_pair(*first, *second)] : nullptr;
}

std::vector<frequency_modes> shared_modes::among_references(std::span<const channel_pair> left_out) const {
  const int size = references_.size();
  std::vector<reference_row> weights(size);
  for (int i = 0; i < size; ++i) {
    std::fill_n(weights[i].begin(), size, 1);
    weights[i][i] = 0;
  }
  for (const channel_pair pair : left_out) {
    const auto first = place_of(pair.first);
    const auto second = place_of(pair.second);
    if (first && second) weights[*first][*second] = weights[*second][*first] = 0;
  }
  float entries = 1e-6F;
  for (const reference_row& row : weights) entries += std::accumulate(row.begin(), row.end(), 0.F);

  const std::vector<far_row> spectra = device_.map(spectrum_task{transforms_.to_spectrum}, counts_);
  std::vector<float> scales;
  for (const std::uint32_t channel : references_) scales.push_back(1 / std::sqrt(spikes_.spikes_on(channel)));
  std::vector<int> all(frequencies);
  std::iota(all.begin(), all.end(), 0);
  // Tracy and Widom: the largest eigenvalue of noise strays by about size^(-2/3).
  const auto edge = static_cast<float>(1 + 2 * std::pow(size, -2.0 / 3));
  return device_.map(
      mode_task{spectra, scales, weights, entries, std::min(most_modes, size / references_per_mode), edge}, all);
}

void shared_modes::extend_to_all(std::span<const frequency_modes> found) {
  const std::size_t count = count_;
  std::vector<far_row> of_references(count * references_.size());
  std::vector<std::array<float, frequencies>> noise(count);
  for (std::size_t mode = 0; mode < count; ++mode) {
    for (int f = 0; f < frequencies; ++f) {
      noise[mode][f] = std::cmp_less(mode, found[f].count) ? found[f].noise[mode] : 1;
      for (std::size_t i = 0; i < references_.size(); ++i) {
        of_references[mode * references_.size() + i][f] = found[f].loadings[mode].real[i];
        of_references[mode * references_.size() + i][frequencies + f] = found[f].loadings[mode].imaginary[i];
      }
    }
  }
  loadings_.assign(count * spikes_.channel_count(), {});
  const auto set = [&](std::uint32_t channel, std::size_t mode, const far_row& loading) {
    const auto root = static_cast<float>(std::sqrt(spikes_.spikes_on(channel)));
    std::ranges::transform(loading, loadings_[channel * count + mode].begin(), [&](float each) { return each * root; });
  };
  for (std::size_t i = 0; i < references_.size(); ++i) {
    for (std::size_t mode = 0; mode < count; ++mode)
      set(references_[i], mode, of_references[mode * references_.size() + i]);
  }
  std::vector<std::uint32_t> others;
  for (std::uint32_t channel = 0; count > 0 && channel < spikes_.channel_count(); ++channel) {
    if (!std::ranges::binary_search(references_, channel)) others.push_back(channel);
  }
  const auto projected = device_.map(projection_task{spikes_.view(), scale_.bins_within(far_reach),
                                                     transforms_.to_spectrum, references_, of_references, noise},
                                     others);
  for (std::size_t i = 0; i < others.size(); ++i) {
    for (std::size_t mode = 0; mode < count; ++mode) set(others[i], mode, projected[i][mode]);
  }
}

void shared_modes::find(std::span<const channel_pair> left_out) {
  if (references_.size() < references_per_mode) return;
  const std::vector<frequency_modes> found = among_references(left_out);
  count_ = std::ranges::max(found, {}, &frequency_modes::count).count;
  traits_ = {};
  if (is_more_than_noise(found, references_.size())) {
    traits_ = {.count = count_, .is_staggered = is_staggered(found), .is_locked = is_locked(found)};
    if (const auto rhythm = rhythm_among(found); rhythm && references_.size() >= fewest_for_rhythm)
      traits_.rhythm_hz = *rhythm / (far_width * in_seconds(scale_.width()));
  }
  band_ = frequencies;
  while (band_ > 0 && found[band_ - 1].count == 0) --band_;
  extend_to_all(found);
}

}  // namespace spikemine::analysis::model
