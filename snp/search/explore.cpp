#include "snp/search/explore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <spikemine/error.hpp>

#include "core/text.hpp"
#include "snp/model/walk.hpp"
#include "snp/search/state_graph.hpp"

namespace spikemine::snp {
namespace {

/// The walk checks each step.
computation follow(const search& explored, std::span<const arrival> steps, job& host) {
  const host_system packed(explored.layout(), host);
  walk path(explored.layout().system());
  computation followed{.states = {path.current()}};
  for (const arrival& step : steps) {
    path.apply(followed.rules.emplace_back(packed.rules_of(step.from.data(), step.choice)));
    followed.states.push_back(path.current());
  }
  return followed;
}

/// Drives one search to its end, and draws the answers from it.
class exploration {
 public:
  exploration(search& explored, job& host) : search_(explored), host_(host) {}

  void visit_all() {
    while (search_.next_level()) {
    }
    result_.end = search_.end();
  }

  /// Races decide the order of states, so no parents are stored. The witness ends in the least goal of the first level
  /// with one, and each step back takes the least predecessor in the level before.
  void find_goal() {
    packed_state goal;
    const host_system system(search_.layout(), host_);
    const auto keep_least = [&](const word* found) {
      system.check_goal(found);
      const word* end = found + search_.layout().words();
      if (goal.empty() || std::lexicographical_compare(found, end, goal.begin(), goal.end())) goal.assign(found, end);
      return true;
    };
    while (search_.next_level(keep_least)) {
    }
    result_.end = search_.end();
    if (goal.empty()) return give_up();
    std::vector<arrival> steps(search_.last_level());
    for (std::uint32_t level = steps.size(); level-- > 0; goal = steps[level].from) {
      host_.progress(fmt::format("tracing the witness back: level {}", with_commas(level)));
      steps[level] = search_.arrivals(level, goal).at(0);
    }
    result_.answer = verdict::found;
    result_.witness = follow(search_, steps, host_);
  }

  /// Looks for a cycle each time that the states have doubled, since an infinite search may have one early.
  void find_cycle() {
    std::uint64_t look_at = 1;
    for (bool goes_on = true; goes_on;) {
      goes_on = search_.next_level();
      result_.end = search_.end();
      if (!search_.may_have_cycle() || (goes_on && search_.states() < look_at)) continue;
      look_at = 2 * search_.states();
      const bool fits = state_graph::fits(search_, host_);
      if (fits && !take_cycle()) continue;
      if (goes_on) search_.end_here(fits ? search_end::found : search_end::memory);
      result_.end = fits ? search_.end() : search_end::memory;
      break;
    }
    if (!result_.answer) give_up();
  }

  void find_predecessors(const state& target) {
    const std::optional<packed_state> packed = search_.layout().pack(target);
    const host_system system(search_.layout(), host_);
    for (std::uint32_t level = 0; packed && search_.level_starts()[level] < search_.expanded_states(); ++level) {
      for (const arrival& each : search_.arrivals(level, *packed)) {
        const word* from = each.from.data();
        result_.predecessors.push_back({search_.layout().unpack(from), level, system.rules_of(from, each.choice)});
      }
    }
  }

  void report_graph(const explore_options& options) const {
    if (!state_graph::fits(search_, host_)) {
      throw limit_error(fmt::format("the graph of {} does not fit in memory; bound the search with --max-states",
                                    counted(search_.states(), "state")));
    }
    state_graph graph(search_, host_);
    for (std::uint32_t i = 0; options.on_state && i < graph.size(); ++i) {
      options.on_state(search_.layout().unpack(graph.state(i)), graph.level(i), graph.halts(i));
      host_.check_stop();
    }
    const host_system& system = graph.system();
    for (std::uint32_t i = 0; options.on_labelled_edge && i < graph.size(); ++i) {
      for (const auto& edge : graph.labelled_edges_from(i, host_)) {
        options.on_labelled_edge(i, edge.to, system.rules_of(graph.state(i), edge.choice), edge.outputs);
      }
    }
    for (std::uint32_t i = 0; options.on_edge && i < graph.size(); ++i) {
      for (const auto& edge : graph.edges_from(i))
        options.on_edge(i, edge.to, system.rules_of(graph.state(i), edge.choice));
      host_.check_stop();
    }
  }

  explore_result finish() {
    result_.states = search_.states();
    result_.edges = search_.edges();
    result_.halting = search_.halting();
    result_.bytes = search_.store().bytes(search_.states());
    const std::vector<std::uint64_t>& starts = search_.level_starts();
    for (std::size_t i = 1; i < starts.size(); ++i) result_.new_states_per_level.push_back(starts[i] - starts[i - 1]);
    if (result_.end == search_end::complete) result_.unused_rules = search_.unused_rules();
    return std::move(result_);
  }

 private:
  void give_up() { result_.answer = result_.end == search_end::complete ? verdict::none : verdict::unknown; }

  bool take_cycle() {
    const state_graph graph(search_, host_);
    for (const std::uint32_t entry : graph.cycle_entries()) {
      if (!graph.passes_tests(entry)) continue;
      std::vector<arrival> steps = entry == 0 ? std::vector<arrival>() : graph.path(0, entry);
      const std::size_t cycle_start = steps.size();
      for (const arrival& step : graph.path(entry, entry)) steps.push_back(step);
      result_.answer = verdict::found;
      result_.witness = follow(search_, steps, host_);
      result_.witness.cycle_start = cycle_start;
      return true;
    }
    return false;
  }

  search& search_;
  job& host_;
  explore_result result_;
};

}  // namespace

explore_result explore_states(const network& system, const explore_options& options, const work_site& site) {
  const question asked = options.find ? parse_question(*options.find, system) : question{};
  if (options.predecessors_of && options.find) throw input_error("ask for a witness or for predecessors, not for both");
  std::optional<state> target = options.predecessors_of;
  if (target && target->anti_spikes.empty()) target->anti_spikes.resize(system.initial_anti.size());
  if (target &&
      (target->spikes.size() != system.neuron_count() || target->anti_spikes.size() != system.initial_anti.size())) {
    throw input_error("the state does not have a count for each neuron");
  }
  explore_result result;
  search::run(system, asked, options.bounds, site, [&](search& explored) {
    exploration answers(explored, site.host);
    if (asked.empty()) {
      answers.visit_all();
    } else if (asked.nonhalting) {
      answers.find_cycle();
    } else {
      answers.find_goal();
    }
    if (target) answers.find_predecessors(*target);
    if (options.on_state || options.on_edge || options.on_labelled_edge) answers.report_graph(options);
    result = answers.finish();
  });
  return result;
}

std::string condition_for_number(const network& system, const numbers_options& options, std::uint32_t number) {
  const std::string& name = system.names[sole_output(system)];
  const std::string output = name.find(')') == std::string::npos ? name : '"' + name + '"';
  if (is_asynchronous(system.mode)) return fmt::format("halting and unary({}) == {}", output, number);
  if (options.exactly_two && !options.require_halting) {
    throw input_error("a witness for --exactly-two needs --require-halting");
  }
  return fmt::format("{}interval({}) == {}{}", options.require_halting ? "halting and " : "", output, number,
                     options.exactly_two ? fmt::format(" and spiked({}) == 2", output) : "");
}

numbers_result find_numbers(const network& system, const numbers_options& options, const work_site& site) {
  const bool counts_spikes = is_asynchronous(system.mode);
  if (counts_spikes && options.exactly_two) {
    throw input_error(
        "an asynchronous system's number is the count of its output's spikes, so --exactly-two has no use");
  }
  const std::uint64_t all_numbers = std::uint64_t{options.up_to} + (counts_spikes ? 1 : 0);  // a count may be 0
  // To know that no third spike comes, a computation must be followed until it halts or goes round a cycle.
  const bool follows_on = counts_spikes || options.require_halting || options.exactly_two;
  const std::uint32_t last_spike = options.exactly_two ? 3 : follows_on ? 0 : 2;
  question asked;
  asked.halting = follows_on;
  asked.number = number_question{sole_output(system), options.up_to, last_spike};
  const std::string witness_claim =
      options.witness_for ? condition_for_number(system, options, *options.witness_for) : "";
  numbers_result result;
  std::set<std::uint32_t> told;  // a search may start again
  search::run(system, asked, options.bounds, site, [&](search& explored) {
    std::set<std::uint32_t> numbers;
    const auto add_number = [&](const word* goal) {
      const std::uint32_t number = explored.layout().number(goal);
      if (numbers.insert(number).second && options.on_number && told.insert(number).second) options.on_number(number);
      return numbers.size() == all_numbers;
    };
    while (explored.next_level(add_number)) {
    }
    search_end end = explored.end();
    if (options.exactly_two && !options.require_halting && explored.may_have_cycle()) {
      if (state_graph::fits(explored, site.host)) {
        const state_graph graph(explored, site.host);
        for (const std::uint32_t entry : graph.cycle_entries()) {
          if (graph.passes_tests(entry)) add_number(graph.state(entry));
        }
      } else {
        end = search_end::memory;
      }
    }
    if (numbers.size() == all_numbers) end = search_end::complete;
    result = {{numbers.begin(), numbers.end()}, end, explored.states()};
  });
  if (options.witness_for && std::ranges::binary_search(result.numbers, *options.witness_for)) {
    const explore_result found =
        explore_states(system, {.bounds = {options.bounds.max_depth}, .find = witness_claim}, site);
    if (found.answer != verdict::found)
      throw limit_error("the search for the witness ran out of memory; raise --memory-limit");
    result.witness = found.witness;
  }
  return result;
}

}  // namespace spikemine::snp
