#include "snp/search/state_graph.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace spikemine::snp {
namespace {

constexpr std::uint32_t none = ~0U;

void keep_first_to_each(std::vector<state_graph::edge>& edges) {
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges, {}, &state_graph::edge::to).begin(), edges.end());
}

}  // namespace

bool state_graph::fits(const search& explored, const job& host) {
  const std::uint64_t bytes =
      explored.states() * (2 * explored.layout().words() * sizeof(word) + 80) + explored.edges() * 2 * sizeof(edge);
  return bytes + explored.store().bytes(explored.states()) <= host.memory_budget();
}

state_graph::state_graph(const search& explored, job& host)
    : system_(explored.layout(), host),
      level_starts_(explored.level_starts()),
      slots_(2 * explored.states(), none),
      edges_(explored.states()) {
  read_states(explored, host);
  for (std::uint32_t number = 0; number < size(); ++number) slots_[slot_of(state(number))] = number;
  host.threads().for_ranges(explored.expanded_states(), 1024, [&](std::size_t begin, std::size_t end, unsigned) {
    std::vector<word> scratch(2 * std::size_t{system_.words()});
    for (std::size_t number = begin; number < end; ++number) edges_[number] = find_edges(number, scratch, host);
  });
}

void state_graph::read_states(const search& explored, job& host) {
  const std::size_t words = system_.words();
  const std::vector<word> unordered = explored.store().read(0, size());
  const auto words_of = [&](std::uint32_t number) { return std::span(unordered).subspan(number * words, words); };
  states_.resize(unordered.size());
  host.threads().for_each(level_starts_.size() - 1, [&](std::size_t level, unsigned) {
    std::vector<std::uint32_t> order(level_starts_[level + 1] - level_starts_[level]);
    std::iota(order.begin(), order.end(), level_starts_[level]);
    std::ranges::sort(order, std::ranges::lexicographical_compare, words_of);
    word* next = &states_[level_starts_[level] * words];
    for (const std::uint32_t number : order) next = std::ranges::copy(words_of(number), next).out;
  });
}

std::size_t state_graph::slot_of(const word* wanted) const {
  std::size_t slot = store_view{.words = system_.words()}.hash(wanted) % slots_.size();
  while (slots_[slot] != none && !std::equal(wanted, wanted + system_.words(), state(slots_[slot]))) {
    slot = (slot + 1) % slots_.size();
  }
  return slot;
}

std::vector<state_graph::edge> state_graph::find_edges(std::uint32_t number, std::span<word> scratch,
                                                       const job& host) const {
  const std::uint64_t successors = system_.survey(state(number)).successors;
  std::vector<edge> edges;
  for (std::uint64_t choice = 0, tidy_at = 1024; choice < successors; ++choice) {
    system_.make_successor(state(number), choice, scratch);
    edges.push_back({slots_[slot_of(scratch.data())], choice});
    if (edges.size() < tidy_at) continue;
    host.check_stop();
    keep_first_to_each(edges);
    tidy_at = 2 * edges.size() + 1024;
  }
  keep_first_to_each(edges);
  return edges;
}

std::vector<state_graph::labelled_edge> state_graph::labelled_edges_from(std::uint32_t number, const job& host) {
  if (edges_[number].empty()) return {};
  std::vector<word> scratch(2 * std::size_t{system_.words()});
  std::map<std::pair<std::uint32_t, std::vector<signed_count>>, std::uint64_t> first_choices;
  for (std::uint64_t choice = 0, successors = system_.survey(state(number)).successors; choice < successors; ++choice) {
    if (choice % 1024 == 0) host.check_stop();
    system_.make_successor(state(number), choice, scratch);
    first_choices.try_emplace({slots_[slot_of(scratch.data())], system_.outputs_of(state(number), choice)}, choice);
  }
  std::vector<labelled_edge> edges;
  edges.reserve(first_choices.size());
  for (const auto& [end, choice] : first_choices) edges.push_back({end.first, end.second, choice});
  return edges;
}

std::uint32_t state_graph::level(std::uint32_t number) const {
  return std::ranges::upper_bound(level_starts_, number) - level_starts_.begin() - 1;
}

bool state_graph::halts(std::uint32_t number) const { return system_.survey(state(number)).halting; }

// The ends of the back edges of a depth-first search.
std::vector<std::uint32_t> state_graph::cycle_entries() const {
  enum class mark : std::uint8_t { unseen, on_path, entry_on_path, done };
  std::vector<mark> marks(size(), mark::unseen);
  std::vector<std::uint32_t> entries;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> path;  // a state, and how many of its edges were followed
  for (std::uint32_t start = 0; start < level_starts_[1] || !path.empty();) {
    if (path.empty()) {  // the cases of a search share no states
      marks[start] = mark::on_path;
      path.emplace_back(start++, 0);
    }
    auto& [from, followed] = path.back();
    if (followed == edges_[from].size()) {
      if (std::exchange(marks[from], mark::done) == mark::entry_on_path) entries.push_back(from);
      path.pop_back();
    } else if (const std::uint32_t to = edges_[from][followed++].to; marks[to] == mark::unseen) {
      marks[to] = mark::on_path;
      path.emplace_back(to, 0);
    } else if (marks[to] == mark::on_path) {
      marks[to] = mark::entry_on_path;
    }
  }
  std::ranges::sort(entries);
  return entries;
}

std::vector<arrival> state_graph::path(std::uint32_t from, std::uint32_t to) const {
  std::vector<edge> back(size(), {none});
  std::vector<std::uint32_t> queue{from};
  for (std::size_t next = 0; back[to].to == none; ++next) {
    const std::uint32_t current = queue.at(next);
    for (const edge& each : edges_[current]) {
      if (back[each.to].to != none) continue;
      back[each.to] = {current, each.choice};
      queue.push_back(each.to);
    }
  }
  std::vector<arrival> steps;
  do {
    const edge before = back[to];
    steps.push_back({{state(before.to), state(before.to) + system_.words()}, before.choice});
    to = before.to;
  } while (to != from);
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace spikemine::snp
