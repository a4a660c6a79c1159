#include "analysis/model/fit.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>

#include "analysis/model/indirect.hpp"
#include "analysis/model/kernels.hpp"
#include "analysis/model/paths.hpp"
#include "analysis/model/screening.hpp"
#include "mining/event_stream.hpp"

namespace spikemine::analysis::model {
namespace {

/// Each round after the first fits the backgrounds twice, and then tests again.
constexpr int rounds = 4;
constexpr int fits_per_round = 2;
/// After the first round, only the pairs that showed this many standard deviations stay.
constexpr double promising_deviations = 2.8;
/// A fit leaves out the lags of a direction that has this posterior, or this many standard deviations.
constexpr double masked_posterior = 0.3;
constexpr double masked_deviations = 4;
/// Above this posterior, a link teaches the priors and makes paths.
constexpr double known_posterior = 0.5;
/// A test's fit swallows much of so strong a link, and leaves a false shape. Its kernel comes from the masked fit.
constexpr double strong_deviations = 7;
/// How many pairs are in memory at once before it is known which stay.
constexpr std::size_t pairs_per_piece = 2048;

/// The lags of a kernel, with a margin; for a link, a longer one behind. Some flank is always left.
lag_range mask_for(link_class kind, int kernel) {
  const auto [first, last] = support_of(kernel);
  if (kind == synchrony) return {first - 1, last + 1};
  return {std::max(first - 1, 1), std::min(last + 2, near_reach - 3)};
}

class model_fit {
 public:
  model_fit(const model_spikes& spikes, const lag_scale& scale, task_runner& device, job& host)
      : trains_(spikes.trains),
        chained_(spikes.chained),
        channels_(spikes.trains.size()),
        scale_(scale),
        transforms_(spikes.observed, scale),
        device_(device),
        host_(host) {
    check_fits(fixed_bytes_ = sizeof(tick) * spikes.pooled.size() +
                              most_strata * shared_modes::bytes_for(channels_, host.threads().size()),
               "the model of links", host);
    host.progress("finding the shared modes");
    for (stratum_spikes& each : split_into_strata(spikes, host))
      strata_.emplace_back(std::move(each), chained_, scale, transforms_, device);
  }

  fitted_model run(const std::function<bool(channel_pair)>& may_be_linked) {
    first_round(may_be_linked);
    for (int round = 2; round <= rounds; ++round) {
      host_.progress(fmt::format("fitting the links, round {} of {}", round, rounds));
      learn_kernels();
      if (round < rounds && channels_ <= most_references) find_modes_again();
      for (int fit = 0; fit < fits_per_round; ++fit) fit_backgrounds(true);
      evidence_ = test(pairs_);
      judge(false);
    }
    fit_backgrounds(false);
    fitted_model model{links()};
    for (const stratum& each : strata_) model.modes.add(each.modes.traits());
    return model;
  }

 private:
  int stratum_count() const { return static_cast<int>(strata_.size()); }

  /// Over the strata, of those that lean the way of the class.
  double deviations(const class_evidence& found, link_class kind) const {
    double squares = 0;
    for (int i = 0; i < stratum_count(); ++i) {
      const double own = deviations_of(found.scores[i]);
      if (kind == synchrony || (own > 0) == (kind == excitation)) squares += own * own;
    }
    return std::sqrt(squares);
  }

  bool is_promising(const evidence_task::output& pair) const {
    return std::ranges::any_of(pair, [&](const direction_evidence& each) {
      return std::ranges::any_of(std::array{excitation, inhibition, synchrony},
                                 [&](link_class kind) { return deviations(each[kind], kind) >= promising_deviations; });
    });
  }

  std::vector<evidence_task::output> test(std::span<const fitted_pair> pairs) const {
    evidence_task task{.stratum_count = stratum_count(), .families = kernel_families(), .priors = {&priors_, 1}};
    for (int i = 0; i < stratum_count(); ++i) task.strata[i] = strata_[i].view();
    return device_.map(task, pairs);
  }

  std::vector<fitted_pair> counted(std::span<const channel_pair> channels) const {
    std::vector<fitted_pair> pairs(channels.size());
    for (int stratum = 0; stratum < stratum_count(); ++stratum) {
      const std::vector<pair_counts> counts = strata_[stratum].correlograms(channels);
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        pairs[i].channels = channels[i];
        pairs[i].strata[stratum] = counts[i];
      }
    }
    return pairs;
  }

  /// Tests what the screen lets through, and keeps the promising pairs and a sample of the others.
  void first_round(const std::function<bool(channel_pair)>& may_be_linked) {
    const std::vector<channel_pair> sample = even_sample(channels_);
    std::vector<channel_pair> tested = screened_pairs(strata_, sample, host_);
    std::erase_if(tested, std::not_fn(may_be_linked));
    for (std::size_t first = 0; first < tested.size(); first += pairs_per_piece) {
      host_.progress(fmt::format("testing pair {} of {}", first + 1, tested.size()));
      const std::vector<fitted_pair> piece =
          counted(std::span(tested).subspan(first, std::min(pairs_per_piece, tested.size() - first)));
      const std::vector<evidence_task::output> found = test(piece);
      for (std::size_t i = 0; i < piece.size(); ++i) {
        const bool stays = is_promising(found[i]);
        if (!stays && !std::ranges::binary_search(sample, piece[i].channels)) continue;
        pairs_.push_back(piece[i]);
        evidence_.push_back(found[i]);
        is_candidate_.push_back(stays);
      }
      constexpr std::size_t pair_bytes =
          2 * (sizeof(fitted_pair) + sizeof(evidence_task::output)) + most_strata * sizeof(pair_background);
      check_fits(fixed_bytes_ + pairs_.size() * pair_bytes, "the model of links", host_);
    }
    const double candidates = std::ranges::count(is_candidate_, true);
    sampled_weight_ = (channels_ * (channels_ - 1.0) / 2 - candidates) / std::max(pairs_.size() - candidates, 1.0);
    judge(true);
  }

  /// Finds the posteriors, and masks what may be a link. At first, the fit of one direction is bent by a link in the
  /// other, so only the stronger is masked.
  void judge(bool is_first) {
    std::vector<tested_direction> tested;
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      for (const int direction : {0, 1}) {
        tested.push_back({ends_of(2 * i + direction).first});
        std::ranges::transform(evidence_[i][direction], tested.back().log_factors.begin(), &class_evidence::log_factor);
      }
    }
    verdicts_ = decide(tested, channels_);
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      std::array<double, 2> strengths{};
      for (const int direction : {0, 1}) {
        const verdict& chances = verdicts_[2 * i + direction];
        class_evidence& found = evidence_[i][direction][chances.likeliest()];
        strengths[direction] = deviations(found, chances.likeliest());
        if (strengths[direction] > strong_deviations && is_known(i, direction))
          found.kernel = closest_kernel(direction_at(2 * i + direction).excesses(), chances.likeliest());
        // In a well of few channels the prior alone is as high as that.
        const bool is_likely = chances.posterior() > masked_posterior && found.log_factor > 1;
        const bool is_masked = is_likely || strengths[direction] > masked_deviations;
        pairs_[i].masks[direction] = is_masked ? mask_for(chances.likeliest(), found.kernel) : lag_range();
      }
      if (is_first) pairs_[i].masks[strengths[0] < strengths[1] ? 0 : 1] = {};
    }
    mark_indirect();
  }

  /// By its place in `verdicts_`.
  fitted_direction direction_at(std::size_t i) const {
    fitted_direction view{.channels = pairs_[i / 2].channels, .direction = static_cast<int>(i % 2)};
    for (int number = 0; number < stratum_count(); ++number)
      view.strata.push_back({strata_[number].spikes, pairs_[i / 2].strata[number], backgrounds_[number][i / 2]});
    return view;
  }

  /// The source and the target of a direction, by its place in `verdicts_`.
  channel_pair ends_of(std::size_t i) const {
    const auto [first, second] = pairs_[i / 2].channels;
    return i % 2 == 0 ? channel_pair{first, second} : channel_pair{second, first};
  }

  void mark_indirect() {
    std::vector<std::size_t> places;
    std::vector<excitatory_peak> peaks;
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      if (verdicts_[i].posteriors[excitation] <= known_posterior) continue;
      const int kernel = evidence_[i / 2][i % 2][excitation].kernel;
      places.push_back(i);
      peaks.push_back({ends_of(i), scale_.delays_in(support_of(kernel), i % 2),
                       std::llround(mean_lag_of(kernel) * scale_.width())});
      if (backgrounds_[0].empty()) continue;
      const lag_profile profile = direction_at(i).profile();
      for (int lag = support_of(kernel).first; lag <= support_of(kernel).last; ++lag)
        peaks.back().excess += profile.counts[near_reach + lag] - profile.baseline[near_reach + lag];
    }
    const std::vector<char> indirect = find_indirect(peaks, trains_, scale_.width(), host_);
    is_indirect_.assign(verdicts_.size(), false);
    for (std::size_t i = 0; i < places.size(); ++i) is_indirect_[places[i]] = indirect[i] != 0;
  }

  bool is_known(std::size_t pair, int direction) const {
    const verdict& chances = verdicts_[2 * pair + direction];
    return chances.posterior() > known_posterior && chances.likeliest() != synchrony &&
           !pairs_[pair].masks[direction].empty();
  }

  void learn_kernels() {
    kernel_tally tally;
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      const link_class kind = verdicts_[i].likeliest();
      if (is_known(i / 2, i % 2))
        tally.add(evidence_[i / 2][i % 2][kind], kind, verdicts_[i].posterior(), stratum_count(), priors_);
    }
    priors_ = tally.priors();
  }

  void fit_backgrounds(bool learns) {
    for (int number = 0; number < stratum_count(); ++number) {
      stratum& each = strata_[number];
      const auto covariances = learns ? learned_covariance::covariances() : std::span<const covariance_row>();
      backgrounds_[number] = {};
      backgrounds_[number] = device_.map(background_task{each.view(), number, covariances}, pairs_);
      if (!learns) continue;
      for (std::size_t i = 0; i < pairs_.size(); ++i) {
        float& roughness = pairs_[i].roughness[number];
        roughness = each.covariance.add(backgrounds_[number][i], roughness, is_candidate_[i] ? 1 : sampled_weight_);
      }
      each.covariance.update();
      trace_paths(number);
    }
  }

  /// Takes what lies above the background within a known link's mask for its own, and follows that to other pairs.
  void trace_paths(int number) {
    known_paths paths(strata_[number].spikes, strata_[number].echoes());
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      pair_counts& own = pairs_[i].strata[number];
      own.direct = {};
      for (const int direction : {0, 1}) {
        if (!is_known(i, direction)) continue;
        const lag_range lags = pairs_[i].masks[direction];
        for (int lag = lags.first; lag <= lags.last; ++lag) {
          const int place = place_of_lag(lag, direction);
          own.direct[place] = own.near(place) - backgrounds_[number][i].mean[place];
        }
        if (!is_indirect_[2 * i + direction]) paths.add(pairs_[i].channels, direction, lags, own.direct);
      }
    }
    host_.threads().for_each(pairs_.size(), [&](std::size_t i, unsigned) {
      pairs_[i].strata[number].paths = paths.between(pairs_[i].channels);
    });
  }

  /// A chain that fires as one has a term of low rank too. Its steps keep better time than a mode predicts, so they
  /// show as links, and without the pairs that those join the mode is gone.
  void find_modes_again() {
    std::vector<channel_pair> known;
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      if (is_known(i / 2, i % 2)) known.push_back(ends_of(i));
    }
    std::vector<channel_pair> joined;
    std::ranges::set_union(joined_pairs(known, channels_), chained_, std::back_inserter(joined));
    if (joined == left_out_) return;
    left_out_ = std::move(joined);
    for (stratum& each : strata_) each.modes.find(left_out_);
  }

  std::vector<fitted_link> links() const {
    std::vector<fitted_link> found;
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      if (verdicts_[i].posterior() <= known_posterior) continue;
      const int direction = i % 2;
      const class_evidence& evidence = evidence_[i / 2][direction][verdicts_[i].likeliest()];
      found.push_back({.source = ends_of(i).first,
                       .target = ends_of(i).second,
                       .chances = verdicts_[i],
                       .is_indirect = is_indirect_[i],
                       .lags = support_of(evidence.kernel),
                       .mean_lag = mean_lag_of(evidence.kernel),
                       .delays = scale_.delays_in(support_of(evidence.kernel), direction),
                       .deviations = deviations(evidence, verdicts_[i].likeliest()),
                       .coupling = direction_at(i).coupling(support_of(evidence.kernel)),
                       .profile = direction_at(i).profile()});
    }
    return found;
  }

  std::span<const train> trains_;
  std::span<const channel_pair> chained_;
  std::uint32_t channels_;
  const lag_scale& scale_;
  lag_transforms transforms_;
  task_runner& device_;
  job& host_;
  std::uint64_t fixed_bytes_ = 0;
  std::deque<stratum> strata_;
  kernel_priors priors_ = kernel_tally().priors();
  /// What the modes were last found without.
  std::vector<channel_pair> left_out_{chained_.begin(), chained_.end()};

  /// In ascending order. Those that are no candidates each stand for `sampled_weight_` such pairs.
  std::vector<fitted_pair> pairs_;
  std::vector<bool> is_candidate_;
  double sampled_weight_ = 1;
  std::array<std::vector<pair_background>, most_strata> backgrounds_;
  std::vector<evidence_task::output> evidence_;
  /// These have two for each pair.
  std::vector<verdict> verdicts_;
  std::vector<bool> is_indirect_;
};

}  // namespace

fitted_model fit_model(const model_spikes& spikes, const lag_scale& scale,
                       const std::function<bool(channel_pair)>& may_be_linked, task_runner& device, job& host) {
  if (spikes.trains.size() < 2) return {};
  return model_fit(spikes, scale, device, host).run(may_be_linked);
}

}  // namespace spikemine::analysis::model
