#include "snp/search/language.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "snp/formats/reading.hpp"
#include "snp/search/state_graph.hpp"

namespace spikemine::snp {
namespace {

using letter_row = std::vector<signed_count>;
/// Ascending.
using state_set = std::vector<std::uint32_t>;

constexpr std::uint32_t longest_word = 10'000'000;

/// The state graph as an automaton over what the output shows, which accepts in the halting states.
class output_automaton {
 public:
  output_automaton(state_graph& graph, const job& host) : moves_(graph.size()), to_halt_(graph.size(), never_halts) {
    std::vector<state_set> predecessors(graph.size());
    state_set queue;
    for (std::uint32_t from = 0; from < graph.size(); ++from) {
      for (const auto& edge : graph.labelled_edges_from(from, host)) {
        moves_[from].emplace_back(edge.outputs[0], edge.to);
        predecessors[edge.to].push_back(from);
      }
      if (graph.system().can_idle(graph.state(from))) moves_[from].emplace_back(0, from);
      if (!graph.halts(from)) continue;
      to_halt_[from] = 0;
      queue.push_back(from);
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const std::uint32_t before : predecessors[queue[next]]) {
        if (to_halt_[before] != never_halts) continue;
        to_halt_[before] = to_halt_[queue[next]] + 1;
        queue.push_back(before);
      }
    }
  }

  bool accepts_in(const state_set& states) const {
    return std::ranges::any_of(states, [&](std::uint32_t each) { return to_halt_[each] == 0; });
  }

  /// By letter, the states that it leads to, of those that can halt in so many further steps.
  std::map<signed_count, state_set> follow(const state_set& states, std::uint64_t steps_left) const {
    std::map<signed_count, state_set> next;
    for (const std::uint32_t from : states) {
      for (const auto& [letter, to] : moves_[from]) {
        if (to_halt_[to] <= steps_left) next[letter].push_back(to);
      }
    }
    for (auto& [letter, reached] : next) sort_and_deduplicate(reached);
    return next;
  }

  bool accepts(const letter_row& train) const {
    state_set states{0};
    for (std::size_t i = 0; i < train.size(); ++i) states = follow(states, train.size() - i - 1)[train[i]];
    return accepts_in(states);
  }

 private:
  static constexpr std::uint32_t never_halts = ~0U;

  std::vector<std::vector<std::pair<signed_count, std::uint32_t>>> moves_;
  std::vector<std::uint32_t> to_halt_;
};

/// Each prefix that is kept leads to a word.
std::vector<std::string> all_words(const output_automaton& automaton, std::uint32_t longest, const job& host) {
  std::vector<std::string> words;
  std::vector<std::pair<letter_row, state_set>> prefixes{{{}, {0}}};
  std::uint64_t word_bytes = 0;
  for (std::uint32_t length = 0; !prefixes.empty(); ++length) {
    std::vector<std::pair<letter_row, state_set>> longer;
    std::uint64_t prefix_bytes = 0;
    for (const auto& [prefix, states] : prefixes) {
      host.check_stop();
      if (automaton.accepts_in(states)) word_bytes += 96 + words.emplace_back(word_text(prefix)).size();
      if (length == longest) continue;
      for (auto& [letter, reached] : automaton.follow(states, longest - length - 1)) {
        prefix_bytes += 2 * (160 + 8 * (length + reached.size()));
        longer.emplace_back(prefix, std::move(reached)).first.push_back(letter);
      }
      if (word_bytes + prefix_bytes > host.memory_budget() / 2) {
        throw limit_error(
            fmt::format("the words outgrow the memory budget at length {}; ask for shorter ones", length + 1));
      }
    }
    prefixes = std::move(longer);
  }
  return words;
}

letter_row parse_word(std::string_view text) {
  letter_row train;
  if (text.find(',') == std::string_view::npos) std::ranges::copy(parse_train(text), std::back_inserter(train));
  if (text.find(',') == std::string_view::npos) return train;
  for (const std::string_view count : split(text, ",")) {
    train.push_back(checked_signed_count(parse_integer(count, "a step of the word"), "a step of the word"));
  }
  return train;
}

}  // namespace

std::string word_text(std::span<const signed_count> train) {
  const bool digits = std::ranges::all_of(train, [](signed_count count) { return count >= 0 && count < 10; });
  std::string text;
  for (const signed_count count : train) text += (digits || text.empty() ? "" : ",") + std::to_string(count);
  return !digits && train.size() == 1 ? text + ',' : text;
}

language_result find_words(const network& system, const language_options& options, const work_site& site) {
  sole_output(system);
  std::set<std::pair<std::size_t, letter_row>> wanted;
  for (const std::string& text : options.words) {
    const letter_row train = parse_word(text);
    wanted.emplace(train.size(), train);
  }
  const std::size_t longest = wanted.empty() ? options.up_to_length : wanted.rbegin()->first;
  if (longest > longest_word) throw input_error(fmt::format("a word has at most {} steps", with_commas(longest_word)));
  language_result result;
  search::run(system, {}, {static_cast<std::uint32_t>(longest), options.max_states}, site, [&](search& explored) {
    while (explored.next_level()) {
    }
    // With its labels, an edge takes about as much again.
    if (!state_graph::fits(explored, site.host) || explored.edges() > site.host.memory_budget() / 64) {
      throw limit_error(
          fmt::format("the graph of {} does not fit in memory; ask for shorter words, or give --max-states",
                      counted(explored.states(), "state")));
    }
    state_graph graph(explored, site.host);
    const output_automaton automaton(graph, site.host);
    result = {.end = explored.end() == search_end::max_depth ? search_end::complete : explored.end()};
    if (wanted.empty()) result.words = all_words(automaton, longest, site.host);
    for (const auto& [length, train] : wanted) {
      site.host.check_stop();
      if (automaton.accepts(train)) result.words.push_back(word_text(train));
    }
    if (!wanted.empty() && result.words.size() == wanted.size()) result.end = search_end::complete;
  });
  return result;
}

}  // namespace spikemine::snp
