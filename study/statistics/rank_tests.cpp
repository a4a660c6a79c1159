#include "study/statistics/rank_tests.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>

#include "core/numerics.hpp"
#include "study/statistics/pair_values.hpp"

namespace spikemine::study {
namespace {

// Beyond these sizes the normal approximation serves. The first two are SciPy's.
constexpr std::size_t most_exact_in_smaller_group = 8;
constexpr std::size_t most_exact_pairs = 50;
/// Additions for one exact distribution: about a tenth of a millisecond.
constexpr double most_exact_work = 3e5;

/// In proportion to the chance of each value of a statistic, from 0 up. Tied values share the mean of their ranks, so
/// statistics are doubled to keep them whole.
using frequencies = std::vector<double>;

double two_sided_p(const frequencies& null, std::size_t observed) {
  const double below = std::accumulate(null.begin(), null.begin() + observed, 0.0);
  const double above = std::accumulate(null.begin() + observed + 1, null.end(), 0.0);
  return std::min(1.0, 2 * (std::min(below, above) + null[observed]) / (below + null[observed] + above));
}

/// The greatest statistic that lies in the lower tail, or -1 if even the least is too likely.
double critical_value(const frequencies& null) {
  constexpr double rounding = 1 + 1e-12;
  const double tail = tail_outside_interval * std::accumulate(null.begin(), null.end(), 0.0) * rounding;
  double up_to = null[0];
  std::size_t beyond = 0;
  while (up_to <= tail) up_to += null[++beyond];
  return static_cast<double>(beyond) - 1;
}

/// The sizes of the runs of equal values, in ascending order of value.
using tie_sizes = std::vector<std::size_t>;

/// Twice the rank of each value, counted from 1.
std::vector<std::size_t> doubled_ranks(const tie_sizes& ties) {
  std::vector<std::size_t> ranks;
  for (const std::size_t size : ties) ranks.insert(ranks.end(), size, 2 * ranks.size() + size + 1);
  return ranks;
}

/// The sum of t^3 - t, by which ties lessen the variance of ranks.
double tie_term(const tie_sizes& ties) {
  double sum = 0;
  for (const double size : ties) sum += size * size * size - size;
  return sum;
}

struct ranked_stratum {
  explicit ranked_stratum(const stratum& plate) : in_group(plate.group.size()), in_control(plate.control.size()) {
    for (std::size_t i = 0, j = 0; i < in_group || j < in_control;) {
      const double value = std::min(i < in_group ? plate.group[i] : HUGE_VAL,  //
                                    j < in_control ? plate.control[j] : HUGE_VAL);
      const std::size_t group_below = i;
      const std::size_t control_below = j;
      while (i < in_group && plate.group[i] == value) ++i;
      while (j < in_control && plate.control[j] == value) ++j;
      doubled_u += (i - group_below) * (control_below + j);
      ties.push_back(i - group_below + j - control_below);
    }
  }

  std::size_t size() const { return in_group + in_control; }
  std::size_t pairs() const { return in_group * in_control; }
  std::size_t smaller() const { return std::min(in_group, in_control); }

  std::size_t in_group;
  std::size_t in_control;
  /// Mann and Whitney's U is the number of pairs in which the group is higher, with ties counting half.
  std::size_t doubled_u = 0;
  tie_sizes ties;
};

/// Of the doubled U, over every way to deal the stratum's values to the two sides.
frequencies null_of_u(const ranked_stratum& plate, const tie_sizes& ties) {
  const std::size_t chosen = plate.smaller();
  const std::size_t least_sum = chosen * (chosen + 1);
  const std::size_t most_sum = least_sum + 2 * plate.pairs();
  std::vector<frequencies> ways(chosen + 1, frequencies(most_sum + 1));  // by number of ranks, and their sum
  ways[0][0] = 1;
  for (const std::size_t rank : doubled_ranks(ties)) {
    for (std::size_t count = chosen; count > 0; --count) {
      const std::size_t last = std::min(most_sum, count * rank);
      for (std::size_t sum = rank; sum <= last; ++sum) ways[count][sum] += ways[count - 1][sum - rank];
    }
  }
  frequencies null(ways[chosen].begin() + least_sum, ways[chosen].end());
  if (chosen != plate.in_group) std::ranges::reverse(null);
  return null;
}

/// Of X + weight * Y, for independent X and Y.
frequencies null_of_sum(const frequencies& x, const frequencies& y, std::size_t weight) {
  const double all_y = std::accumulate(y.begin(), y.end(), 0.0);
  frequencies sum(x.size() + weight * (y.size() - 1));
  for (std::size_t j = 0; j < y.size(); ++j) {
    const double chance = y[j] / all_y;
    if (chance == 0) continue;
    for (std::size_t i = 0; i < x.size(); ++i) sum[i + weight * j] += x[i] * chance;
  }
  return sum;
}

/// Van Elteren weighs a stratum of N values by 1 / (N + 1). This is the multiple that makes all those weights whole, if
/// the exact distribution is then within reach.
std::optional<std::size_t> multiple_for_exact_test(std::span<const ranked_stratum> strata) {
  if (strata.size() == 1 && strata[0].smaller() > most_exact_in_smaller_group) return std::nullopt;
  std::size_t multiple = 1;
  for (const ranked_stratum& each : strata) {
    multiple = std::lcm(multiple, each.size() + 1);
    if (static_cast<double>(multiple) > most_exact_work) return std::nullopt;
  }
  double work = 0;
  double values_so_far = 1;
  for (const ranked_stratum& each : strata) {
    const auto pairs = static_cast<double>(each.pairs());
    const std::size_t weight = multiple / (each.size() + 1);
    work += pairs * (static_cast<double>(each.size() * each.smaller()) + values_so_far);
    values_so_far += 2 * pairs * static_cast<double>(weight);
  }
  return work <= most_exact_work ? std::optional(multiple) : std::nullopt;
}

estimate exact_rank_sum(std::span<const stratum> strata, std::span<const ranked_stratum> ranked, std::size_t multiple) {
  pair_values differences;
  frequencies null{1};
  frequencies null_without_ties{1};  // a shift breaks the ties between the sides, so the interval needs this one
  std::size_t observed = 0;
  for (std::size_t i = 0; i < strata.size(); ++i) {
    const ranked_stratum& plate = ranked[i];
    const std::size_t weight = multiple / (plate.size() + 1);
    observed += weight * plate.doubled_u;
    differences.add_differences(strata[i], 2 * static_cast<double>(weight));
    frequencies own = null_of_u(plate, plate.ties);
    null = null_of_sum(null, own, weight);
    if (plate.ties.size() < plate.size()) own = null_of_u(plate, tie_sizes(plate.size(), 1));
    null_without_ties = null_of_sum(null_without_ties, own, weight);
  }
  estimate found = differences.with_interval(critical_value(null_without_ties));
  found.p = two_sided_p(null, observed);
  return found;
}

estimate approximate_rank_sum(std::span<const stratum> strata, std::span<const ranked_stratum> ranked) {
  constexpr double continuity = 0.5;  // half a step of the stratum that weighs least, whose weight is 1
  const auto largest = static_cast<double>(std::ranges::max_element(ranked, {}, &ranked_stratum::size)->size());
  pair_values differences;
  double observed = 0;
  double expected = 0;
  double variance = 0;
  double variance_without_ties = 0;
  for (std::size_t i = 0; i < strata.size(); ++i) {
    const auto size = static_cast<double>(ranked[i].size());
    const auto pairs = static_cast<double>(ranked[i].pairs());
    const double weight = (largest + 1) / (size + 1);
    differences.add_differences(strata[i], weight);
    observed += weight * static_cast<double>(ranked[i].doubled_u) / 2;
    expected += weight * pairs / 2;
    variance += weight * weight * pairs / 12 * (size + 1 - tie_term(ranked[i].ties) / (size * (size - 1)));
    variance_without_ties += weight * weight * pairs / 12 * (size + 1);
  }
  const double reach = normal_critical(tail_outside_interval) * std::sqrt(variance_without_ties);
  estimate found = differences.with_interval(expected - continuity - reach);
  const double excess = std::abs(observed - expected) - continuity;
  found.p = excess > 0 ? 2 * normal_above(excess / std::sqrt(variance)) : 1;
  return found;
}

/// Of the doubled sum of the positive ranks, over every way to give them signs.
frequencies null_of_signs(const tie_sizes& ties) {
  frequencies null{1};
  for (const std::size_t rank : doubled_ranks(ties)) null = null_of_sum(null, {1, 1}, rank);
  return null;
}

double variance_of_signs(double count) { return count * (count + 1) * (2 * count + 1) / 24; }

double signed_rank_p(std::vector<double> differences) {
  std::erase(differences, 0.0);
  std::ranges::sort(differences, {}, [](double value) { return std::abs(value); });
  tie_sizes ties;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    if (i == 0 || std::abs(differences[i]) != std::abs(differences[i - 1])) ties.push_back(0);
    ++ties.back();
  }
  const std::vector<std::size_t> ranks = doubled_ranks(ties);
  std::size_t observed = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) observed += differences[i] > 0 ? ranks[i] : 0;
  if (differences.size() <= most_exact_pairs) return two_sided_p(null_of_signs(ties), observed);

  const auto count = static_cast<double>(differences.size());
  const double excess = std::abs(static_cast<double>(observed) / 2 - count * (count + 1) / 4);
  return 2 * normal_above(excess / std::sqrt(variance_of_signs(count) - tie_term(ties) / 48));
}

}  // namespace

estimate rank_sum_test(std::span<const stratum> strata) {
  assert(!strata.empty());
  const std::vector<ranked_stratum> ranked(strata.begin(), strata.end());
  const std::optional<std::size_t> multiple = multiple_for_exact_test(ranked);
  return multiple ? exact_rank_sum(strata, ranked, *multiple) : approximate_rank_sum(strata, ranked);
}

estimate signed_rank_test(std::vector<double> differences) {
  assert(!differences.empty());
  std::ranges::sort(differences);
  pair_values averages;
  averages.add_averages(differences);
  const auto count = static_cast<double>(differences.size());
  const double critical =
      differences.size() <= most_exact_pairs
          ? critical_value(null_of_signs(tie_sizes(differences.size(), 1))) / 2
          : count * (count + 1) / 4 - normal_critical(tail_outside_interval) * std::sqrt(variance_of_signs(count));
  estimate found = averages.with_interval(critical);
  found.p = signed_rank_p(differences);
  return found;
}

}  // namespace spikemine::study
