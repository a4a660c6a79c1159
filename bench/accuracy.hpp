#pragma once

#include <string>
#include <vector>

#include "api/backend.hpp"
#include "bench/cultures.hpp"
#include "core/table.hpp"

namespace spikemine::bench {

// Only the rows without a doubt count.

/// Whether an analysis reports any sequence or link.
bool has_findings(const well_findings& found);

/// Whether each planted chain is reported whole, and every reported sequence lies within one chain.
bool recovers_chains(const analysis_result& result, const known_culture& culture);

/// Of the links of one kind, over all ordered pairs of channels.
struct link_score {
  std::uint64_t right = 0;
  std::uint64_t wrong = 0;
  std::uint64_t missed = 0;
  double matthews = 0;
};

link_score score_links(const analysis_result& result, const wiring& truth, link_kind kind);

/// A folder with spikes.csv or spikes.csv.gz, and edges.csv with the columns from, to and perhaps weight. A weight
/// below zero is inhibitory.
known_culture read_known_culture(const std::string& folder, const execution& how);

struct accuracy_benchmark {
  /// Of "unconnected", "chains", "wiring" and "recordings"; empty for all.
  std::vector<std::string> experiments;
  /// Each experiment simulates this share of its usual number of cultures.
  double share = 1;
  std::uint64_t first_seed = 1;
  /// For `read_known_culture`.
  std::vector<std::string> folders;
  /// Of real cultures, in which links are planted and halves compared.
  std::vector<std::string> recordings;
  std::optional<link_rule> link_method;
  double alpha = analysis_options().alpha;
};

/// A row for each measure of each case.
table run_accuracy_benchmark(const accuracy_benchmark& settings, backend& where, const execution& how);

}  // namespace spikemine::bench
