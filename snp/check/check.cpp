#include "snp/check/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include <spikemine/error.hpp>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "snp/check/case_search.hpp"
#include "snp/search/explore.hpp"

namespace spikemine::snp {
namespace {

/// A round of cases grows until it takes this long, so that progress shows and a stop is heard.
constexpr double round_seconds = 0.04;
constexpr std::uint64_t largest_round = 1U << 24;

bool is_failure(case_outcome outcome) { return outcome >= case_outcome::never_halts; }

/// Goes through the cases of a claim in order: first a thread each, and then those that are left in shared searches.
class case_sweep {
 public:
  using handler = std::function<void(std::uint64_t number, case_outcome outcome)>;

  case_sweep(const claim& tested, bool stops_at_failure, const work_site& site)
      : claim_(tested),
        stops_at_failure_(stops_at_failure),
        site_(site),
        tables_(compile_rules(tested.system(), table_detail::effects, site.host)),
        memory_(site.device),
        runner_(site.device.make_case_runner(tested.place(tables_, memory_))),
        searcher_(tested, stops_at_failure, site) {}

  /// Calls `report` for each case that does not hold.
  void run(const handler& report) {
    const std::uint64_t most = std::clamp<std::uint64_t>(
        std::min(site_.device.available(), site_.host.memory_budget()) / 64, 1, largest_round);
    const std::uint64_t least = runner_->least_round();
    for (std::uint64_t first = 0, size = least; first < claim_.case_count();) {
      size = std::min({size, most, claim_.case_count() - first});
      const stopwatch watch;
      if (!settle(first, follow(first, size), report)) return;
      first += size;
      if (watch.seconds() < round_seconds) size *= 4;
      if (watch.seconds() > 8 * round_seconds) size = std::max(size / 2, least);
      report_progress(first);
    }
  }

 private:
  /// Nothing if they all hold.
  std::vector<case_outcome> follow(std::uint64_t first, std::uint64_t size) {
    // There, a neuron that can fire always has a choice.
    if (is_asynchronous(claim_.system().mode)) return std::vector(size, case_outcome::needs_search);
    arena passing(site_.device);
    auto* outcomes = passing.zeroed<case_outcome>(size);
    if (runner_->run(first, size, outcomes) == 0) return {};
    return site_.device.read(outcomes, size);
  }

  /// Returns false to stop.
  bool settle(std::uint64_t first, std::vector<case_outcome> outcomes, const handler& report) {
    if (const auto failure = std::ranges::find_if(outcomes, is_failure);
        stops_at_failure_ && failure != outcomes.end()) {
      outcomes.erase(failure + 1, outcomes.end());
    }
    std::vector<std::uint64_t> open;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i] == case_outcome::needs_search) open.push_back(first + i);
    }
    std::size_t searched = 0;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i] == case_outcome::needs_search) {
        report_progress(first + i);
        for (const case_outcome each : searcher_.settle(std::span(open).subspan(searched)))
          outcomes[open[searched++] - first] = each;
      }
      if (outcomes[i] != case_outcome::holds) report(first + i, outcomes[i]);
      if (stops_at_failure_ && is_failure(outcomes[i])) return false;
    }
    return true;
  }

  void report_progress(std::uint64_t done) const {
    site_.host.progress(fmt::format("{} of {}", with_commas(done), counted(claim_.case_count(), "case")));
    if (done == 0 || watch_.seconds() < round_seconds) return;
    site_.expect(watch_.seconds() / static_cast<double>(done) * static_cast<double>(claim_.case_count() - done));
  }

  const claim& claim_;
  bool stops_at_failure_;
  const work_site& site_;
  rule_tables tables_;
  arena memory_;
  std::unique_ptr<case_runner> runner_;
  case_search searcher_;
  stopwatch watch_;
};

counterexample counterexample_of(const claim& tested, std::uint64_t number, case_outcome outcome,
                                 const work_site& site) {
  using part = counterexample::part;
  counterexample found{part::possible, tested.system_in(number)};
  if (outcome == case_outcome::lacks_good_state) return found;
  const std::vector<std::int64_t> values = tested.values_of(number);
  // The claim's own bounds sufficed to find the failure, but for a thread, which keeps no states.
  search_bounds bounds{tested.bounds().max_depth};
  const auto look_for = [&](part broken, const std::string& condition) {
    explore_result result = explore_states(found.system.definition(), {bounds, condition}, site);
    if (result.answer != verdict::found) return;
    if (!found.find.empty() && result.witness.rules.size() >= found.witness.rules.size()) return;
    found.broken = broken;
    found.witness = std::move(result.witness);
    found.find = condition;
    bounds = {static_cast<std::uint32_t>(found.witness.rules.size()), tested.bounds().max_states};
  };
  const std::string expect = tested.expect().text_for(values);
  const std::string always = tested.always().text_for(values);
  if (outcome == case_outcome::never_halts) look_for(part::halting, "nonhalting");
  look_for(always.empty() ? part::expect : part::always, bad_state_text(expect, always));
  if (found.find.empty()) throw limit_error("the witness does not fit in the memory budget; raise --memory-limit");
  if (found.broken == part::always && !expect.empty()) {  // tell which of the two it is
    const explore_result alone =
        explore_states(found.system.definition(), {{bounds.max_depth}, bad_state_text("", always)}, site);
    if (alone.answer == verdict::found) found.witness = alone.witness;
    if (alone.answer != verdict::found) found.broken = part::expect;
    found.find = found.broken == part::always ? bad_state_text("", always) : bad_state_text(expect, "");
  }
  return found;
}

}  // namespace

check_result check_claim(const model& system, const check_options& options, const work_site& site) {
  const claim tested(system, options);
  check_result result{.cases = tested.case_count()};
  std::optional<std::pair<std::uint64_t, case_outcome>> failure;
  case_sweep(tested, true, site).run([&](std::uint64_t number, case_outcome outcome) {
    if (is_failure(outcome)) failure = {number, outcome};
    if (is_failure(outcome) || result.unknown_cases++ == 0) result.values = tested.values_of(number);
  });
  if (result.unknown_cases > 0) result.answer = check_answer::unknown;
  if (!failure) return result;
  result.answer = check_answer::fails;
  // The answer is known, so nothing may start the work again on another device.
  result.failure = counterexample_of(tested, failure->first, failure->second, {site.device, site.host, [](double) {}});
  return result;
}

accepts_result find_accepted(const model& system, const accepts_options& options, const work_site& site) {
  if ((options.up_to == 0) == options.trains.empty())
    throw input_error("ask either about the numbers up to one, or about some words");
  if (options.up_to >= longest_computed_train)
    throw input_error(fmt::format("a number must be below {}", with_commas(longest_computed_train)));
  std::vector<case_outcome> outcomes(options.up_to + options.trains.size(), case_outcome::holds);
  check_options halts{.possible = "halting", .bounds = options.bounds};
  if (options.up_to > 0) {
    halts.variables = {{"n", 1, options.up_to}};
    halts.inputs[options.input] = "interval(n)";
    case_sweep(claim(system, halts), false, site).run([&](std::uint64_t number, case_outcome outcome) {
      outcomes[number] = outcome;
    });
  }
  model fed = system;
  for (std::size_t i = 0; i < options.trains.size(); ++i) {
    fed.set_input(options.input, options.trains[i]);
    case_sweep(claim(fed, halts), false, site).run([&](std::uint64_t, case_outcome outcome) { outcomes[i] = outcome; });
  }
  accepts_result result;
  for (std::uint32_t i = 0, first = options.up_to > 0 ? 1 : 0; i < outcomes.size(); ++i) {
    if (outcomes[i] == case_outcome::holds) result.accepted.push_back(first + i);
    if (outcomes[i] == case_outcome::unknown) result.unknown.push_back(first + i);
  }
  return result;
}

}  // namespace spikemine::snp
