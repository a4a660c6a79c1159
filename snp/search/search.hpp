#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <spikemine/snp_types.hpp>

#include "core/stopwatch.hpp"
#include "snp/search/layout.hpp"
#include "snp/search/state_store.hpp"

namespace spikemine::snp {

/// A state, and the number of one of its successors.
struct arrival {
  packed_state from;
  std::uint64_t choice = 0;

  auto operator<=>(const arrival&) const = default;
};

/// A breadth-first search, a level at a time. Races decide the order within a level, and nothing else.
class search {
 public:
  /// Receives a goal of the last level, and says whether the search should end with that level.
  using goal_handler = std::function<bool(const word*)>;

  /// Gives `drive` a search that has found level 0. That may happen several times: the search starts again if a count
  /// outgrows its bits.
  static void run(const network& system, const question& asked, const search_bounds& bounds, const work_site& site,
                  const std::function<void(search&)>& drive);

  /// Surveys the last level and finds the next. Returns false, and keeps the levels as they are, if the search has
  /// ended.
  bool next_level(const goal_handler& on_goal = {});

  /// Surveys the last level, and ends the search instead of going on.
  void end_here(search_end cause);

  /// Once `next_level` has returned false.
  search_end end() const { return end_; }

  std::uint32_t last_level() const { return level_starts_.size() - 2; }
  /// The number of each level's first state, and then the number of states.
  const std::vector<std::uint64_t>& level_starts() const { return level_starts_; }
  std::uint64_t states() const { return level_starts_.back(); }
  std::uint64_t edges() const { return edges_; }
  /// If each state past the first level has one edge into it, they form trees.
  bool may_have_cycle() const { return edges_ + level_starts_[1] > states(); }
  /// In the levels that were surveyed.
  std::uint64_t halting() const { return totals_.halting; }

  /// The states below this number are in levels whose successors are all stored.
  std::uint64_t expanded_states() const { return level_starts_[last_level() + (end_ == search_end::complete ? 1 : 0)]; }

  /// The ways from a level that was expanded to a state, in ascending order.
  std::vector<arrival> arrivals(std::uint32_t level, const packed_state& target);

  /// Empty unless the question is.
  std::vector<rule_number> unused_rules();

  const state_layout& layout() const { return layout_; }
  const state_store& store() const { return *store_; }

 private:
  /// Thrown to `run`.
  struct restart {
    std::vector<word> carries;
    std::uint64_t step = 0;
  };

  search(const state_layout& layout, std::span<const word> starts, bool marks_rules, const search_bounds& bounds,
         const work_site& site);

  void for_each_window(std::uint32_t level, const std::function<void(window)>& visit) const;
  /// Gives the number of successors.
  std::uint64_t survey(window parents, bool list_goals);
  /// Calls `visit(entry, state)` for the entries that were listed, and empties the list.
  void take_found(window parents, const std::function<void(found_entry, const word*)>& visit);
  batch batch_from(window parents, std::uint32_t first_parent, std::uint64_t successors);

  // These give the bound that they met, if any.
  std::optional<search_end> expand(window parents, std::uint64_t successors);
  std::optional<search_end> expand_in_parts(window parents, const batch& whole);
  std::optional<search_end> store_successors(window parents, const batch& work, edge_counting counting);

  void report_progress();

  const state_layout& layout_;
  search_bounds bounds_;
  std::function<void(double)> expect_;
  job& host_;
  engine& device_;
  std::unique_ptr<expander> loops_;
  arena memory_;
  std::uint32_t batch_size_ = 0;
  search_view view_{};
  std::optional<state_store> store_;
  search_totals totals_{.states = 1};
  std::vector<std::uint64_t> level_starts_{0, 1};
  std::uint64_t edges_ = 0;
  search_end end_ = search_end::max_depth;
  stopwatch watch_;
  double reported_seconds_ = 0;
};

}  // namespace spikemine::snp
