#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "snp/search/host_system.hpp"
#include "snp/search/search.hpp"

namespace spikemine::snp {

/// The states that a search has found and the edges between them, on the host. States are numbered by level, and within
/// a level in ascending order, so that every device gives the same graph.
class state_graph {
 public:
  struct edge {
    std::uint32_t to = 0;
    /// The first successor of the state that ends there.
    std::uint64_t choice = 0;

    auto operator<=>(const edge&) const = default;
  };

  struct labelled_edge {
    std::uint32_t to = 0;
    std::vector<signed_count> outputs;
    std::uint64_t choice = 0;
  };

  /// Whether the job's memory holds the graph of a search.
  static bool fits(const search& explored, const job& host);

  /// The search must outlive the graph.
  state_graph(const search& explored, job& host);

  std::uint32_t size() const { return level_starts_.back(); }
  const word* state(std::uint32_t number) const { return &states_[std::size_t{number} * system_.words()]; }
  std::uint32_t level(std::uint32_t number) const;
  bool halts(std::uint32_t number) const;
  /// Whatever the question says about halting.
  bool passes_tests(std::uint32_t number) const { return system_.passes_tests(state(number)); }

  /// Ascending; none for a state that the search did not expand.
  std::span<const edge> edges_from(std::uint32_t number) const { return edges_[number]; }

  /// The same, but steps in which the outputs show different things are different edges.
  std::vector<labelled_edge> labelled_edges_from(std::uint32_t number, const job& host);

  const host_system& system() const { return system_; }

  /// Ascending. Each lies on a cycle, and each cycle passes through one.
  std::vector<std::uint32_t> cycle_entries() const;

  /// A shortest path of at least one step, which must exist.
  std::vector<arrival> path(std::uint32_t from, std::uint32_t to) const;

 private:
  void read_states(const search& explored, job& host);
  /// Where a state is in the table, or would go.
  std::size_t slot_of(const word* wanted) const;
  std::vector<edge> find_edges(std::uint32_t number, std::span<word> scratch, const job& host) const;

  host_system system_;
  std::vector<std::uint64_t> level_starts_;
  std::vector<word> states_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::vector<edge>> edges_;
};

}  // namespace spikemine::snp
