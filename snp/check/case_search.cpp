#include "snp/check/case_search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <spikemine/error.hpp>

#include "snp/search/state_graph.hpp"

namespace spikemine::snp {
namespace {

constexpr std::size_t largest_batch = 1U << 16;
/// A batch grows until its search has about so many states.
constexpr std::uint64_t batch_states = 1U << 20;
/// Cycles are looked for at the end, and from here on each time that the states have doubled.
constexpr std::uint64_t first_look_for_cycles = 1U << 12;

/// The states of several cases together passed a bound that holds for each.
struct batch_too_large {};

/// Drives one search of some cases.
class case_finder {
 public:
  case_finder(search& explored, bool wants_only_one, job& host)
      : search_(explored),
        wants_only_one_(wants_only_one),
        host_(host),
        system_(explored.layout(), host),
        verdicts_(explored.level_starts()[1], verdict::none) {}

  /// If it stopped at one that was found, those that are not found are unknown.
  std::vector<verdict> verdicts() {
    const search_end end = search_.layout().asked().nonhalting ? find_cycles() : find_goals();
    if (end == search_end::max_depth) {
      mark_unfinished();
    } else if (end != search_end::complete) {
      if (end != search_end::found && verdicts_.size() > 1) throw batch_too_large{};
      std::ranges::replace(verdicts_, verdict::none, verdict::unknown);
    }
    return verdicts_;
  }

 private:
  /// Says whether the search can end.
  bool note_found(const word* state) {
    verdict& own = verdicts_[search_.layout().case_of(state)];
    found_ += own == verdict::found ? 0 : 1;
    own = verdict::found;
    return wants_only_one_ || found_ == verdicts_.size();
  }

  search_end find_goals() {
    const auto on_goal = [&](const word* goal) {
      system_.check_goal(goal);
      return note_found(goal);
    };
    while (search_.next_level(on_goal)) {
    }
    return search_.end();
  }

  search_end find_cycles() {
    for (std::uint64_t look_at = first_look_for_cycles;;) {
      const bool goes_on = search_.next_level();
      if (search_.may_have_cycle() && (!goes_on || search_.states() >= look_at)) {
        look_at = 2 * search_.states();
        if (!state_graph::fits(search_, host_)) return search_end::memory;
        const state_graph graph(search_, host_);
        bool ends = false;
        for (const std::uint32_t entry : graph.cycle_entries()) ends = note_found(graph.state(entry)) || ends;
        if (ends && goes_on) return search_end::found;
      }
      if (!goes_on) return search_.end();
    }
  }

  void mark_unfinished() {
    const std::uint64_t first = search_.level_starts()[search_.last_level()];
    const std::vector<word> last = search_.store().read(first, search_.states() - first);
    for (std::size_t at = 0; at < last.size(); at += system_.words()) {
      verdict& own = verdicts_[search_.layout().case_of(&last[at])];
      if (own == verdict::none && !system_.survey(&last[at]).halting) own = verdict::unknown;
    }
  }

  search& search_;
  bool wants_only_one_;
  job& host_;
  host_system system_;
  std::vector<verdict> verdicts_;
  std::size_t found_ = 0;
};

}  // namespace

std::string bad_state_text(const std::string& expect, const std::string& always) {
  if (always.empty()) return fmt::format("halting and not ({})", expect);
  return fmt::format("not ({}){}", always, expect.empty() ? "" : " or " + bad_state_text(expect, ""));
}

case_search::case_search(const claim& tested, bool stops_at_failure, const work_site& site)
    : claim_(tested), stops_at_failure_(stops_at_failure), site_(site) {
  if (!tested.expect().code.empty() || !tested.always().code.empty()) {
    parts_.push_back({tested.question_for(bad_state_text(tested.expect().text, tested.always().text)),
                      case_outcome::meets_bad_state});
    // A fault is reported in the user's words.
    const bool has_both = !tested.expect().code.empty() && !tested.always().code.empty();
    parts_[0].asked.goal.text = tested.always().text + (has_both ? " and " : "") + tested.expect().text;
  }
  if (!tested.expect().code.empty()) {
    // Counting steps or spikes would unroll a cycle for ever, so then cycles come first.
    parts_.insert(parts_[0].asked.past.is_unbounded() ? parts_.begin() : parts_.end(),
                  {{.nonhalting = true}, case_outcome::never_halts});
  }
  if (!tested.possible().code.empty())
    parts_.push_back({tested.question_for(tested.possible().text), case_outcome::lacks_good_state});
}

std::vector<case_outcome> case_search::settle(std::span<const std::uint64_t> numbers) {
  for (;;) {
    const std::size_t size = std::min(numbers.size(), batch_size_);
    // Trouble in a batch is taken apart, since an earlier case may fail first.
    try {
      most_states_seen_ = 0;
      std::vector<case_outcome> outcomes = settle_together(numbers.first(size));
      if (4 * most_states_seen_ <= std::min(batch_states, claim_.bounds().max_states.value_or(batch_states)))
        batch_size_ = std::min(std::max(batch_size_, 4 * size), largest_batch);
      return outcomes;
    } catch (const batch_too_large&) {  // NOLINT(bugprone-empty-catch)
    } catch (const input_error& cause) {
      const std::string where = claim_.describe(numbers[0]);
      if (size == 1) throw input_error(where.empty() ? cause.what() : fmt::format("with {}: {}", where, cause.what()));
    } catch (const limit_error& cause) {
      const std::string where = claim_.describe(numbers[0]);
      if (size == 1) throw limit_error(where.empty() ? cause.what() : fmt::format("with {}: {}", where, cause.what()));
    }
    batch_size_ = divide_up(size, 8U);
  }
}

std::vector<case_outcome> case_search::settle_together(std::span<const std::uint64_t> numbers) {
  std::vector<case_outcome> outcomes(numbers.size(), case_outcome::holds);
  for (const part& each : parts_) {
    const verdict failing = each.failure == case_outcome::lacks_good_state ? verdict::none : verdict::found;
    // A search that stops at a failure leaves the cases before it open, and those are searched again.
    for (bool again = true; again && !numbers.empty();) {
      const std::vector<verdict> verdicts = answer(each, numbers);
      const std::size_t failure = std::ranges::find(verdicts, failing) - verdicts.begin();
      again = stops_at_failure_ && failure < numbers.size() && failing == verdict::found &&
              std::ranges::count(std::span(verdicts).first(failure), verdict::unknown) > 0;
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (verdicts[i] == failing) outcomes[i] = each.failure;
        if (verdicts[i] == verdict::unknown && !again) outcomes[i] = std::max(outcomes[i], case_outcome::unknown);
      }
      if (stops_at_failure_ && failure < numbers.size()) {
        outcomes.resize(failure + 1);
        numbers = numbers.first(failure);
      }
    }
  }
  return outcomes;
}

std::vector<verdict> case_search::answer(const part& looked_for, std::span<const std::uint64_t> numbers) {
  const case_batch cases = claim_.batch_of(numbers);
  question asked = looked_for.asked;
  asked.cases = &cases;
  const bool wants_only_one = stops_at_failure_ && looked_for.failure != case_outcome::lacks_good_state;
  std::vector<verdict> verdicts;
  search::run(claim_.system_for(cases), asked, claim_.bounds(), site_, [&](search& explored) {
    verdicts = case_finder(explored, wants_only_one, site_.host).verdicts();
    most_states_seen_ = std::max(most_states_seen_, explored.states());
  });
  return verdicts;
}

}  // namespace spikemine::snp
