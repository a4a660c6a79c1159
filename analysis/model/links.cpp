#include "analysis/model/links.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "analysis/lags/strength.hpp"
#include "analysis/model/unseen.hpp"
#include "mining/occurrences.hpp"

namespace spikemine::analysis::model {
namespace {

/// A link needs posterior odds of this over `alpha`: a posterior of 0.8 by default. In a well without links the chance
/// of reaching some odds falls as they rise, and `bench accuracy` shows that this keeps it under `alpha`.
constexpr double odds_times_alpha = 0.2;

/// Turns what the model found into rows. Until the last, channels have the model's numbers.
class link_maker {
 public:
  link_maker(const well& culture, time_interval part, const correlograms& lags)
      : culture_(culture), lags_(lags), scale_(lags.options(), culture.grid) {
    spikes_.pooled = within(lags.stream().times, part);
    for (std::uint32_t channel = 0; channel < lags.trains().size(); ++channel) {
      const train own = within(lags.trains()[channel], part);
      if (lags.is_copy(channel) || own.empty()) continue;
      channels_.push_back(channel);
      spikes_.trains.push_back(own);
    }
    for (const auto [from, to] : culture.observed->parts) {
      if (from < part.to && part.from < to)
        spikes_.observed.push_back({std::max(from, part.from), std::min(to, part.to)});
    }
  }

  void note_chains(std::span<const significant_sequence> sequences) {
    std::set<channel_pair> pairs;
    for (const significant_sequence& each : sequences) {
      if (!is_chain(each, culture_)) continue;
      std::vector<std::uint32_t> members;
      for (const channel_id origin : each.pattern.channels) {
        const auto found = std::ranges::find(channels_, channel_in(lags_.stream(), origin));
        if (found != channels_.end()) members.push_back(found - channels_.begin());
      }
      for (std::size_t later = 1; later < members.size(); ++later) {
        steps_.insert(in_order(members[later - 1], members[later]));
        for (std::size_t earlier = 0; earlier < later; ++earlier)
          pairs.insert(in_order(members[earlier], members[later]));
      }
    }
    spikes_.chained.assign(pairs.begin(), pairs.end());
  }

  modelled_well run(task_runner& device) {
    const auto may_be_linked = [&](channel_pair pair) {
      const bool skips = std::ranges::binary_search(spikes_.chained, pair) && !steps_.contains(pair);
      return !skips && !lags_.inseparable(channels_[pair.first], channels_[pair.second]);
    };
    fitted_ = fit_model(spikes_, scale_, may_be_linked, device, lags_.host());
    const std::vector<double> synchronous = take_out_synchrony();
    rows_.resize(fitted_.links.size());
    for_each_link([&](std::size_t i) { rows_[i] = measured(fitted_.links[i]); });
    std::vector<bool> is_reported(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) is_reported[i] = qualifies(i);

    std::vector<double> couplings;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (is_reported[i] && excites(i)) couplings.push_back(fitted_.links[i].coupling);
    }
    const double weak_bound = weak_cluster_bound(couplings, synchronous);
    for_each_link([&](std::size_t i) {
      rows_[i].doubt = doubt_about(rows_[i], fitted_.links[i], followers_of(fitted_.links[i]), fitted_.modes,
                                   weak_bound, spikes_, culture_.grid);
    });

    modelled_well found{.modes = fitted_.modes};
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      functional_link& row = rows_[i];
      if (excites(i)) found.peaks.push_back({{row.source, row.target}, row.window, row.doubt});
      row.delay_ms = lags_.reported_ms(std::llround(row.delay_ms * millisecond));
      if (is_reported[i]) found.links.push_back(row);
    }
    std::ranges::stable_sort(found.links, std::greater(), rank_of);
    return found;
  }

 private:
  static channel_pair ends_of(const fitted_link& link) { return {link.source, link.target}; }

  void for_each_link(auto work) const {
    lags_.host().threads().for_each(fitted_.links.size(), [&](std::size_t i, unsigned) { work(i); });
  }

  bool excites(std::size_t i) const { return rows_[i].kind == link_kind::excitatory; }

  followers followers_of(const fitted_link& link) const {
    return {spikes_.trains[link.source], spikes_.trains[link.target], link.delays, scale_.width()};
  }

  /// Leaves the links in the order of their sources and targets, and gives one coupling for each synchronous pair.
  std::vector<double> take_out_synchrony() {
    std::vector<double> couplings;
    const auto is_synchronous = [](const fitted_link& link) { return link.chances.likeliest() == synchrony; };
    for (const fitted_link* last = nullptr; const fitted_link& link : fitted_.links) {
      if (!is_synchronous(link) || (last != nullptr && last->source == link.target && last->target == link.source))
        continue;
      couplings.push_back(link.coupling);
      last = &link;
    }
    std::erase_if(fitted_.links, is_synchronous);
    std::ranges::sort(fitted_.links, {}, ends_of);
    return couplings;
  }

  functional_link measured(const fitted_link& link) const {
    const gap_window window = link.delays;
    functional_link row{.source = lags_.stream().origins[channels_[link.source]],
                        .target = lags_.stream().origins[channels_[link.target]],
                        .kind = link.chances.likeliest() == excitation ? link_kind::excitatory : link_kind::inhibitory,
                        .window = window,
                        .log10_p = -link.deviations * link.deviations / 2 / std::numbers::ln10,
                        .posterior = link.chances.posterior()};
    // Delays are in bins, from the middle of the window.
    const double middle = static_cast<double>(window.low + window.high) / 2;
    double delays = 0;
    train targets = spikes_.trains[link.target];
    for (const tick source : spikes_.trains[link.source]) {
      targets = later_than(targets, source + window.low);
      for (auto target = targets.begin(); target != targets.end() && *target - source <= window.high; ++target) {
        ++row.observed;
        delays += (static_cast<double>(*target - source) - middle) / scale_.width();
      }
    }
    // The pairs that lie across the border of two strata were not fitted, and count as expected.
    row.expected = row.observed;
    const double middle_lag = (link.lags.first + link.lags.last) / 2.0;
    for (int lag = link.lags.first; lag <= link.lags.last; ++lag) {
      row.expected += link.profile.baseline[near_reach + lag] - link.profile.counts[near_reach + lag];
      delays -= link.profile.baseline[near_reach + lag] * (lag - middle_lag);
    }
    row.expected = std::max(row.expected, 0.01);
    row.effect = row.observed / row.expected;
    // The mean of a slight excess is noisy, and the kernel's is no finer than a bin.
    const double excess = row.observed - row.expected;
    const double of_kernel = link.mean_lag - middle_lag;
    const double mean = excess != 0 ? std::clamp(delays / excess, of_kernel - 0.5, of_kernel + 0.5) : of_kernel;
    row.delay_ms = (middle + mean * scale_.width()) / millisecond;
    set_strength(row, spikes_.trains[link.source].size(), scale_.width());
    return row;
  }

  bool qualifies(std::size_t i) const {
    const analysis_options& options = lags_.options();
    const verdict& chances = fitted_.links[i].chances;
    const double effect = excites(i) ? rows_[i].effect : 1 / rows_[i].effect;
    return !fitted_.links[i].is_indirect &&
           chances.posterior() * options.alpha >= odds_times_alpha * chances.against() && effect > 1 &&
           effect >= options.min_effect && lags_.is_searched(std::llround(rows_[i].delay_ms * millisecond));
  }

  const well& culture_;
  const correlograms& lags_;
  lag_scale scale_;
  /// The stream's number for each of the model's channels.
  std::vector<std::uint32_t> channels_;
  model_spikes spikes_;
  /// Those of `spikes_.chained` that are neighbours in their chain.
  std::set<channel_pair> steps_;
  fitted_model fitted_;
  /// One for each of `fitted_.links`.
  std::vector<functional_link> rows_;
};

}  // namespace

modelled_well model_links(const well& culture, time_interval part, const correlograms& lags,
                          std::span<const significant_sequence> sequences, task_runner& device) {
  link_maker maker(culture, part, lags);
  maker.note_chains(sequences);
  return maker.run(device);
}

}  // namespace spikemine::analysis::model
