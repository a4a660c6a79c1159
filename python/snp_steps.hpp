#pragma once

// The states of an SN P system and the steps between them, as the rows of frames.

#include <spikemine/snp_types.hpp>

#include "python/bindings.hpp"

namespace spikemine::python {

/// Each state, with the texts of the rules that the next step uses, the counts of its busy neurons and the rules'
/// numbers; and what a replay is to check: the condition `find`, and where a cycle starts.
nb::dict steps_of(const snp::model& system, const snp::computation& path, const std::string& find = {});

/// Level, state, the rules' texts and their numbers.
nb::list rows_of(const snp::model& system, std::span<const snp::predecessor> predecessors);

/// Keeps the graph that a search reports, which it does without the GIL.
class graph_rows {
 public:
  explicit graph_rows(const snp::model& system) : system_(system) {}

  void attach(snp::explore_options& options);

  /// Number, level, whether it halts, the state, and the counts of its busy neurons.
  nb::list states() const;

  /// From, to, the rules' texts, their numbers, and what each output shows.
  nb::list edges() const;

 private:
  struct node {
    snp::state state;
    std::uint32_t level = 0;
    bool halting = false;
  };

  struct edge {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::vector<snp::rule_number> rules;
    std::vector<std::int32_t> outputs;
  };

  const snp::model& system_;
  std::vector<node> nodes_;
  std::vector<edge> edges_;
};

}  // namespace spikemine::python
