#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>

#include <spikemine/snp_model.hpp>

#include "cli/invocation.hpp"

namespace spikemine::cli {

/// Describes lists of rules, as "1: a^2/a -> a | 2: a -> a". It looks all their rules up at once.
class rule_names {
 public:
  rule_names(const snp::model& system, std::span<const std::vector<snp::rule_number>> lists);
  std::vector<std::string> each(std::span<const snp::rule_number> rules) const;
  std::string together(std::span<const snp::rule_number> rules) const;

 private:
  std::unordered_map<snp::rule_number, std::string> texts_;
};

/// "1 3 4".
std::string numbers_text(std::span<const snp::rule_number> rules);

/// A trace also shows each spiking vector whole. A counterexample's table always names its counts.
enum class steps_style { witness, trace, counterexample };

option watch_option();

/// Shows a computation, with an eye on the neurons of --watch.
class steps_writer {
 public:
  /// Throws `input_error` for a watched neuron that has no count.
  steps_writer(const arguments& args, const snp::model& system, steps_style style);

  /// A row for each state: how many steps led to it, and the rules that the next step uses.
  void write_table(invocation& call, const snp::computation& path) const;

  /// The same, as a list.
  void write_list(json_writer& json, const snp::computation& path) const;

  /// The members of a stored witness, but for its version.
  void write_witness(json_writer& json, const snp::computation& path, const std::string& find) const;

 private:
  /// The watched neurons, or else those that hold something.
  std::vector<snp::neuron_id> shown_in(const snp::state& current) const;
  std::vector<std::string> columns_for(result_format format) const;

  const snp::model& system_;
  steps_style style_;
  std::vector<snp::neuron_id> watched_;
};

}  // namespace spikemine::cli
