#include "analysis/model/decision.hpp"

#include <cmath>
#include <numeric>

namespace spikemine::analysis::model {
namespace {

/// A source excites, inhibits, or does both, as an electrode with several neurons may. So Dale's law is learned.
constexpr int type_count = 3;
using by_type = std::array<double, type_count>;

/// What each type multiplies the prior of each class by.
constexpr std::array<by_class, type_count> multipliers{{{1, 0.01, 1}, {0.01, 1, 1}, {0.8, 0.2, 1}}};
/// As if so many sources of each type, and so many directions of each class, had been seen before.
constexpr by_type prior_sources{1.8, 0.6, 0.6};
constexpr by_class prior_directions{0.25, 0.25, 2};
constexpr double inhibitory_share = 0.1;
constexpr double highest_prior = 0.33;
/// The Bayes factor of a direction that was screened out; about the mean of those that are.
constexpr double screened_factor = 0.3;
constexpr int mixture_passes = 8;

void normalise(by_type& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& each : weights) each /= total;
}

/// Expectation and maximisation over the sources' types.
class mixture {
 public:
  mixture(std::span<const tested_direction> tested, std::uint32_t channels)
      : tested_(tested), untested_(channels, channels - 1.0), verdicts_(tested.size()), factors_(tested.size()) {
    normalise(type_shares_);
    types_.assign(channels, type_shares_);
    for (std::size_t i = 0; i < tested.size(); ++i) {
      --untested_[tested[i].source];
      const double top = std::max(0.0, std::ranges::max(tested[i].log_factors));
      // Only ratios matter. Some chance of no link is kept, so that no likelihood is 0.
      factors_[i].unlinked = std::exp(std::max(-top, -600.0));
      for (int kind = 0; kind < class_count; ++kind)
        factors_[i].linked[kind] = std::exp(tested[i].log_factors[kind] - top);
    }
  }

  std::vector<verdict> run() && {
    for (int pass = 0; pass < mixture_passes; ++pass) {
      count_links();
      find_types();
      find_verdicts();
    }
    return std::move(verdicts_);
  }

 private:
  struct weights {
    by_class linked{};
    double unlinked = 1;

    double total() const { return std::accumulate(linked.begin(), linked.end(), unlinked); }
  };

  /// Only what is likelier than not counts as a link, or noise would add up to many.
  static double counted(double posterior) { return posterior > 0.5 ? posterior : 0; }

  void count_links() {
    links_ = prior_directions;
    chances_ = {};
    for (int kind = 0; kind < class_count; ++kind) {
      for (const verdict& each : verdicts_) links_[kind] += counted(each.posteriors[kind]);
      for (const by_type& source : types_) {
        for (int type = 0; type < type_count; ++type)
          chances_[kind] += (types_.size() - 1) * source[type] * multipliers[type][kind];
      }
    }
    // A culture with excitatory links has inhibitory ones too, though each alone may be too faint to be counted.
    links_[inhibition] += inhibitory_share * (links_[excitation] - prior_directions[excitation]);
  }

  /// Prior times likelihood. The prior comes from the other directions, so `own` is taken out of it.
  weights joint(int type, const by_class& own, const weights& factors) const {
    weights result;
    for (int kind = 0; kind < class_count; ++kind) {
      const double prior =
          multipliers[type][kind] * std::min(highest_prior, (links_[kind] - counted(own[kind])) / chances_[kind]);
      result.linked[kind] = prior * factors.linked[kind];
      result.unlinked -= prior;
    }
    result.unlinked *= factors.unlinked;
    return result;
  }

  void find_types() {
    const weights screened{{screened_factor, screened_factor, screened_factor}, 1};
    for (int type = 0; type < type_count; ++type) {
      const double log_screened = std::log(joint(type, {}, screened).total());
      for (std::size_t source = 0; source < types_.size(); ++source)
        types_[source][type] = std::log(type_shares_[type]) + untested_[source] * log_screened;
      for (std::size_t i = 0; i < tested_.size(); ++i)
        types_[tested_[i].source][type] += std::log(joint(type, verdicts_[i].posteriors, factors_[i]).total());
    }
    type_shares_ = prior_sources;
    for (by_type& source : types_) {
      const double top = std::ranges::max(source);
      for (double& each : source) each = std::exp(each - top);
      normalise(source);
      for (int type = 0; type < type_count; ++type) type_shares_[type] += source[type];
    }
    normalise(type_shares_);
  }

  void find_verdicts() {
    for (std::size_t i = 0; i < tested_.size(); ++i) {
      const by_type& source = types_[tested_[i].source];
      verdict next{.unlinked = 0};
      for (int type = 0; type < type_count; ++type) {
        const weights each = joint(type, verdicts_[i].posteriors, factors_[i]);
        const double scale = source[type] / each.total();
        for (int kind = 0; kind < class_count; ++kind) next.posteriors[kind] += scale * each.linked[kind];
        next.unlinked += scale * each.unlinked;
      }
      verdicts_[i] = next;
    }
  }

  std::span<const tested_direction> tested_;
  /// These two are by source.
  std::vector<double> untested_;
  std::vector<by_type> types_;
  std::vector<verdict> verdicts_;
  std::vector<weights> factors_;
  by_type type_shares_ = prior_sources;
  by_class links_{};
  by_class chances_{};
};

}  // namespace

double verdict::against() const {
  double others = unlinked;
  for (int kind = 0; kind < class_count; ++kind) others += kind == likeliest() ? 0 : posteriors[kind];
  return others;
}

std::vector<verdict> decide(std::span<const tested_direction> tested, std::uint32_t channels) {
  return mixture(tested, channels).run();
}

}  // namespace spikemine::analysis::model
