#include "analysis/model/stratum.hpp"

#include <cmath>

#include "analysis/model/dispersion.hpp"

namespace spikemine::analysis::model {

stratum::stratum(stratum_spikes own, std::span<const channel_pair> left_out, const lag_scale& scale,
                 const lag_transforms& transforms, task_runner& device)
    : spikes(std::move(own)),
      modes(spikes, scale, transforms, device),
      scale_(scale),
      transforms_(transforms),
      device_(device) {
  modes.find(left_out);
  find_echoes();
}

std::vector<pair_counts> stratum::correlograms(std::span<const channel_pair> pairs) const {
  std::vector<channel_pair> uncounted(pairs.begin(), pairs.end());
  std::erase_if(uncounted, [&](channel_pair pair) { return modes.counts_of(pair) != nullptr; });
  const std::vector<far_row> fresh = device_.map(count_task{spikes.view(), scale_.bins_within(far_reach)}, uncounted);
  std::vector<pair_counts> all;
  all.reserve(pairs.size());
  for (auto next = fresh.begin(); const channel_pair pair : pairs) {
    const far_row* counted = modes.counts_of(pair);
    all.push_back({counted != nullptr ? *counted : *next++});
    set_dispersions(all.back(), echoes_[pair.first], echoes_[pair.second]);
  }
  return all;
}

std::vector<float> stratum::screen(std::span<const channel_pair> pairs) const {
  return device_.map(screen_task{spikes.view(), scale_.bins_within(near_reach), modes.view()}, pairs);
}

void stratum::find_echoes() {
  // Further out, the excess is mostly noise.
  constexpr double fading_sd = 20;
  std::vector<channel_pair> with_themselves;
  for (std::uint32_t channel = 0; channel < spikes.channel_count(); ++channel)
    with_themselves.push_back({channel, channel});
  const std::vector<far_row> counts =
      device_.map(count_task{spikes.view(), scale_.bins_within(far_reach)}, with_themselves);
  echoes_.resize(counts.size());
  for (std::uint32_t channel = 0; channel < counts.size(); ++channel) {
    pair_counts own{counts[channel]};
    own.counts[far_reach] -= spikes.spikes_on(channel);
    far_row scratch;
    pair_levels chance;
    levels().find(lone_worker(), {channel, channel}, own, scratch, chance);
    for (int place = 0; place < near_lags; ++place) {
      const double fading = std::exp(-0.5 * std::pow((place - near_reach) / fading_sd, 2));
      echoes_[channel][place] =
          fading * (own.near(place) - chance.shared[place]) / std::max(spikes.spikes_on(channel), 1U);
    }
  }
}

}  // namespace spikemine::analysis::model
